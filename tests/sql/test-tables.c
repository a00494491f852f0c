/* What each table shows of the store. */
#include "building.h"
#include "random-trace.h"
#include "sql/database.h"
#include "traces.h"

static TlArgsId
one_integer(TlBuilder *builder, const char *key, TlArgType type, gint64 value)
{
  TlArgsWriter *writer = tl_builder_args_writer(builder);

  tl_args_add_integer(writer, key, strlen(key), type, value);
  return tl_args_end(writer);
}

static void
test_slices(void)
{
  g_autoptr(TlBuilder) builder = test_builder_new();
  TlUtid utid = tl_builder_process_thread(builder, tl_builder_process(builder, 7), 8);
  TlTrackId track = tl_builder_thread_track(builder, utid);
  TlStringId outer = tl_builder_text(builder, "outer");
  TlStringId inner = tl_builder_text(builder, "inner");

  tl_builder_add_slice(builder, track, &(TlSliceEvent){TL_PHASE_BEGIN, 10, .name = outer});
  tl_builder_add_slice(builder, track,
                       &(TlSliceEvent){TL_PHASE_WHOLE, 20, 5, inner, .has_thread_time = true});

  g_autoptr(TlTrace) trace = tl_builder_finish(builder, NULL, NULL);
  test_assert_rows(trace, "select * from slice",
                   "0|10|-1|1|NULL|outer|0|NULL|NULL|NULL|NULL\n"
                   "1|20|5|1|NULL|inner|1|0|NULL|0|NULL");
  test_assert_rows(trace, "select * from track", "1|NULL|slice|1|1|NULL");
  test_assert_rows(trace, "select * from thread_track", "1|1");
  test_assert_rows(trace, "select * from thread", "1|8|NULL|1");
  test_assert_rows(trace, "select * from process", "1|7|NULL");
  test_assert_rows(trace, "select * from trace_bounds", "10|25");
}

static void
test_scheduling(void)
{
  g_autoptr(TlBuilder) builder = test_builder_new();
  TlUtid idle = tl_builder_idle_thread(builder);
  TlUtid utid = tl_builder_new_thread(builder, 0, TL_NO_ID);
  TlStringId ready = tl_builder_text(builder, "R");

  tl_builder_add_sched(builder, 2, 0, 10, idle, ready, TL_NO_PRIORITY);
  tl_builder_add_sched(builder, 2, 10, TL_OPEN, utid, 0, -1);
  tl_builder_add_state(builder, utid, 5, 5, ready, TL_NO_CPU, idle);
  tl_builder_add_event(builder, 5, ready, TL_NO_CPU, 0, 0);

  g_autoptr(TlTrace) trace = tl_builder_finish(builder, NULL, NULL);
  test_assert_rows(trace, "select utid, tid from thread", "0|0\n1|NULL");
  test_assert_rows(trace, "select * from sched", "0|0|10|2|0|R|NULL\n1|10|-1|2|1|NULL|-1");
  test_assert_rows(trace, "select * from thread_state", "0|5|5|1|R|NULL|0");
  test_assert_rows(trace, "select * from event", "0|5|NULL|NULL|R|NULL");
  test_assert_rows(trace, "select count(*) from thread_track", "0");
}

static void
test_samples(void)
{
  g_autoptr(TlBuilder) builder = test_builder_new();
  TlUtid utid = tl_builder_thread(builder, 8);
  TlStringId unit = tl_builder_text(builder, "ns");
  TlStackId stack =
      tl_builder_stack(builder, 0, tl_builder_frame(builder, &(TlFrame){.address = 255}));

  tl_builder_add_sample(builder, &(TlSample){10, utid, 0, 3, unit, stack});
  tl_builder_add_sample(builder, &(TlSample){TL_NO_TIME, utid, TL_NO_CPU, 0.5, unit});

  g_autoptr(TlTrace) trace = tl_builder_finish(builder, NULL, NULL);
  test_assert_rows(trace, "select * from sample",
                   "0|10|1|0|3|ns|1|NULL\n1|NULL|1|NULL|0.5|ns|NULL|NULL");
  test_assert_rows(trace, "select * from stack", "1|NULL|1|0");
  test_assert_rows(trace, "select * from frame", "1|0xff|NULL|NULL|NULL|255");
  test_assert_rows(trace, "select id from slice union all select id from track", "");
}

static void
test_args(void)
{
  g_autoptr(TlBuilder) builder = test_builder_new();
  TlTrackId track = tl_builder_thread_track(builder, tl_builder_thread(builder, 8));
  TlArgsId first = one_integer(builder, "done", TL_ARG_BOOL, 1);
  TlArgsId last = one_integer(builder, "pointer", TL_ARG_HEX, 16);
  TlArgsId shared = one_integer(builder, "shared", TL_ARG_INT, G_MININT64);
  TlArgsId unused = one_integer(builder, "unused", TL_ARG_INT, 0);
  g_autofree char *around_unused =
      g_strdup_printf("select key from args where arg_set_id > %" G_GINT64_FORMAT
                      " and arg_set_id < %" G_GINT64_FORMAT,
                      (gint64)unused - 1, (gint64)unused + 1);

  tl_builder_add_slice(builder, track, &(TlSliceEvent){TL_PHASE_BEGIN, 1, .args = first});
  tl_builder_add_slice(builder, track, &(TlSliceEvent){TL_PHASE_END, 2, .args = last});
  tl_builder_add_event(builder, 1, 0, 0, 0, shared);
  tl_builder_add_event(builder, 2, 0, 0, 0, shared);

  g_autoptr(TlTrace) trace = tl_builder_finish(builder, NULL, NULL);
  test_assert_rows(trace, "select key, int_value, real_value, string_value from args order by 1",
                   "done|1|NULL|NULL\npointer|16|NULL|NULL\nshared|-9223372036854775808|NULL|NULL");
  test_assert_rows(trace, around_unused, "");
  test_assert_rows(trace,
                   "select extract_arg(arg_set_id, 'pointer'), extract_arg(arg_set_id, 'absent'), "
                   "extract_arg(null, 'done'), extract_arg(arg_set_id, null) from slice",
                   "16|NULL|NULL|NULL");
  test_assert_rows(trace,
                   "select count(*) from args where arg_set_id in (0, 1, -1, 4294967359, "
                   "8589934591, 1e18, 9223372036854775807, 'text')",
                   "0");
}

static void
assert_counts_match_sql(TlTrace *trace)
{
  g_autoptr(TlResult) counts = tl_sql_count_rows(trace);

  for (gsize i = 0; i < counts->n_rows; i++) {
    const TlValue *row = tl_result_row(counts, i);
    g_autofree char *sql = g_strdup_printf("select count(*) from %s", row[0].text);
    g_autofree char *count = g_strdup_printf("%" G_GINT64_FORMAT, row[1].integer);

    test_assert_rows(trace, sql, count);
  }
}

static void
test_counts(void)
{
  g_autoptr(TlBuilder) builder = test_builder_new();
  g_autoptr(TlTrace) empty = tl_builder_finish(builder, NULL, NULL);
  g_autoptr(TlTrace) full = test_random_trace(300, 2);

  assert_counts_match_sql(empty);
  assert_counts_match_sql(full);
  test_assert_rows(empty, "select name from slice where ts > 0 and track_id = 1 group by 1", "");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/sql/tables/slices", test_slices);
  g_test_add_func("/sql/tables/scheduling", test_scheduling);
  g_test_add_func("/sql/tables/samples", test_samples);
  g_test_add_func("/sql/tables/args", test_args);
  g_test_add_func("/sql/tables/counts", test_counts);
  return g_test_run();
}
