#include "exporting.h"

#include <json-glib/json-glib.h>
#include <math.h>

#define HOSTILE "a;b\n\"c\"\\\033[2J é"
#define SLICES "select ts, dur, depth, name from slice order by ts, depth"

static TlTrackId
main_track(TlBuilder *builder, gint64 pid, gint64 tid)
{
  return tl_builder_thread_track(builder, test_thread(builder, pid, tid));
}

static void
add_sample(TlBuilder *builder, gint64 ts, const char *frames, double weight, const char *unit)
{
  tl_builder_add_sample(builder,
                        &(TlSample){ts, test_thread(builder, 1, 1), TL_NO_CPU, weight,
                                    tl_builder_text(builder, unit), test_stack(builder, frames)});
}

static void
test_perfetto_reports_what_it_changes(void)
{
  TlBuilder *builder = test_builder_new();
  TlTrackId track = main_track(builder, G_MAXINT64, 1LL << 40);
  TlExportChanges changes;

  test_add_slice(builder, track, "outer", -30, 50);
  test_add_slice(builder, track, "unended", -20, TL_OPEN);
  add_sample(builder, 0, "f", 2.5, "ms");
  add_sample(builder, TL_NO_TIME, "f", 1, "ms");
  tl_builder_problem(builder, "lost_events", 7, "Lost.");
  tl_builder_problem(builder, "damaged", 1, "Skipped.");

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autoptr(TlTrace) copy = test_load_path(export_whole(trace, "perfetto", &changes));
  assert_changes(&changes, "shifted_times 30, mapped_pids 1, mapped_tids 1, ended_slices 1, "
                           "untimed_samples 1, rounded_weights 1");
  test_assert_rows(copy, SLICES, "0|50|0|outer\n10|40|1|unended");
  test_assert_rows(copy, "select pid, tid from thread join process using (upid)",
                   "1000000001|1000000002\n1|1");
  test_assert_rows(copy, "select ts, weight, unit from sample", "30|3|ms");
  test_assert_rows(copy, "select * from problem", "lost_events|7|Lost.");
}

/* Here thread 2 runs with no state to say so, and thread 1 leaves in a state that Linux lacks. */
static void
test_perfetto_reports_disagreements(void)
{
  TlBuilder *builder = test_builder_new();
  TlUtid first = test_thread(builder, 1, 1);
  TlUtid second = test_thread(builder, 1, 2);
  TlStringId odd = tl_builder_text(builder, "Throttled");
  TlExportChanges changes;

  tl_builder_add_sched(builder, 0, 0, 10, first, odd, 120);
  tl_builder_add_sched(builder, 0, 20, TL_OPEN, second, 0, TL_NO_PRIORITY);
  tl_builder_add_sched(builder, 5000, 0, 10, second, 0, 120);
  tl_builder_add_state(builder, first, 0, 10, tl_builder_text(builder, "Running"), 0, second);
  tl_builder_add_state(builder, first, 10, 30, odd, 3, second);
  tl_builder_add_state(builder, second, 0, 30, tl_builder_text(builder, "S"), TL_NO_CPU, 0);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autoptr(TlTrace) copy = test_load_path(export_whole(trace, "perfetto", &changes));
  assert_changes(&changes, "omitted_scheduling 1, added_idle 1, omitted_end_states 1, added_states "
                           "2, omitted_state_details 1");
  test_assert_rows(
      copy,
      "select ts, dur, tid, end_state, priority from sched join thread using (utid) order by ts",
      "0|10|1|NULL|120\n10|10|0|NULL|NULL\n20|-1|2|NULL|NULL");
  test_assert_rows(
      copy,
      "select tid, ts, dur, state, cpu from thread_state s join thread using (utid) order by tid, "
      "s.id",
      "1|0|10|Running|0\n1|10|30|Throttled|3\n2|0|20|S|NULL\n2|20|0|Running|0\n2|20|10|S|NULL");
}

