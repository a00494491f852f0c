#include "../made-up.h"
#include "analysis/inspect/details.h"
#include "base/units.h"
#include "checks.h"
#include "store/links.h"
#include "traces.h"

static const TlFact *
find_fact(const TlDetails *details, const char *label)
{
  for (guint i = 0; i < details->facts->len; i++) {
    if (g_str_equal(g_array_index(details->facts, TlFact, i).label, label))
      return &g_array_index(details->facts, TlFact, i);
  }
  g_assert_not_reached();
}

static void
assert_text(TlDetails *taken, const char *expected)
{
  g_autoptr(TlDetails) details = taken;
  g_autofree char *text = tl_details_to_text(details);

  g_assert_cmpstr(text, ==, expected);
}

static TlDetails *
details_of(TlTrace *trace, TlKind kind, guint32 id)
{
  return tl_details_of_item(trace, tl_trace_item(trace, kind, id), 0, NULL);
}

/* Against references */

static void
assert_states_match_sql(const TlDetails *details, gint64 from, gint64 to, const char *threads)
{
  g_autoptr(GString) found = g_string_new(NULL);
  g_autofree char *sql = g_strdup_printf(
      "with part as (select state, min(iif(dur < 0, end_ts, ts + dur), %d) - max(ts, %d) as time "
      "from thread_state, trace_bounds where %s) "
      "select state, sum(time) from part where time > 0 group by state order by state",
      (int)to, (int)from, threads);

  for (const char *const *state = (const char *[]){"R", "R+", "Running", "S", NULL}; *state;
       state++) {
    for (guint i = 0; i < details->states->len; i++) {
      const TlStateShare *share = &g_array_index(details->states, TlStateShare, i);

      g_assert_true(i == 0 || share[-1].time >= share->time);
      if (g_str_equal(share->state, *state))
        g_string_append_printf(found, "%s%s|%d", found->len ? "\n" : "", *state, (int)share->time);
    }
  }
  test_assert_rows(details->trace, sql, found->str);
}

static void
check_slice(TlScope *whole, TlItem slice)
{
  TlTrace *trace = whole->trace;
  g_autoptr(TlDetails) details = tl_details_of_item(trace, slice, 0, NULL);
  g_autofree char *thread =
      g_strdup_printf("utid = (select utid from track where id = %u)", slice.lane->track);
  const GArray *ancestors = details->targets[TL_LIST_ANCESTORS];

  if (tl_item_get(slice, TL_COLUMN_DUR) > 0)
    g_assert_true(g_str_has_prefix(find_fact(details, "Self time")->value,
                                   tl_format_duration((double)naive_self_time(whole, slice)).text));
  assert_states_match_sql(details, tl_item_start(slice), tl_item_end(slice), thread);
  g_assert_cmpuint(ancestors ? ancestors->len : 0, ==, slice.lane->depth);
  for (guint i = 0; ancestors && i < ancestors->len; i++) {
    g_assert_cmpint(tl_item_start(g_array_index(ancestors, TlItem, i)), <=, tl_item_start(slice));
    g_assert_cmpint(tl_item_end(g_array_index(ancestors, TlItem, i)), >=, tl_item_end(slice));
  }
}

static void
test_random_slices(void)
{
  for (guint round = 0; round < MADE_UP_ROUNDS; round++) {
    g_autoptr(TlTrace) trace = made_up_trace();
    g_autoptr(TlScope) whole = tl_scope_new_whole(trace);
    int n_slices = (int)trace->kinds[TL_KIND_SLICE].n_rows;

    for (guint i = 0; i < 8; i++)
      check_slice(whole, tl_trace_item(trace, TL_KIND_SLICE, g_test_rand_int_range(0, n_slices)));
  }
}

static void
test_random_ranges(void)
{
  for (guint round = 0; round < MADE_UP_ROUNDS; round++) {
    g_autoptr(TlTrace) trace = made_up_trace();
    g_autoptr(TlScope) scope = made_up_scope(trace);
    g_autoptr(TlDetails) details = tl_details_of_range(scope, NULL);
    g_autoptr(GString) threads = g_string_new("0");

    for (TlUtid utid = TL_IDLE_UTID; utid < trace->thread_limit; utid++) {
      if (naive_has_work(scope, utid, TL_NO_CPU))
        g_string_append_printf(threads, " or utid = %u", utid - TL_IDLE_UTID);
    }
    assert_states_match_sql(details, scope->from, scope->to, threads->str);
  }
}

