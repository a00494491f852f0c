/* Threads, sources, samples and the rows that need no nesting. */
#include "building.h"
#include "traces.h"

static void
test_ids_are_reused_and_names_are_ranked(void)
{
  TlBuilder *builder = test_builder_new();
  TlUtid first = tl_builder_thread(builder, 5);

  tl_builder_name_thread(builder, first, tl_builder_text(builder, "declared"), TL_NAME_DECLARED);
  g_assert_cmpuint(test_thread(builder, 1, 5), ==, first);
  g_assert_cmpuint(test_thread(builder, 2, 5), !=, first);
  tl_builder_end_thread(builder, first);
  g_assert_cmpuint(test_thread(builder, 1, 5), !=, first);
  g_assert_cmpuint(test_thread(builder, 1, -5), ==, test_thread(builder, 1, -5));

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  test_assert_rows(
      trace, "select pid, tid, thread.name from thread join process using (upid) order by utid",
      "1|5|declared\n2|5|thread-5\n1|5|thread-5\n1|-5|thread--5");
}

static void
test_sources_have_their_own_ids_and_shifts(void)
{
  g_autoptr(TlBuilder) builder = tl_builder_new();

  for (int source = 0; source < 2; source++) {
    tl_builder_begin_source(builder, "source", source * 1000);
    TlTrackId track = tl_builder_thread_track(builder, test_thread(builder, 1, 1));
    test_add_slice(builder, track, "kept", 10, 5);
    test_add_slice(builder, track, "too late", G_MAXINT64, 5);
  }

  g_autoptr(TlTrace) trace = tl_builder_finish(builder, NULL, NULL);
  test_assert_rows(trace, "select ts, utid from slice join thread_track t on t.id = track_id",
                   "10|1\n1010|2");
  test_assert_rows(trace, "select kind, count from problem",
                   "clocks_unknown|1\ntime_out_of_range|2");
  g_assert_cmpint(trace->end, ==, 1015);
}

static void
test_rows_out_of_order_are_sorted(void)
{
  TlBuilder *builder = test_builder_new();
  TlUtid utid = test_thread(builder, 1, 1);

  tl_builder_add_sched(builder, 0, 30, TL_OPEN, utid, 0, 3);
  tl_builder_add_sched(builder, 0, 20, 10, utid, tl_builder_text(builder, "S"), 2);
  tl_builder_add_sched(builder, 0, 10, 10, utid, 0, TL_NO_PRIORITY);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  test_assert_rows(trace, "select ts, dur, end_state, priority from sched order by id",
                   "10|10|NULL|NULL\n20|10|S|2\n30|-1|NULL|3");
}

static char *
describe_calls(const TlTrace *trace)
{
  GString *text = g_string_new(NULL);

  for (guint32 id = 0; id < trace->kinds[TL_KIND_CALL].n_rows; id++) {
    TlItem call = tl_trace_item(trace, TL_KIND_CALL, id);
    g_string_append_printf(text, "%s@%u:%d-%d ",
                           tl_trace_string(trace, tl_item_get(call, TL_COLUMN_LABEL)),
                           call.lane->depth, (int)tl_item_start(call), (int)tl_item_end(call));
  }
  return g_string_free(text, FALSE);
}

static TlTrace *
build_samples(bool triggered)
{
  static const struct {
    gint64 ts;
    const char *stack;
  } samples[] = {{10, "main;a"}, {30, "main;b;a"}, {20, "main;a"},
                 {40, "main"},   {50, "main;a"},   {500, "main;a"}};
  TlBuilder *builder = test_builder_new();

  for (gsize i = 0; i < G_N_ELEMENTS(samples); i++)
    tl_builder_add_sample(builder,
                          &(TlSample){samples[i].ts, test_thread(builder, 1, 1), TL_NO_CPU, 1,
                                      tl_builder_text(builder, "samples"),
                                      test_stack(builder, samples[i].stack), 0, triggered});
  return test_builder_finish(builder);
}

static void
test_periodic_samples_merge_and_break_at_gaps(void)
{
  g_autoptr(TlTrace) trace = build_samples(false);
  g_autofree char *calls = describe_calls(trace);

  g_assert_cmpstr(
      calls, ==,
      "main@0:10-60 main@0:500-510 a@1:10-30 b@1:30-40 a@1:50-60 a@1:500-510 a@2:30-40 ");
}

static void
test_triggered_samples_are_only_marks(void)
{
  g_autoptr(TlTrace) trace = build_samples(true);

  g_assert_cmpuint(trace->kinds[TL_KIND_CALL].n_rows, ==, 0);
  g_assert_cmpuint(trace->kinds[TL_KIND_SAMPLE].n_rows, ==, 6);
  g_assert_cmpint(tl_item_get(tl_trace_item(trace, TL_KIND_SAMPLE, 0), TL_COLUMN_DUR), ==, 0);
}

static void
test_frames_of_one_function_share_a_call(void)
{
  TlBuilder *builder = test_builder_new();

  for (guint32 line = 1; line <= 3; line++) {
    TlFrame frame = {tl_builder_text(builder, "run"),
                     tl_builder_text(builder, line < 3 ? "a.so" : "b.so"), .line = line};
    tl_builder_add_sample(builder, &(TlSample){.ts = line * 10,
                                               .utid = test_thread(builder, 1, 1),
                                               .weight = 1,
                                               .stack = tl_builder_stack(
                                                   builder, 0, tl_builder_frame(builder, &frame))});
  }

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autofree char *calls = describe_calls(trace);
  g_assert_cmpstr(calls, ==, "run@0:10-30 run@0:30-40 ");
}

static void
test_process_takes_the_kernels_name_for_its_main_thread(void)
{
  TlBuilder *builder = test_builder_new();

  for (gint64 tid = 5; tid <= 6; tid++) {
    tl_builder_name_thread(builder, tl_builder_thread(builder, tid),
                           tl_builder_text(builder, tid == 5 ? "main" : "worker"),
                           TL_NAME_OBSERVED);
    tl_builder_process_thread(builder, tl_builder_process(builder, 5), tid);
  }

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  test_assert_rows(trace, "select pid, name from process", "5|main");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/rows/ids-are-reused-and-names-are-ranked",
                  test_ids_are_reused_and_names_are_ranked);
  g_test_add_func("/rows/sources-have-their-own-ids-and-shifts",
                  test_sources_have_their_own_ids_and_shifts);
  g_test_add_func("/rows/out-of-order-are-sorted", test_rows_out_of_order_are_sorted);
  g_test_add_func("/rows/periodic-samples-merge-and-break-at-gaps",
                  test_periodic_samples_merge_and_break_at_gaps);
  g_test_add_func("/rows/triggered-samples-are-only-marks", test_triggered_samples_are_only_marks);
  g_test_add_func("/rows/frames-of-one-function-share-a-call",
                  test_frames_of_one_function_share_a_call);
  g_test_add_func("/rows/process-name", test_process_takes_the_kernels_name_for_its_main_thread);
  return g_test_run();
}