static TlTrace *
build_marks_and_counters(void)
{
  TlBuilder *builder = test_builder_new();
  TlArgsWriter *args = tl_builder_args_writer(builder);
  TlUtid utid = test_thread(builder, 1, 2);
  TlStringId name = tl_builder_text(builder, "cpufreq");

  tl_args_add_integer(args, "context.callstack_user[0]", strlen("context.callstack_user[0]"),
                      TL_ARG_HEX, 16);
  tl_builder_add_marked_event(builder, 5, tl_builder_text(builder, "app:tick"), TL_NO_CPU, utid,
                              tl_args_end(args));
  tl_builder_add_event(builder, 6, tl_builder_text(builder, "other"), 0, utid, 0);
  for (gint32 cpu = 0; cpu < 2; cpu++)
    tl_builder_add_counter(builder,
                           tl_builder_track(builder, TL_KIND_COUNTER, TL_OWNER_CPU(cpu), name), 7,
                           cpu ? NAN : 1.5);
  test_add_slice(builder,
                 tl_builder_track(builder, TL_KIND_SLICE, TL_OWNER_CPU(1),
                                  tl_builder_text(builder, "Interrupts")),
                 "timer", 1, 2);
  return test_builder_finish(builder);
}

static void
test_marks_and_tracks_of_cpus(void)
{
  g_autoptr(TlTrace) trace = build_marks_and_counters();
  TlExportChanges changes;

  g_autoptr(TlTrace) perfetto = test_load_path(export_whole(trace, "perfetto", &changes));
  assert_changes(&changes, "omitted_events 1, placed_events 1");
  test_assert_rows(perfetto,
                   "select ts, e.name, tid, key from event e join thread using (utid) join args "
                   "using (arg_set_id)",
                   "5|app:tick|2|callstack_user[0]");
  test_assert_rows(perfetto, "select name, cpu from track order by 1, 2",
                   "Interrupts|1\ncpufreq|0\ncpufreq|1");
  g_assert_cmpuint(perfetto->samples.n_rows, ==, 0);

  g_autoptr(TlTrace) json = test_load_path(export_whole(trace, "json", &changes));
  assert_changes(&changes, "prefixed_arguments 1, undefined_numbers 1, tracks_as_threads 1, "
                           "renamed_counters 2, omitted_events 1, events_as_slices 1");
  test_assert_rows(json, SLICES, "1|2|0|timer\n5|0|0|app:tick");
  test_assert_rows(json,
                   "select name like 'CPU 0%cpufreq', value from counter join counter_track t on "
                   "t.id = track_id",
                   "1|1.5");
}

static TlTrace *
build_hostile(void)
{
  TlBuilder *builder = test_builder_new();
  TlStringId name = tl_builder_text(builder, HOSTILE);
  TlArgsWriter *args = tl_builder_args_writer(builder);
  TlTrackId track = main_track(builder, 1, 1);

  tl_builder_name_thread(builder, test_thread(builder, 1, 1), name, TL_NAME_DECLARED);
  tl_args_add_string(args, HOSTILE, strlen(HOSTILE), HOSTILE, strlen(HOSTILE));
  tl_builder_add_slice(
      builder, track,
      &(TlSliceEvent){.dur = 9, .name = name, .category = name, .args = tl_args_end(args)});
  test_add_slice(builder, track, "# not a comment ", 10, 5);
  return test_builder_finish(builder);
}

static void
test_text_stays_text(void)
{
  g_autoptr(TlTrace) trace = build_hostile();
  g_autoptr(JsonParser) parser = json_parser_new();
  TlExportChanges changes;

  for (const char *const *format = (const char *[]){"perfetto", "json", NULL}; *format; format++) {
    g_autoptr(TlTrace) copy = test_load_path(export_whole(trace, *format, NULL));

    test_assert_rows(copy,
                     "select s.name, category, substr(key, instr(key, '.') + 1), string_value, "
                     "t.name from slice s join args using (arg_set_id), thread t",
                     HOSTILE "|" HOSTILE "|" HOSTILE "|" HOSTILE "|" HOSTILE);
  }
  g_autofree char *json = read_file(export_whole(trace, "json", NULL));
  g_assert_true(json_parser_load_from_data(parser, json, -1, NULL));
  g_assert_null(strchr(json, '\033'));

  g_autofree char *folded = read_file(export_whole(trace, "folded", &changes));
  g_assert_cmpstr(folded, ==, "_ not a comment_ 5\na:b \"c\"\\ [2J é 9\n");
  assert_changes(&changes, "summed 2, cleaned_names 2");
}

