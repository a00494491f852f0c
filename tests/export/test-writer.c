#include "export/perfetto-writer.h"
#include "export/protobuf.h"
#include "exporting.h"
#include "formats/perfetto/schema.h"
#include "invariants.h"
#include "load/load.h"

typedef struct {
  GMemoryOutputStream *stream;
  TlPerfettoWriter *writer;
} Writing;

static void
start(Writing *writing, gconstpointer data)
{
  writing->stream = G_MEMORY_OUTPUT_STREAM(g_memory_output_stream_new_resizable());
  writing->writer = tl_perfetto_writer_new(G_OUTPUT_STREAM(writing->stream));
}

static void
finish(Writing *writing, gconstpointer data)
{
  tl_perfetto_writer_free(writing->writer);
  g_object_unref(writing->stream);
}

static TlTrace *
load_written(const Writing *writing)
{
  return test_load_bytes(g_memory_output_stream_get_data(writing->stream),
                         (gssize)g_memory_output_stream_get_data_size(writing->stream));
}

static TlTrace *
flush_and_load(const Writing *writing)
{
  g_assert_true(tl_perfetto_writer_flush(writing->writer, NULL));
  return load_written(writing);
}

static void
write_samples(TlPerfettoWriter *writer)
{
  static const TlPerfettoFrame frames[] = {{"main", "app", "main.c", 7, 0x10},
                                           {NULL, "/lib/c.so", .address = 0xff}};
  TlPerfettoSample sample = {10, 3, 5, 6, {frames, 2}};

  tl_perfetto_writer_process(writer, &(TlPerfettoTask){5, .name = "app"});
  tl_perfetto_writer_thread(writer, &(TlPerfettoTask){5, 6, "worker"});
  tl_perfetto_writer_sample(writer, &sample);
  tl_perfetto_writer_sample(
      writer,
      &(TlPerfettoSample){20, -1, 5, 6, {frames, 1}, &(TlPerfettoExtra){"holds_gil", 1}, 1});
  tl_perfetto_writer_sample(writer,
                            &(TlPerfettoSample){30, 0, 0, -1, .unit = "cycles", .weight = 900});
  tl_perfetto_writer_problem(writer, "lost_events", 4, "The kernel lost samples.");
  tl_perfetto_writer_problem(writer, "dropped", 2, "Some 100% were dropped.");
  tl_perfetto_writer_problem(writer, "dropped", 3, "Some 100% were dropped.");
}

static void
test_samples(Writing *writing, gconstpointer data)
{
  write_samples(writing->writer);

  g_autoptr(TlTrace) trace = flush_and_load(writing);
  test_assert_rows(
      trace,
      "select ts, t.name, cpu, weight, unit, f.name, module, file, line, address, key, int_value "
      "from sample "
      "left join thread t using (utid) left join stack s on s.id = stack_id "
      "left join frame f on f.id = frame_id left join args using (arg_set_id) order by ts",
      "10|worker|3|1|samples|0xff|/lib/c.so|NULL|NULL|255|NULL|NULL\n"
      "20|worker|NULL|1|samples|main|app|main.c|7|16|holds_gil|1\n"
      "30|NULL|0|900|cycles|NULL|NULL|NULL|NULL|NULL|NULL|NULL");
  test_assert_rows(trace, "select * from problem",
                   "dropped|5|Some 100% were dropped.\nlost_events|4|The kernel lost samples.");
}

static void
test_cut_anywhere(Writing *writing, gconstpointer data)
{
  write_samples(writing->writer);
  g_assert_true(tl_perfetto_writer_flush(writing->writer, NULL));

  guint32 n_before = 0;
  for (gsize size = 1; size <= g_memory_output_stream_get_data_size(writing->stream); size++) {
    const char *path =
        test_write_file("cut", g_memory_output_stream_get_data(writing->stream), (gssize)size);
    g_autoptr(TlTrace) trace = tl_load(&(TlLoadInput){path}, 1, NULL, NULL, NULL);

    if (!trace)
      continue;
    test_assert_invariants(trace);
    g_assert_cmpuint(trace->samples.n_rows - n_before, <=, 1);
    n_before = trace->samples.n_rows;
  }
  g_assert_cmpuint(n_before, ==, 3);
}

