/* The differential flame graph as it is painted. */
#include "paint/flame/flame.h"
#include "traces.h"

#define WIDTH 400
#define HEIGHT 60

/* The boxes under "main" are "up" from 0, "down" from 200 and "same" from 320. */
static void
paint_changes(TlCanvas *canvas, const TlStyle *style)
{
  g_autoptr(TlTrace) first = test_load_bytes("main;up 25\nmain;down 60\nmain;same 20\n", -1);
  g_autoptr(TlTrace) second = test_load_bytes("main;up 50\nmain;down 30\nmain;same 20\n", -1);
  g_autoptr(TlScope) before = tl_scope_new_whole(first);
  g_autoptr(TlScope) after = tl_scope_new_whole(second);
  TlScope *const scopes[] = {before, after};
  g_autoptr(GArray) measures = tl_measures_in_common(scopes);
  g_autoptr(TlComparison) comparison =
      tl_comparison_new(scopes, &g_array_index(measures, TlMeasure, 0), NULL);
  g_autoptr(TlCallTree) tree =
      tl_call_tree_new(comparison->calls[TL_AFTER], &(TlCallView){0}, NULL);
  g_autoptr(TlTreeChanges) changes = tl_tree_changes_new(comparison, tree, NULL);

  tl_paint_flame(canvas,
                 &(TlFlameScene){tree, style, WIDTH, 0, TL_NO_NODE, TL_NO_NODE, NULL, changes});
}

static TlColour
colour_at(const TlCanvas *canvas, int x, int y)
{
  return ((const guint32 *)(gpointer)(canvas->pixels + (gsize)y * canvas->stride))[x] & 0xffffff;
}

static int
redness_at(const TlCanvas *canvas, int x)
{
  TlColour colour = colour_at(canvas, x, 2 * TL_LANE_HEIGHT);

  return (int)(colour >> 16) - (int)(colour & 0xff);
}

static int
count_line(const TlCanvas *canvas, int from, int to, TlColour colour)
{
  int count = 0;

  for (int x = from; x < to; x++)
    count += colour_at(canvas, x, 3 * TL_LANE_HEIGHT - 2) == colour;
  return count;
}

static void
test_colours(gconstpointer dark)
{
  const TlPalette *palette = tl_palette_get(dark != NULL, false);
  g_autoptr(TlStyle) style = tl_style_new(palette, "Sans", 1, 1);
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  g_auto(TlCanvas) canvas;

  tl_canvas_init(&canvas, surface, WIDTH, HEIGHT, 1);
  paint_changes(&canvas, style);
  g_assert_cmpint(redness_at(&canvas, 100), >, 40);
  g_assert_cmpint(redness_at(&canvas, 260), <, -30);
  g_assert_cmpint(ABS(redness_at(&canvas, 360)), <, 4);

  /* Both changed by half of the larger side, and half of a dashed line is gaps. */
  g_assert_cmpint(count_line(&canvas, 0, 100, palette->loss), ==, 100);
  g_assert_cmpint(count_line(&canvas, 100, WIDTH, palette->loss), ==, 0);
  g_assert_cmpint(count_line(&canvas, 200, 260, palette->accent), ==, 32);
  g_assert_cmpint(count_line(&canvas, 260, WIDTH, palette->accent), ==, 0);
  cairo_surface_destroy(surface);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_data_func("/change-colours/light", NULL, test_colours);
  g_test_add_data_func("/change-colours/dark", "dark", test_colours);
  return g_test_run();
}
