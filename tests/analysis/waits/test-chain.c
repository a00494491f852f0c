/* The chain must be drawn on the right threads, wherever those are. */
#include "answer.h"
#include "building.h"
#include "paint/waits/chain.h"

/* With this width the names take 200 units, and the lanes 1,000. */
#define WIDTH 1200
#define LEFT 200
#define HEIGHT 300

typedef struct {
  TlWaits *waits;
  TlLayout *layout;
  TlStyle *style;
  TlScene scene;
  cairo_surface_t *surface;
} Shot;

static void
clear_shot(Shot *shot)
{
  cairo_surface_destroy(shot->surface);
  tl_style_free(shot->style);
  tl_layout_free(shot->layout);
  tl_waits_unref(shot->waits);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shot, clear_shot)

/* Threads 1 and 2 take @count turns each, of @length, and thread 2 starts. Only the chain is drawn.
 */
static Shot
take_shot(gint64 count, gint64 length, bool folded)
{
  TlBuilder *builder = test_builder_new();
  gint64 span = 2 * count * length;

  for (gint64 ts = 0; ts < span; ts += 2 * length) {
    test_add_state(builder, 1, ts, ts + length, "S", 0);
    test_add_state(builder, 1, ts + length, ts + 2 * length, "R", 2);
  }
  test_add_state(builder, 2, 0, span, "Running", 0);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  Shot shot = {test_ask(trace, 1, 0, span), tl_layout_new(trace),
               tl_style_new(tl_palette_get(false, false), TL_DEFAULT_FONT_FAMILY, 1, 1)};
  g_auto(TlCanvas) canvas;

  ((TlBand *)shot.layout->headings->pdata[0])->folded = folded;
  tl_layout_arrange(shot.layout);
  shot.scene = (TlScene){shot.layout, shot.style, WIDTH, HEIGHT, {0, 0, (double)span}};
  shot.surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  tl_canvas_init(&canvas, shot.surface, WIDTH, HEIGHT, 1);
  tl_paint_wait_chain(&canvas, &shot.scene, shot.waits);
  return shot;
}

static bool
is_drawn(const Shot *shot, int x, int y)
{
  const guint8 *line = cairo_image_surface_get_data(shot->surface) +
                       (gsize)y * cairo_image_surface_get_stride(shot->surface);

  return ((const guint32 *)(gconstpointer)line)[x] != 0;
}

/* The line under the thread of a step. */
static int
line_of(const Shot *shot, guint32 step)
{
  TlRows rows;

  g_assert_true(tl_scene_lane_rows(
      &shot->scene, shot->waits->trace->threads[tl_waits_step(shot->waits, step)->utid].states,
      &rows));
  return rows.bottom - 1;
}

static void
test_stretches_and_arrow(void)
{
  g_auto(Shot) shot = take_shot(1, 500, false);
  int waker = line_of(&shot, 0);
  int sleeper = line_of(&shot, 1);

  g_assert_true(is_drawn(&shot, LEFT + 250, waker) && !is_drawn(&shot, LEFT + 250, sleeper));
  g_assert_true(is_drawn(&shot, LEFT + 750, sleeper) && !is_drawn(&shot, LEFT + 750, waker));
  g_assert_true(is_drawn(&shot, LEFT + 500, (waker + sleeper) / 2));
  g_assert_false(is_drawn(&shot, LEFT - 1, waker));
}

static void
test_folded_group(void)
{
  g_auto(Shot) shot = take_shot(1, 500, true);

  g_assert_cmpint(line_of(&shot, 0), ==, line_of(&shot, 1));
  g_assert_true(is_drawn(&shot, LEFT + 250, line_of(&shot, 0)));
  g_assert_true(is_drawn(&shot, LEFT + 750, line_of(&shot, 0)));
}

/* Both threads stay marked in every column, and arrows do not fill the room between them. */
static void
test_crowded_steps(void)
{
  g_auto(Shot) shot = take_shot(50000, 10, false);
  int waker = line_of(&shot, 0);
  int sleeper = line_of(&shot, 1);

  for (int x = LEFT + 10; x < WIDTH; x++) {
    g_assert_true(is_drawn(&shot, x, waker) && is_drawn(&shot, x, sleeper));
    g_assert_false(is_drawn(&shot, x, MIN(waker, sleeper) + 3));
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/chain/stretches-and-arrow", test_stretches_and_arrow);
  g_test_add_func("/chain/folded-group", test_folded_group);
  g_test_add_func("/chain/crowded-steps", test_crowded_steps);
  return g_test_run();
}