static void
test_every_item(void)
{
  g_autoptr(TlTrace) trace = made_up_trace();

  for (TlKind kind = 0; kind < TL_N_KINDS; kind++) {
    for (guint32 id = 0; id < trace->kinds[kind].n_rows; id++) {
      g_autoptr(TlDetails) details = details_of(trace, kind, id);

      g_assert_cmpstr(details->title, !=, "");
      g_assert_cmpuint(details->facts->len, >=, 2);
    }
  }
}

/* Known traces */

static TlUtid
add_thread(TlBuilder *builder, gint64 tid, const char *name)
{
  TlUtid utid = tl_builder_thread(builder, tid);

  tl_builder_name_thread(builder, utid, tl_builder_text(builder, name), TL_NAME_DECLARED);
  return utid;
}

static void
add_run(TlBuilder *builder, TlUtid utid, gint32 cpu, gint64 ts, gint64 dur)
{
  tl_builder_add_sched(builder, cpu, ts, dur, utid, tl_builder_text(builder, "S"), 120);
  tl_builder_add_state(builder, utid, ts, dur, tl_builder_text(builder, "Running"), cpu, 0);
}

/* On CPU 0, "waker" wakes "late", which waits for "hog" and "other" on CPU 1. */
static TlTrace *
scheduled_trace(void)
{
  TlBuilder *builder = test_builder_new();
  TlUtid late = add_thread(builder, 1, "late");
  TlUtid waker = add_thread(builder, 2, "waker");
  TlUtid hog = add_thread(builder, 3, "hog");

  add_run(builder, waker, 0, 0, 300);
  add_run(builder, hog, 1, 0, 120);
  add_run(builder, add_thread(builder, 4, "other"), 1, 120, 25);
  add_run(builder, hog, 1, 145, 55);
  tl_builder_add_state(builder, late, 0, 100, tl_builder_text(builder, "S"), TL_NO_CPU, 0);
  tl_builder_add_state(builder, late, 100, 100, tl_builder_text(builder, "R"), TL_NO_CPU, waker);
  add_run(builder, late, 1, 200, 50);
  tl_builder_add_state(builder, late, 250, 50, tl_builder_text(builder, "S"), TL_NO_CPU, 0);
  return test_builder_finish(builder);
}

static void
test_wait(void)
{
  g_autoptr(TlTrace) trace = scheduled_trace();
  TlDetails *run = tl_details_of_item(trace, tl_trace_running_at(trace, 1, 220), 0, NULL);
  TlDetails *wait = tl_details_of_item(trace, find_fact(run, "Wakeup latency")->target, 0, NULL);

  g_assert_true(tl_item_equal(g_array_index(wait->targets[TL_LIST_RAN], TlItem, 0),
                              tl_trace_running_at(trace, 1, 150)));
  g_assert_cmpint(tl_item_start(find_fact(run, "End state")->target), ==, 250);
  assert_text(run, "late 1\nCPU 1\nStart: 200 ns\nDuration: 50 ns\nPriority: 120\n"
                   "End state: Asleep\nWakeup latency: 100 ns\nWoken by: waker 2\n"
                   "\nWakeup\tDelay\tTrack\nFrom waker 2\t100 ns\tCPU 0\n");
  assert_text(wait, "Waiting for a CPU\nlate 1\nStart: 100 ns\nDuration: 100 ns\n"
                    "Woken by: waker 2\nThen ran on: CPU 1\n"
                    "\nRan Instead\tTime\tShare\nhog 3\t75 ns\t75.0%\nother 4\t25 ns\t25.0%\n");
}

static void
test_range_of_a_cpu(void)
{
  g_autoptr(TlTrace) trace = scheduled_trace();
  TlTrackId track = tl_trace_running_at(trace, 1, 0).lane->track;
  g_autoptr(TlScope) scope = tl_scope_new(trace, 150, 210, &track, 1);
  g_autoptr(TlDetails) details = tl_details_of_range(scope, NULL);

  g_assert_cmpstr(find_fact(details, "Duration")->value, ==, "60 ns");
  assert_shown(details->lists[TL_LIST_RAN], NULL, "hog 3|50 ns|83.3%\nlate 1|10 ns|16.7%");
  assert_shown(details->lists[TL_LIST_TRACKS], NULL, "CPU 1|2|Runs");
}

