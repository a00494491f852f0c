/* The chain must be drawn on the right threads, wherever those are. */
#include "../../paint/shot.h"
#include "answer.h"
#include "building.h"
#include "paint/waits/chain.h"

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

  Shot shot = make_shot(test_builder_finish(builder), (TlViewport){0, 0, (double)span}, 1);
  g_autoptr(TlWaits) waits = test_ask(shot.trace, 1, 0, span);
  g_auto(TlCanvas) canvas;

  ((TlBand *)shot.layout->headings->pdata[0])->folded = folded;
  tl_layout_arrange(shot.layout);
  tl_canvas_init(&canvas, shot.surface, WIDTH, HEIGHT, 1);
  tl_paint_wait_chain(&canvas, &shot.scene, waits);
  return shot;
}

static bool
is_drawn(const Shot *shot, int x, int y)
{
  return pixel(shot, x, y) != 0;
}

/* The line under a thread. */
static int
line_of(const Shot *shot, gint64 tid)
{
  const TlThread *thread = shot->trace->threads;
  TlRows rows;

  while (thread->tid != tid)
    thread++;
  g_assert_true(tl_scene_lane_rows(&shot->scene, thread->states, &rows));
  return rows.bottom - 1;
}

static void
test_stretches_and_arrow(void)
{
  g_auto(Shot) shot = take_shot(1, 500, false);
  int waker = line_of(&shot, 2);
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

  g_assert_cmpint(line_of(&shot, 2), ==, line_of(&shot, 1));
  g_assert_true(is_drawn(&shot, LEFT + 250, line_of(&shot, 2)));
  g_assert_true(is_drawn(&shot, LEFT + 750, line_of(&shot, 2)));
}

/* Both threads stay marked in every column, and arrows do not fill the room between them. */
static void
test_crowded_steps(void)
{
  g_auto(Shot) shot = take_shot(50000, 10, false);
  int waker = line_of(&shot, 2);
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
