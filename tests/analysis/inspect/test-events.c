#include "../made-up.h"
#include "analysis/inspect/events.h"
#include "checks.h"
#include "traces.h"

static void
add_events(TlBuilder *builder, guint count)
{
  static const char *const names[] = {"sched_switch", "sched_waking", "irq"};
  TlArgsWriter *writer = tl_builder_args_writer(builder);

  for (gint64 i = 0, ts = 0; i < count; i++, ts += g_test_rand_int_range(0, 3)) {
    TlUtid utid = tl_builder_thread(builder, g_test_rand_int_range(1, 4));

    tl_builder_name_thread(builder, utid, tl_builder_text(builder, utid % 2 ? "Odd" : "even"),
                           TL_NAME_DECLARED);
    tl_args_add_integer(writer, "tid", 3, TL_ARG_INT, g_test_rand_int_range(0, 30));
    tl_args_add_string(writer, "comm", 4, g_test_rand_bit() ? "Bash" : "make", 4);
    tl_builder_add_marked_event(builder, ts,
                                tl_builder_text(builder, names[g_test_rand_int_range(0, 3)]),
                                g_test_rand_int_range(0, 2), utid, tl_args_end(writer));
  }
}

static TlTrace *
trace_of_events(guint n_sources, guint count)
{
  TlBuilder *builder = test_builder_new();

  for (guint i = 0; i < n_sources; i++) {
    if (i > 0)
      tl_builder_begin_source(builder, "another", 0);
    add_events(builder, count);
  }
  return test_builder_finish(builder);
}

static void
assert_matches_sql(TlScope *scope, const char *filter, const char *condition)
{
  g_autoptr(TlRowSource) rows = tl_event_rows_new(scope, filter, NULL);
  g_autoptr(GString) found = g_string_new(NULL);
  g_autoptr(GString) sql = g_string_new(NULL);

  for (guint32 row = 0; row < rows->n_rows; row++)
    g_string_append_printf(found, "%s%u", row ? "\n" : "", tl_event_rows_event(rows, row));
  g_string_printf(sql,
                  "select id from event e join thread t using (utid) "
                  "where ts >= %d and ts < %d and %s and (0",
                  (int)scope->from, (int)tl_scope_limit(scope), condition);
  for (TlUtid utid = TL_IDLE_UTID; utid < scope->trace->thread_limit; utid++) {
    if (naive_has_work(scope, utid, TL_NO_CPU))
      g_string_append_printf(sql, " or utid = %u", utid - TL_IDLE_UTID);
  }
  test_assert_rows(scope->trace, g_string_append(sql, ") order by ts, id")->str, found->str);
}

static void
test_filters(void)
{
  static const char *const cases[][2] = {
      {"", "1"},
      {" - ", "1"},
      {"SCHED", "e.name like 'sched%'"},
      {"odd  -irq", "t.name = 'Odd' and e.name != 'irq'"},
      {"bas", "extract_arg(arg_set_id, 'comm') = 'Bash'"},
      {"17", "extract_arg(arg_set_id, 'tid') = 17"},
      {"tid=1", "extract_arg(arg_set_id, 'tid') = 1"},
      {"TID=0x11 cpu=1", "extract_arg(arg_set_id, 'tid') = 17 and cpu = 1"},
      {"-comm=ak", "extract_arg(arg_set_id, 'comm') = 'Bash'"},
      {"comm=", "1"},
      {"tid=make", "0"},
  };

  for (guint round = 0; round < MADE_UP_ROUNDS / 2; round++) {
    g_autoptr(TlTrace) trace = trace_of_events(1 + round % 2, 600);
    g_autoptr(TlScope) scope = made_up_scope(trace);

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
      assert_matches_sql(scope, cases[i][0], cases[i][1]);
  }
}

static void
test_many_batches(void)
{
  g_autoptr(TlTrace) trace = trace_of_events(1, 150000);
  g_autoptr(TlScope) scope = tl_scope_new(trace, 5, trace->end, NULL, 0);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();

  assert_matches_sql(scope, "irq", "e.name = 'irq'");
  g_cancellable_cancel(cancellable);
  g_assert_null(tl_event_rows_new(scope, "irq", cancellable));
}

static void
test_cells_and_marks(void)
{
  TlBuilder *builder = test_builder_new();
  TlArgsWriter *writer = tl_builder_args_writer(builder);
  TlStringId name = tl_builder_text(builder, "tick");

  tl_args_add_integer(writer, "at", 2, TL_ARG_HEX, 255);
  tl_args_add_real(writer, "load", 4, 0.5);
  tl_builder_add_event(builder, 100, name, TL_NO_CPU, 0, 0);
  tl_builder_add_marked_event(builder, 130, name, 2, tl_builder_thread(builder, 7),
                              tl_args_end(writer));

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autoptr(TlScope) whole = tl_scope_new_whole(trace);
  g_autoptr(TlRowSource) rows = tl_event_rows_new(whole, "", NULL);
  assert_shown(rows, NULL, "0 ns|||tick|\n30 ns|2|Thread 7|tick|at=0xff  load=0.5");
  g_assert_null(tl_event_mark(trace, 0).lane);
  g_assert_cmpint(tl_item_start(tl_event_mark(trace, 1)), ==, 130);
}

static void
test_only_a_number_equals_a_real(void)
{
  TlBuilder *builder = test_builder_new();
  TlArgsWriter *writer = tl_builder_args_writer(builder);

  tl_args_add_real(writer, "load", 4, 0);
  tl_builder_add_marked_event(builder, 1, 0, TL_NO_CPU, tl_builder_thread(builder, 1),
                              tl_args_end(writer));

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autoptr(TlScope) whole = tl_scope_new_whole(trace);
  assert_matches_sql(whole, "load=0.00", "1");
  assert_matches_sql(whole, "load=high", "0");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/events/filters", test_filters);
  g_test_add_func("/events/many-batches", test_many_batches);
  g_test_add_func("/events/cells-and-marks", test_cells_and_marks);
  g_test_add_func("/events/reals", test_only_a_number_equals_a_real);
  return g_test_run();
}
