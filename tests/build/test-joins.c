/* Several traces on one axis: which threads join, and what is said about their clocks. */
#include "building.h"
#include "invariants.h"
#include "load/load.h"
#include "store/zoom.h"
#include "traces.h"

#define KERNEL                                                                                     \
  "# tracer: nop\n"                                                                                \
  "<idle>-0 (-----) [000] d..2 10.000000: sched_switch: prev_comm=swapper/0 prev_pid=0 "           \
  "prev_prio=120 prev_state=R ==> next_comm=server next_pid=41 next_prio=120\n"                    \
  "server-41 ( 40) [000] d..2 10.500000: sched_switch: prev_comm=server prev_pid=41 "              \
  "prev_prio=120 prev_state=S ==> next_comm=other next_pid=50 next_prio=120\n"                     \
  "other-50 ( 50) [000] d..2 11.000000: sched_switch: prev_comm=other prev_pid=50 "                \
  "prev_prio=120 prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120\n"

#define APPLICATION(ts)                                                                            \
  "[{\"ph\":\"X\",\"name\":\"request\",\"pid\":40,\"tid\":41,\"ts\":" ts ",\"dur\":1000},"         \
  "{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":40,\"tid\":41,\"args\":{\"name\":\"worker\"}}]"

#define THREAD_41                                                                                  \
  "select name, (select count(*) from sched where sched.utid = thread.utid), "                     \
  "(select count(*) from slice join thread_track on track_id = thread_track.id "                   \
  " where thread_track.utid = thread.utid) from thread where tid = 41 order by name"
#define CLOCK_PROBLEMS "select count(*) from problem where kind = 'clocks_unknown'"

static TlTrace *
load_pair(const char *first, const char *second, const gint64 *shift)
{
  TlLoadInput inputs[] = {
      {test_write_file("first", first, -1)},
      {test_write_file("second", second, -1), shift ? *shift : 0, .aligned = shift != NULL},
  };
  g_autoptr(GError) error = NULL;
  TlTrace *trace = tl_load(inputs, G_N_ELEMENTS(inputs), NULL, NULL, &error);

  g_assert_no_error(error);
  test_assert_invariants(trace);
  return trace;
}

static void
test_overlapping_traces_join_and_say_so(void)
{
  g_autoptr(TlTrace) kernel_first = load_pair(KERNEL, APPLICATION("10100000"), NULL);
  g_autoptr(TlTrace) kernel_last = load_pair(APPLICATION("10100000"), KERNEL, NULL);

  for (TlTrace **trace = (TlTrace *[]){kernel_first, kernel_last, NULL}; *trace; trace++) {
    test_assert_rows(*trace, THREAD_41, "worker|1|1");
    test_assert_rows(*trace, "select count(*) from process where pid = 40", "1");
    test_assert_rows(*trace, "select tid from sched join thread using (utid) order by ts",
                     "41\n50\n0");
    test_assert_rows(*trace, "select tid from event join thread using (utid) order by ts",
                     "0\n41\n50");
    test_assert_rows(*trace, CLOCK_PROBLEMS, "1");
  }
}

static void
test_traces_on_other_clocks_stay_apart_until_shifted(void)
{
  g_autoptr(TlTrace) apart = load_pair(KERNEL, APPLICATION("100000"), NULL);
  g_autoptr(TlTrace) shifted = load_pair(KERNEL, APPLICATION("100000"), &(gint64){10000000000});

  test_assert_rows(apart, THREAD_41, "server|1|0\nworker|0|1");
  test_assert_rows(apart, CLOCK_PROBLEMS " and message like '%do not overlap%'", "1");
  test_assert_rows(shifted, THREAD_41, "worker|1|1");
  test_assert_rows(shifted, CLOCK_PROBLEMS, "0");
}

static void
test_programs_with_made_up_ids_keep_their_names(void)
{
#define PROGRAM(name)                                                                              \
  "[{\"ph\":\"X\",\"name\":\"a\",\"pid\":1,\"tid\":1,\"ts\":1,\"dur\":5},"                         \
  "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,\"args\":{\"name\":\"" name "\"}}]"
  g_autoptr(TlTrace) trace = load_pair(PROGRAM("server"), PROGRAM("client"), NULL);

  test_assert_rows(trace, "select process.name, tid from thread join process using (upid)",
                   "server|1\nclient|1");
}

static void
test_what_never_ends_stops_with_its_own_trace(void)
{
  g_autoptr(TlTrace) trace = load_pair(
      "[{\"ph\":\"B\",\"name\":\"open\",\"pid\":1,\"tid\":1,\"ts\":1},"
      "{\"ph\":\"b\",\"name\":\"async\",\"cat\":\"c\",\"id\":1,\"pid\":1,\"tid\":1,\"ts\":1},"
      "{\"ph\":\"i\",\"name\":\"last\",\"pid\":1,\"tid\":2,\"ts\":3}]",
      KERNEL, NULL);

  g_assert_cmpuint(trace->kinds[TL_KIND_SLICE].n_rows, ==, 3);
  for (guint32 id = 0; id < 3; id++)
    g_assert_cmpint(tl_item_end(tl_trace_item(trace, TL_KIND_SLICE, id)), ==, 3000);
}