static void
test_slice_with_flow(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes(
      "[{\"ph\":\"X\",\"name\":\"outer\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":20},"
      "{\"ph\":\"X\",\"name\":\"launch\",\"cat\":\"gpu\",\"pid\":1,\"tid\":1,\"ts\":2,\"dur\":4,"
      "\"tdur\":1,\"args\":{\"ok\":true,\"text\":\"<b>\\n\"}},"
      "{\"ph\":\"X\",\"name\":\"kernel\",\"pid\":1,\"tid\":2,\"ts\":5,\"dur\":4},"
      "{\"ph\":\"s\",\"name\":\"f\",\"cat\":\"f\",\"id\":1,\"pid\":1,\"tid\":1,\"ts\":3},"
      "{\"ph\":\"f\",\"name\":\"f\",\"cat\":\"f\",\"id\":1,\"pid\":1,\"tid\":2,\"ts\":5}]",
      -1);

  assert_text(details_of(trace, TL_KIND_SLICE, 1),
              "launch\nThread 1 · Process 1\nStart: 2.000 µs\nDuration: 4.00 µs\n"
              "Self time: 4.00 µs (100.0%)\nCPU time: 1.00 µs (25.0%)\nCategory: gpu\n"
              "\nArgument\tValue\nargs.ok\ttrue\nargs.text\t<b>\\n\n"
              "\nFlow\tDelay\tTrack\nTo kernel\t3.00 µs\tThread 2\n"
              "\nInside\tDuration\nouter\t20.0 µs\n");
}

static TlTrace *
sampled_trace(void)
{
  TlBuilder *builder = test_builder_new();
  TlUtid utid = add_thread(builder, 7, "main");
  TlTrackId counter =
      tl_builder_track(builder, TL_KIND_COUNTER, TL_OWNER_NONE, tl_builder_text(builder, "heap"));
  TlFrame leaf = {tl_builder_text(builder, "leaf"), tl_builder_text(builder, "libc"),
                  tl_builder_text(builder, "leaf.c"), 12};
  TlStackId stack =
      tl_builder_stack(builder, test_stack(builder, "root"), tl_builder_frame(builder, &leaf));

  tl_builder_add_sample(builder,
                        &(TlSample){10, utid, 3, 40, tl_builder_text(builder, "ns"), stack});
  tl_builder_add_counter(builder, counter, 0, 5);
  tl_builder_add_counter(builder, counter, 20, 3.5);
  tl_builder_add_counter(builder, counter, 50, 0);
  tl_args_add_integer(tl_builder_args_writer(builder), "at", 2, TL_ARG_HEX, 255);
  tl_builder_add_marked_event(builder, 30, tl_builder_text(builder, "tick"), 1, utid,
                              tl_args_end(tl_builder_args_writer(builder)));
  return test_builder_finish(builder);
}

static void
test_other_kinds(void)
{
  static const char event[] = "tick\nmain 7\nTime: 30 ns\nCPU: 1\n\nArgument\tValue\nat\t0xff\n";
  g_autoptr(TlTrace) trace = sampled_trace();
  TlOwner owner = {.utid = tl_table_get(&trace->events, TL_EVENT_UTID, 0), .cpu = 1};

  assert_text(details_of(trace, TL_KIND_SAMPLE, 0),
              "leaf\nmain 7\nSampled at: 10 ns\nWeight: 40 ns\nCPU: 3\n"
              "\nBacktrace\tModule\tSource\nleaf\tlibc\tleaf.c:12\nroot\t\t\n");
  assert_text(details_of(trace, TL_KIND_CALL, 0),
              "root\nmain 7\nStart: 10 ns\nDuration: about 40 ns\nSelf time: 0 ns (0.0%)\n"
              "\nBacktrace\nroot\n");
  assert_text(details_of(trace, TL_KIND_COUNTER, 1),
              "heap\nValue: 3.5\nChange: -1.5\nTime: 20 ns\nHeld for: 30 ns\n");
  assert_text(details_of(trace, TL_KIND_MARK, 0), event);
  assert_text(tl_details_of_moment(trace, 30, owner, NULL), event);
  assert_text(tl_details_of_moment(trace, 31, TL_OWNER_CPU(1), NULL),
              "Moment\nTime: 31 ns\nCPU: 1\n");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/details/random-slices", test_random_slices);
  g_test_add_func("/details/random-ranges", test_random_ranges);
  g_test_add_func("/details/every-item", test_every_item);
  g_test_add_func("/details/wait", test_wait);
  g_test_add_func("/details/range-of-a-cpu", test_range_of_a_cpu);
  g_test_add_func("/details/slice-with-flow", test_slice_with_flow);
  g_test_add_func("/details/other-kinds", test_other_kinds);
  return g_test_run();
}
