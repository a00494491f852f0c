#include "made-up.h"
#include "paint/flame/flame.h"
#include "traces.h"

#define WIDTH 400
#define HEIGHT 120

typedef struct {
  TlCallTree *tree;
  TlStyle *style;
  cairo_surface_t *surface;
  TlFlameScene scene;
} Picture;

static void
set_up(Picture *picture, gconstpointer scale)
{
  TlBuilder *builder = test_builder_new();

  made_up_slice(builder, 1, "main", 0, 4000);
  made_up_slice(builder, 1, "short", 0, 1000);
  made_up_slice(builder, 1, "long", 1000, 2000);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autoptr(TlScope) scope = tl_scope_new_whole(trace);
  g_autoptr(TlCalls) calls = tl_calls_new(scope, (TlCallSource){0}, NULL);
  TlStyle *style = tl_style_new(tl_palette_get(false, false), "Sans", 1, GPOINTER_TO_INT(scale));

  picture->tree = tl_call_tree_new(calls, &(TlCallView){0}, NULL);
  picture->style = style;
  picture->surface =
      cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH * style->scale, HEIGHT * style->scale);
  picture->scene = (TlFlameScene){picture->tree, style, WIDTH, 0, TL_NO_NODE, TL_NO_NODE};
}

static void
tear_down(Picture *picture, gconstpointer scale)
{
  cairo_surface_destroy(picture->surface);
  tl_style_free(picture->style);
  tl_call_tree_free(picture->tree);
}

/* At the top of a level, which no label reaches. */
static TlColour
painted_colour(Picture *picture, int x, int level)
{
  int scale = picture->style->scale;
  g_auto(TlCanvas) canvas;

  tl_canvas_init(&canvas, picture->surface, WIDTH, HEIGHT, scale);
  tl_paint_flame(&canvas, &picture->scene);

  const guint32 *row = (gpointer)(canvas.pixels + level * TL_LANE_HEIGHT * scale * canvas.stride);
  return row[x * scale] & 0xffffff;
}

static void
assert_box(Picture *picture, int x, int level, const char *name)
{
  const TlPalette *palette = picture->style->palette;
  guint32 node = tl_flame_node_at(&picture->scene, x, level * TL_LANE_HEIGHT);

  g_assert_cmpstr(node == TL_NO_NODE ? NULL : tl_call_tree_name(picture->tree, node), ==, name);
  g_assert_cmphex(painted_colour(picture, x, level), ==,
                  name ? palette->hues[tl_hue_of(name)] : palette->background);
}

static void
test_boxes(Picture *picture, gconstpointer scale)
{
  assert_box(picture, WIDTH - 1, 1, "main");
  assert_box(picture, 198, 2, "long");
  assert_box(picture, 200, 2, "short");
  assert_box(picture, 300, 2, NULL);
  assert_box(picture, 0, 3, NULL);

  picture->scene.scroll = 2 * TL_LANE_HEIGHT;
  assert_box(picture, 0, 0, "long");
}

static void
test_search_dims(Picture *picture, gconstpointer scale)
{
  g_autofree TlCallMatches *matches = tl_call_matches_new(picture->tree->calls, "LONG", NULL);
  TlColour plain = painted_colour(picture, 250, 2);

  picture->scene.matches = matches;
  assert_box(picture, 100, 2, "long");
  g_assert_cmphex(painted_colour(picture, 250, 2), !=, plain);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add("/flame/boxes", Picture, GINT_TO_POINTER(1), set_up, test_boxes, tear_down);
  g_test_add("/flame/boxes-at-200", Picture, GINT_TO_POINTER(2), set_up, test_boxes, tear_down);
  g_test_add("/flame/search-dims", Picture, GINT_TO_POINTER(1), set_up, test_search_dims,
             tear_down);
  return g_test_run();
}