static void
test_folded_sums_one_source(void)
{
  TlBuilder *builder = test_builder_new();
  TlExportChanges changes;

  test_add_slice(builder, main_track(builder, 1, 1), "slice", 0, 100);
  add_sample(builder, 10, "main;step 1", 2, "ms");
  add_sample(builder, 20, "main;step 1", 0.5, "ms");
  add_sample(builder, 30, "main;step 2", 4, "ms");
  add_sample(builder, 30, "main", 4096, "bytes");

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autoptr(TlTrace) copy = test_load_path(export_whole(trace, "folded", &changes));
  /* Every line would have ended in two numbers, which reads as a comparison. */
  assert_changes(&changes, "omitted_slices 1, omitted_samples 1, summed 3, cleaned_names 1");
  test_assert_rows(copy,
                   "select replace(name, char(160), ' '), depth, weight from sample join stack s "
                   "on s.id = stack_id join frame f on f.id = frame_id order by 1",
                   "step 1|1|2.5\nstep 2|1|4");
}

static void
test_json_keeps_async_trees(void)
{
  g_autoptr(TlTrace) trace =
      test_load_bytes("[{\"ph\":\"b\",\"pid\":1,\"id\":1,\"name\":\"load\",\"ts\":-1.5},"
                      "{\"ph\":\"b\",\"pid\":1,\"id\":2,\"name\":\"load\",\"ts\":2},"
                      "{\"ph\":\"n\",\"pid\":1,\"id\":1,\"name\":\"hit\",\"ts\":3},"
                      "{\"ph\":\"e\",\"pid\":1,\"id\":1,\"name\":\"load\",\"ts\":4.001}]",
                      -1);
  TlExportChanges changes;
  g_autoptr(TlTrace) copy = test_load_path(export_whole(trace, "json", &changes));

  assert_changes(&changes, "");
  test_assert_rows(copy, SLICES, "-1500|5501|0|load\n2000|-1|0|load\n3000|0|1|hit");
}

static void
test_cpu_times(void)
{
  static const char slices[] = "select name, dur, thread_dur, depth from slice order by ts";
  g_autoptr(TlTrace) trace = test_load_bytes(
      "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"outer\",\"ts\":0,\"dur\":9,\"tdur\":1.001},"
      "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"more\",\"ts\":1,\"dur\":2,\"tdur\":2},"
      "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"unknown\",\"ts\":4,\"dur\":1},"
      "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"brief\",\"ts\":6,\"dur\":0,\"tdur\":0},"
      "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"huge\",\"ts\":10,\"dur\":1,\"tdur\":1e15}]",
      -1);
  TlExportChanges changes;
  g_autoptr(TlTrace) copy = test_load_path(export_whole(trace, "perfetto", &changes));

  assert_changes(&changes, "omitted_cpu_times 1");
  test_assert_rows(copy, slices,
                   "outer|9000|1001|0\nmore|2000|2000|1\nunknown|1000|NULL|1\nbrief|0|0|1\n"
                   "huge|1000|NULL|0");
  test_assert_rows(copy, "select count(*) from counter", "0");
}

/* Thread 7 is woken by a softirq, and later just before it falls asleep. */
static void
test_causes_of_wakeups(void)
{
#define SWITCH(time, former, state, next)                                                          \
  "t-" former " [000] .... 1.0000" time ": sched_switch: prev_comm=t prev_pid=" former             \
  " prev_prio=120 prev_state=" state " ==> next_comm=t next_pid=" next " next_prio=120\n"
#define WAKING(time, flags) "t-8 [001] " flags " 1.0000" time ": sched_waking: comm=t pid=7\n"
  static const char *const lines[] = {
      "# tracer: nop\n",
      SWITCH("10", "7", "D", "0"),
      "t-8 [001] ..s. 1.000020: softirq_entry: vec=4 [action=BLOCK]\n",
      WAKING("21", "..s."),
      "t-8 [001] ..s. 1.000022: softirq_exit: vec=4 [action=BLOCK]\n",
      SWITCH("30", "0", "R", "7"),
      WAKING("39", "...."),
      SWITCH("40", "7", "S", "0"),
      SWITCH("50", "0", "R", "7"),
      NULL,
  };
  g_autofree char *text = g_strjoinv("", (char **)lines);
  g_autoptr(TlTrace) trace = test_load_bytes(text, -1);

  for (const char *const *format = (const char *[]){"perfetto", "json", NULL}; *format; format++) {
    g_autoptr(TlTrace) copy = test_load_path(export_whole(trace, *format, NULL));
    const TlLane *states = copy->kinds[TL_KIND_STATE].lanes;

    g_assert_cmpstr(tl_trace_string(copy, tl_lane_get(states, TL_STATE_WAKEUP, 1)), ==,
                    "softirq (BLOCK)");
    g_assert_cmpint(tl_lane_get(states, TL_STATE_WAKEUP, 2), ==, 0);
    g_assert_cmpint(tl_lane_get(states, TL_STATE_WAKEUP, 3), ==, TL_WOKEN_EARLY);
  }
}