static void
add_source(TlBuilder *builder, TlClock clock, gint64 ts)
{
  tl_builder_begin_source(builder, "source", 0);
  tl_builder_set_clock(builder, clock);
  test_add_slice(builder, tl_builder_thread_track(builder, test_thread(builder, 7, 7)), "a", ts,
                 1000);
}

static void
test_stated_clocks(void)
{
  const gint64 boot = 1700000000000000000;
  TlBuilder *builder = tl_builder_new();

  add_source(builder, (TlClock){0}, 5000);
  add_source(builder, (TlClock){true, true, boot, "one boot"}, boot + 5000);
  add_source(builder, (TlClock){true, true, boot, "one boot"}, boot + 5100);
  add_source(builder, (TlClock){true, true, boot, "another machine"}, boot + 5000);
  g_autoptr(TlTrace) trace = test_builder_finish(builder);

  test_assert_rows(trace, "select count(*) from thread_track group by utid order by utid",
                   "1\n2\n1");
  test_assert_rows(
      trace, "select count, message like '%--shift 0=1700000000000000000 %' from problem", "1|1");
  g_assert_true(trace->sources[0].in_doubt && !trace->sources[2].in_doubt);
  g_assert_cmpint(trace->sources[0].suggested_shift, ==, boot);
}

/* A kernel trace hands each id to a new thread every 100 ns. Whatever the order of the sources, an
 * application's thread must join the one that had its id at the time. */
static void
test_reused_ids_join_by_time(void)
{
  for (int round = 0; round < 50; round++) {
    TlBuilder *builder = tl_builder_new();
    int kernel_place = g_test_rand_int_range(0, 3);
    int n_slices = 0;

    for (int source = 0; source < 3; source++) {
      tl_builder_begin_source(builder, "source", 0);
      for (gint64 tid = 1; tid <= 4; tid++) {
        for (gint64 ts = 0; ts < 500 && source == kernel_place; ts += 100) {
          TlUtid utid = tl_builder_new_thread(builder, 0, tid);
          tl_builder_add_sched(builder, (gint32)tid, ts, 100, utid, 0, 0);
          tl_builder_add_state(builder, utid, ts, 100, tl_builder_text(builder, "Running"), 0,
                               utid);
        }
        if (source != kernel_place && g_test_rand_bit()) {
          test_add_slice(builder, tl_builder_thread_track(builder, test_thread(builder, 9, tid)),
                         "a", 100 * g_test_rand_int_range(0, 5) + 10, 50);
          n_slices++;
        }
      }
    }

    g_autoptr(TlTrace) trace = test_builder_finish(builder);
    g_autofree char *expected = g_strdup_printf("%d", n_slices);
    test_assert_invariants(trace);
    test_assert_rows(trace, "select count(*) from thread", "20");
    test_assert_rows(trace, "select count(*) from thread_state where utid = waker_utid", "20");
    test_assert_rows(trace,
                     "select count(*) from slice join thread_track t on track_id = t.id "
                     "join sched on sched.utid = t.utid and slice.ts = sched.ts + 10 "
                     "join thread on thread.utid = t.utid and tid = cpu join process using (upid)",
                     expected);
  }
}

static void
test_summaries_name_the_joined_threads(void)
{
  TlBuilder *builder = tl_builder_new();

  add_source(builder, (TlClock){0}, 0);
  tl_builder_begin_source(builder, "kernel", 0);
  for (gint64 ts = 0; ts < 100; ts++)
    tl_builder_add_sched(builder, 0, ts, 1, test_thread(builder, 7, 7), 0, 0);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  TlUtid utid = tl_zoom_total(trace->kinds[TL_KIND_SCHED].lanes).label;
  g_assert_cmpuint(utid, <, trace->thread_limit);
  g_assert_cmpint(trace->threads[utid].tid, ==, 7);
}

static void
test_third_trace_is_not_vouched_for(void)
{
  const char *path = test_write_file("application", APPLICATION("1"), -1);
  TlLoadInput inputs[] = {{path, .aligned = true}, {path, .aligned = true}, {path}};
  g_autoptr(TlTrace) trace = tl_load(inputs, G_N_ELEMENTS(inputs), NULL, NULL, NULL);

  test_assert_rows(trace, CLOCK_PROBLEMS, "1");
  g_assert_true(trace->sources[2].in_doubt);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/joins/overlapping", test_overlapping_traces_join_and_say_so);
  g_test_add_func("/joins/other-clocks", test_traces_on_other_clocks_stay_apart_until_shifted);
  g_test_add_func("/joins/made-up-ids", test_programs_with_made_up_ids_keep_their_names);
  g_test_add_func("/joins/open-ends", test_what_never_ends_stops_with_its_own_trace);
  g_test_add_func("/joins/stated-clocks", test_stated_clocks);
  g_test_add_func("/joins/reused-ids", test_reused_ids_join_by_time);
  g_test_add_func("/joins/summaries", test_summaries_name_the_joined_threads);
  g_test_add_func("/joins/third-trace", test_third_trace_is_not_vouched_for);
  return g_test_run();
}