static void
test_scheduling(Writing *writing, gconstpointer data)
{
  static const char *const states[] = {"R", "R+", "S", "D", "DK", "I",
                                       "T", "t",  "X", "Z", "x",  "P"};
  g_autoptr(GString) expected = g_string_new(NULL);

  for (gsize i = 0; i < G_N_ELEMENTS(states); i++) {
    tl_perfetto_writer_switch(writing->writer,
                              &(TlPerfettoSwitch){(gint64)i * 10, 2, 0, NULL, "R", 7, "job", 120});
    tl_perfetto_writer_switch(writing->writer, &(TlPerfettoSwitch){(gint64)i * 10 + 5, 2, 7, "job",
                                                                   states[i], 0, NULL, 120});
    g_string_append_printf(expected, "%s%s", i ? "\n" : "", states[i]);
  }
  tl_perfetto_writer_wakeup(writing->writer, (TlPerfettoCause){200, 1, 8}, 9, "child");
  tl_perfetto_writer_wakeup(writing->writer, (TlPerfettoCause){210, 1, 9}, 7, "job");
  tl_perfetto_writer_end_task(writing->writer, (TlPerfettoCause){220, 1, 8}, 9);
  tl_perfetto_writer_wakeup(writing->writer, (TlPerfettoCause){230, 1, 8}, 9, "heir");
  tl_perfetto_writer_wakeup(writing->writer, (TlPerfettoCause){240, TL_PERFETTO_CPU_LIMIT, 8}, 10,
                            "far");

  g_autoptr(TlTrace) trace = flush_and_load(writing);
  test_assert_rows(trace, "select end_state from sched where utid > 0 and cpu = 2 order by ts",
                   expected->str);
  test_assert_rows(trace,
                   "select ts, t.name, w.tid from thread_state s join thread t using (utid) "
                   "join thread w on w.utid = waker_utid order by ts",
                   "200|child|8\n210|job|9\n230|heir|8");
  for (const char *const *state = (const char *[]){"", "KD", "DS", "Rx", "Running", "N", NULL};
       *state; state++)
    g_assert_false(tl_perfetto_can_switch_to(*state));
}

/* Perfetto drops an event that has no field for its thread. */
static void
test_event_of_no_thread(Writing *writing, gconstpointer data)
{
  static const guint8 field[] = {EVENT_TID << 3, 0xff, 0xff, 0xff, 0xff, 0x0f};

  tl_perfetto_writer_event(writing->writer, (TlPerfettoCause){10, 0, -1}, "tick", NULL, 0);

  g_autoptr(TlTrace) trace = flush_and_load(writing);
  test_assert_rows(trace, "select name, utid from event", "tick|NULL");
  g_assert_nonnull(memmem(g_memory_output_stream_get_data(writing->stream),
                          g_memory_output_stream_get_data_size(writing->stream), field,
                          sizeof field));
}

static void
test_ended_thread_is_not_the_next(Writing *writing, gconstpointer data)
{
  TlPerfettoTask task = {5, 5, "first"};
  TlPerfettoTrack first = tl_perfetto_writer_thread(writing->writer, &task);

  g_assert_cmpuint(tl_perfetto_writer_thread(writing->writer, &task), ==, first);
  tl_perfetto_writer_sample(writing->writer, &(TlPerfettoSample){1, 0, 5, 5});
  tl_perfetto_writer_end_thread(writing->writer, 5, 5);
  tl_perfetto_writer_thread(writing->writer, &(TlPerfettoTask){5, 5, "second"});
  tl_perfetto_writer_sample(writing->writer, &(TlPerfettoSample){2, 0, 5, 5});

  g_autoptr(TlTrace) trace = flush_and_load(writing);
  test_assert_rows(trace, "select name from sample join thread using (utid) order by ts",
                   "first\nsecond");
}