/* Perfetto's reader of this text drops a switch whose priority is no number. */
static void
test_json_without_priorities(void)
{
  TlBuilder *builder = test_builder_new();

  tl_builder_add_sched(builder, 0, 0, TL_OPEN, test_thread(builder, 1, 1), 0, TL_NO_PRIORITY);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  const char *path = export_whole(trace, "json", NULL);
  g_autofree char *json = read_file(path);
  g_autoptr(TlTrace) copy = test_load_path(path);
  g_assert_true(g_regex_match_simple("next_prio=-?[0-9]", json, 0, 0));
  test_assert_rows(copy, "select priority from sched", "NULL");
}

/* As after merging two traces of one thread. */
static void
test_two_main_tracks(void)
{
  TlBuilder *builder = test_builder_new();
  TlOwner owner = TL_OWNER_THREAD(test_thread(builder, 1, 1));

  test_add_slice(builder, tl_builder_new_track(builder, TL_KIND_SLICE, owner, 0), "first", 0, 20);
  test_add_slice(builder, tl_builder_new_track(builder, TL_KIND_SLICE, owner, 0), "second", 10, 20);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autoptr(TlTrace) copy = test_load_path(export_whole(trace, "perfetto", NULL));
  test_assert_rows(copy, SLICES, "0|20|0|first\n10|20|0|second");
  test_assert_rows(copy, "select count(*), count(distinct utid) from thread_track", "2|1");
}

static void
test_ranges_with_little_in_them(void)
{
  TlBuilder *builder = test_builder_new();
  TlExportChanges changes;

  test_add_slice(builder, main_track(builder, 1, 1), "outer", 0, 30);
  test_add_slice(builder, main_track(builder, 1, 1), "inner", 10, 10);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autoptr(TlScope) moment = tl_scope_new(trace, 15, 15, NULL, 0);
  export_scope(moment, "perfetto", &changes);
  assert_changes(&changes, "flattened_slices 1");
  export_scope(moment, "json", &changes);
  assert_changes(&changes, "flattened_slices 1");

  g_autoptr(TlScope) later = tl_scope_new(trace, 40, 50, NULL, 0);
  g_autoptr(TlOutput) output = tl_output_new(test_path("empty.folded"), NULL, NULL);
  g_autoptr(GError) error = NULL;
  g_assert_false(
      tl_export(&(TlExportOptions){find_format("folded"), later}, output, &changes, NULL, &error));
  g_assert_nonnull(strstr(error->message, "no samples or slices"));
  g_assert_false(g_file_test(test_path("empty.folded"), G_FILE_TEST_EXISTS));
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/formats/perfetto-reports-what-it-changes",
                  test_perfetto_reports_what_it_changes);
  g_test_add_func("/formats/perfetto-reports-disagreements", test_perfetto_reports_disagreements);
  g_test_add_func("/formats/marks-and-tracks-of-cpus", test_marks_and_tracks_of_cpus);
  g_test_add_func("/formats/text-stays-text", test_text_stays_text);
  g_test_add_func("/formats/folded-sums-one-source", test_folded_sums_one_source);
  g_test_add_func("/formats/json-keeps-async-trees", test_json_keeps_async_trees);
  g_test_add_func("/formats/cpu-times", test_cpu_times);
  g_test_add_func("/formats/causes-of-wakeups", test_causes_of_wakeups);
  g_test_add_func("/formats/two-main-tracks", test_two_main_tracks);
  g_test_add_func("/formats/ranges-with-little-in-them", test_ranges_with_little_in_them);
  g_test_add_func("/formats/json-without-priorities", test_json_without_priorities);
  return g_test_run();
}
