#include "building.h"
#include "paint/choices.h"
#include "paint/layout.h"

/* Process 1 is quiet, and process 2 has a deep stack and a shallow one. */
static TlLayout *
make_layout(void)
{
  TlBuilder *builder = test_builder_new();

  test_add_slice(builder, tl_builder_thread_track(builder, test_thread(builder, 1, 10)), "tick", 0,
                 10);
  test_add_slice(builder, tl_builder_thread_track(builder, test_thread(builder, 2, 20)), "wait", 0,
                 10);
  for (int depth = 0; depth < 60; depth++)
    test_add_slice(builder, tl_builder_thread_track(builder, test_thread(builder, 2, 21)), "call",
                   0, 1000 - depth);
  tl_builder_add_sched(builder, 3, 0, 10, test_thread(builder, 1, 10), 0, 0);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  return tl_layout_new(trace);
}

static void
assert_bands(const TlLayout *layout, const char *expected)
{
  g_autoptr(GString) titles = g_string_new(NULL);

  for (guint i = 0; i < layout->bands->len; i++)
    g_string_append_printf(titles, "%s|", ((const TlBand *)layout->bands->pdata[i])->title);
  g_assert_cmpstr(titles->str, ==, expected);
}

#define FIRST_LOOK "CPUs|CPU 3|process-2|thread-21|thread-20|process-1|"

static void
test_the_busiest_come_first_and_the_quiet_are_folded(void)
{
  g_autoptr(TlLayout) layout = make_layout();

  assert_bands(layout, FIRST_LOOK);
}

static void
test_a_filter_unfolds_its_matches_for_a_while(void)
{
  g_autoptr(TlLayout) layout = make_layout();

  tl_layout_set_filter(layout, "THREAD-1");
  assert_bands(layout, "process-1|thread-10|");
  tl_layout_set_filter(layout, "process-2");
  assert_bands(layout, "process-2|thread-21|thread-20|");
  tl_layout_set_filter(layout, "");
  assert_bands(layout, FIRST_LOOK);
}

static void
test_exposing_a_lane_drops_what_hides_it(void)
{
  g_autoptr(TlLayout) layout = make_layout();
  TlTrackPlace place =
      tl_layout_find_lane(layout, tl_layout_trace(layout)->kinds[TL_KIND_SLICE].lanes);

  tl_layout_set_filter(layout, "CPU");
  g_assert_true(tl_layout_expose(layout, place.band, place.strip));
  assert_bands(layout, FIRST_LOOK "thread-10|");
  g_assert_false(tl_layout_expose(layout, place.band, place.strip));
}

static void
test_choices_carry_over_by_name(void)
{
  g_autoptr(TlLayout) before = make_layout();
  g_autoptr(TlLayout) after = make_layout();
  TlBand *deep = before->bands->pdata[3];

  deep->pinned = deep->folded = true;
  deep->stretch = 2;

  g_autoptr(TlSavedView) view = tl_layout_save_choices(before);
  g_assert_cmpuint(view->tracks->len, ==, 1);
  g_assert_cmpstr(g_array_index(view->tracks, TlTrackChoice, 0).track, ==,
                  "process-2 2 / slices thread-21 21");
  tl_layout_apply_choices(after, view);
  assert_bands(after, "thread-21|CPUs|CPU 3|process-2|thread-20|process-1|");
  g_assert_cmpint(after->pinned_height, ==, 2 * 18 + 4);
}

static void
test_activity_is_the_same_from_sums_and_from_lanes(void)
{
  TlBuilder *builder = test_builder_new();
  TlTrackId track = tl_builder_thread_track(builder, test_thread(builder, 1, 1));

  /* Fully busy for a while, then a quarter as busy, then idle but for one instant. */
  for (gint64 i = 0; i < 200000; i++)
    test_add_slice(builder, track, "work", i * 4, i < 100000 ? 4 : 1);
  test_add_slice(builder, track, "instant", 1600000, 0);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autoptr(TlLayout) layout = tl_layout_new(trace);
  float levels[4];

  tl_activity_measure(layout->overview, (TlViewport){0, 0, 1600004}, levels, 4);
  g_assert_cmpfloat_with_epsilon(levels[0], 1, 0.02);
  g_assert_cmpfloat_with_epsilon(levels[1], 0.25, 0.02);
  g_assert_cmpfloat(levels[3], >, 0);
  tl_activity_measure(layout->overview, (TlViewport){400000 - 160, 0, 320}, levels, 4);
  g_assert_cmpfloat_with_epsilon(levels[0], 1, 0.05);
  g_assert_cmpfloat_with_epsilon(levels[2], 0.25, 0.05);
  tl_activity_measure(layout->overview, (TlViewport){1000000, 0, 320}, levels, 4);
  g_assert_cmpfloat(levels[1], ==, 0);
}

static int
height_of_marks(int n_kinds)
{
  TlBuilder *builder = test_builder_new();

  for (int i = 0; i < n_kinds; i++)
    tl_builder_add_sample(builder,
                          &(TlSample){i, test_thread(builder, 1, 1), TL_NO_CPU, 1,
                                      tl_builder_text(builder, (char[]){(char)('a' + i), 0}),
                                      test_stack(builder, "f"), .triggered = true});

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autoptr(TlLayout) layout = tl_layout_new(trace);
  const TlBand *band = layout->bands->pdata[1];
  g_assert_cmpuint(band->strips->len, ==, n_kinds);
  return band->height;
}

static void
test_many_lanes_of_marks_are_thin(void)
{
  g_assert_cmpint(height_of_marks(6), ==, height_of_marks(3));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/layout/first-look", test_the_busiest_come_first_and_the_quiet_are_folded);
  g_test_add_func("/layout/filter", test_a_filter_unfolds_its_matches_for_a_while);
  g_test_add_func("/layout/expose", test_exposing_a_lane_drops_what_hides_it);
  g_test_add_func("/layout/choices-carry-over-by-name", test_choices_carry_over_by_name);
  g_test_add_func("/layout/activity", test_activity_is_the_same_from_sums_and_from_lanes);
  g_test_add_func("/layout/many-lanes-of-marks-are-thin", test_many_lanes_of_marks_are_thin);
  return g_test_run();
}