static void
test_tables_are_reset(Writing *writing, gconstpointer data)
{
  const guint n_samples = 5000;
  g_autofree char *padding = g_strnfill(4000, 'x');

  for (guint i = 1; i <= n_samples; i++) {
    g_autofree char *name = g_strdup_printf("%u%s", i, padding);
    TlPerfettoFrame frames[] = {{"main"}, {name}};

    tl_perfetto_writer_sample(writing->writer, &(TlPerfettoSample){i, 0, 1, 1, {frames, 2, i}});
  }
  g_assert_false(tl_perfetto_writer_knows_stack(writing->writer, 1));
  g_assert_true(tl_perfetto_writer_knows_stack(writing->writer, n_samples));

  /* With no flush, as a killed writer leaves it. */
  g_autoptr(TlTrace) trace = load_written(writing);
  g_assert_cmpuint(trace->n_problems, ==, 0);
  test_assert_rows(
      trace,
      "select count(*) > 4900, sum(ts != cast(name as integer) or depth != 1) from sample "
      "join stack s on s.id = stack_id join frame f on f.id = frame_id",
      "1|0");
}

static void
append_counter(TlBuffer *out, guint field, const char *name, guint unit)
{
  gsize counter = tl_proto_begin(out, field);

  tl_proto_text(out, SAMPLE_COUNTER_NAME, name);
  tl_proto_optional(out, SAMPLE_COUNTER_UNIT, unit);
  tl_proto_optional(out, SAMPLE_COUNTER_MULTIPLIER, unit ? 1024 : 0);
  tl_proto_end(out, counter);
}

/* Other writers give the counters once, as defaults, and intern the task. */
static void
test_stack_sample_with_defaults(void)
{
  const guint unit_bytes = 4;
  g_auto(TlBuffer) out = {0};
  gsize packet = tl_proto_begin(&out, 1);
  gsize outer = tl_proto_begin(&out, PACKET_DEFAULTS);
  gsize inner = tl_proto_begin(&out, 100);

  append_counter(&out, 2, "allocated", unit_bytes);
  append_counter(&out, 3, "objects", 0);
  tl_proto_end(&out, inner);
  tl_proto_end(&out, outer);

  outer = tl_proto_begin(&out, PACKET_INTERNED_DATA);
  inner = tl_proto_begin(&out, tl_pf_table_fields[TL_PF_SAMPLE_TASKS]);
  tl_proto_number(&out, ENTRY_IID, 9);
  tl_proto_number(&out, SAMPLE_TASK_TID, 77);
  tl_proto_end(&out, inner);
  tl_proto_end(&out, outer);

  tl_proto_number(&out, PACKET_TIMESTAMP, 5);
  outer = tl_proto_begin(&out, PACKET_STACK_SAMPLE);
  tl_proto_number(&out, STACK_SAMPLE_TASK + 1, 9);
  tl_proto_number(&out, STACK_SAMPLE_WEIGHT, 2);
  tl_proto_number(&out, STACK_SAMPLE_FOLLOWER_WEIGHTS, 30);
  tl_proto_end(&out, outer);
  tl_proto_end(&out, packet);

  g_autoptr(TlTrace) trace = test_load_bytes(out.data, (gssize)out.size);
  test_assert_rows(trace,
                   "select ts, tid, weight, unit, key, int_value from sample join thread using "
                   "(utid) join args using (arg_set_id)",
                   "5|77|2048|bytes|objects|30");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add("/writer/samples", Writing, NULL, start, test_samples, finish);
  g_test_add("/writer/cut-anywhere", Writing, NULL, start, test_cut_anywhere, finish);
  g_test_add("/writer/scheduling", Writing, NULL, start, test_scheduling, finish);
  g_test_add("/writer/ended-thread-is-not-the-next", Writing, NULL, start,
             test_ended_thread_is_not_the_next, finish);
  g_test_add("/writer/event-of-no-thread", Writing, NULL, start, test_event_of_no_thread, finish);
  g_test_add("/writer/tables-are-reset", Writing, NULL, start, test_tables_are_reset, finish);
  g_test_add_func("/writer/stack-sample-with-defaults", test_stack_sample_with_defaults);
  return g_test_run();
}
