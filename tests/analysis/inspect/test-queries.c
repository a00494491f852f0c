#include "../made-up.h"
#include "analysis/inspect/query-examples.h"
#include "analysis/inspect/query-result.h"
#include "analysis/inspect/query-session.h"
#include "base/error.h"
#include "checks.h"
#include "traces.h"

static TlResult *
run(TlQuerySession *session, const TlScope *scope, const char *sql)
{
  g_autoptr(GError) error = NULL;
  TlResult *result = tl_query_session_run(session, scope, sql, NULL, &error);

  g_assert_no_error(error);
  return result;
}

static TlResult *
run_on_whole(TlTrace *trace, const char *sql)
{
  g_autoptr(TlQuerySession) session = tl_query_session_new();
  g_autoptr(TlScope) whole = tl_scope_new_whole(trace);

  return run(session, whole, sql);
}

static void
assert_count(TlQuerySession *session, const TlScope *scope, const char *view, guint expected)
{
  g_autofree char *sql = g_strconcat("select count(*) from ", view, NULL);
  g_autoptr(TlResult) result = run(session, scope, sql);

  g_assert_cmpint(tl_result_row(result, 0)->integer, ==, expected);
}

static void
check_views(TlQuerySession *session, const TlScope *scope)
{
  const TlTrace *trace = scope->trace;
  guint n_slices = 0;
  guint n_states = 0;
  guint n_samples = 0;

  for (guint32 id = 0; id < trace->kinds[TL_KIND_SLICE].n_rows; id++) {
    TlItem slice = tl_trace_item(trace, TL_KIND_SLICE, id);
    n_slices += !tl_item_get(slice, TL_COLUMN_OPEN) && naive_slice_time(scope, slice) >= 0;
  }
  for (guint32 id = 0; id < trace->kinds[TL_KIND_STATE].n_rows; id++) {
    TlItem state = tl_trace_item(trace, TL_KIND_STATE, id);
    n_states += naive_clip(scope, state) >= 0 &&
                naive_has_work(scope, trace->tracks[state.lane->track].owner.utid, TL_NO_CPU);
  }
  for (guint32 row = 0; row < trace->samples.n_rows; row++)
    n_samples += naive_has_sample(scope, row);
  assert_count(session, scope, "selected_slice where dur >= 0", n_slices);
  assert_count(session, scope, "selected_thread_state", n_states);
  assert_count(session, scope, "selected_sample", n_samples);
}

static void
test_views(void)
{
  g_autoptr(TlTrace) trace = made_up_trace();
  g_autoptr(TlQuerySession) session = tl_query_session_new();

  for (guint round = 0; round < MADE_UP_ROUNDS; round++) {
    g_autoptr(TlScope) scope = made_up_scope(trace);

    check_views(session, scope);
  }
}

static void
test_session(void)
{
  g_autoptr(TlTrace) trace = made_up_trace();
  g_autoptr(TlQuerySession) session = tl_query_session_new();
  g_autoptr(TlScope) first = tl_scope_new(trace, 10, 20, NULL, 0);
  g_autoptr(TlScope) second = tl_scope_new(trace, -30, 40, NULL, 0);
  g_autoptr(TlResult) made = run(session, first, "create table kept as select * from selection");
  g_autoptr(TlResult) both = run(session, second, "select * from kept, selection");
  g_autofree char *text = test_result_text(both);

  g_assert_cmpuint(made->n_columns, ==, 0);
  g_assert_cmpstr(text, ==, "10|20|-30|40");
  g_assert_true(tl_query_follows_selection("select * from Selected_Slice"));
  g_assert_false(tl_query_follows_selection("select * from slice"));
  g_assert_false(tl_query_follows_selection("insert into kept select * from selection"));
}

static TlTrace *
trace_with_everything(void)
{
  TlBuilder *builder = test_builder_new();
  TlUtid utid = tl_builder_thread(builder, 1);
  TlTrackId track = tl_builder_thread_track(builder, utid);
  TlStringId name = tl_builder_text(builder, "R");

  tl_args_add_real(tl_builder_args_writer(builder), "a", 1, 1);

  TlArgsId args = tl_args_end(tl_builder_args_writer(builder));
  for (gint64 ts = 0; ts < 20; ts += 10) {
    tl_builder_add_slice(builder, track,
                         &(TlSliceEvent){.ts = ts, .dur = 5, .name = name, .args = args});
    tl_builder_add_flow(builder, track,
                        &(TlFlowEvent){ts, .role = ts ? TL_FLOW_ARRIVES : TL_FLOW_LEAVES,
                                       .key = tl_builder_key(builder, "f", 1)});
  }
  tl_builder_add_sched(builder, 0, 1, 5, utid, 0, 0);
  tl_builder_add_state(builder, utid, 2, 5, name, TL_NO_CPU, 0);
  tl_builder_add_counter(builder, tl_builder_track(builder, TL_KIND_COUNTER, TL_OWNER_NONE, name),
                         3, 1);
  tl_builder_add_event(builder, 4, name, 0, utid, 0);
  tl_builder_add_sample(builder, &(TlSample){4, utid, 0, 1, name, test_stack(builder, "f")});
  return test_builder_finish(builder);
}

static void
test_examples(void)
{
  g_autoptr(TlTrace) full = trace_with_everything();
  g_autoptr(TlTrace) empty = test_builder_finish(test_builder_new());
  g_autoptr(GArray) all = tl_query_examples(full);
  g_autoptr(GArray) few = tl_query_examples(empty);

  g_assert_cmpuint(few->len, ==, 2);
  g_assert_cmpuint(all->len, ==, 12);
  for (guint i = 0; i < all->len; i++) {
    g_autoptr(TlResult) result = run_on_whole(full, g_array_index(all, TlQueryExample, i).sql);

    g_assert_cmpuint(result->n_rows, >, 0);
  }
}

static TlRowPlace
locate(TlTrace *trace, const char *sql)
{
  g_autoptr(TlResult) result = run_on_whole(trace, sql);

  return tl_result_locate(result, 0, trace);
}

static void
test_locate(void)
{
  static const struct {
    const char *sql;
    TlKind kind;
    guint32 id;
  } items[] = {
      {"select 1 as slice_id", TL_KIND_SLICE, 1},
      {"select id, name from slice where ts = 10", TL_KIND_SLICE, 1},
      {"select * from sched", TL_KIND_SCHED},
      {"select * from thread_state", TL_KIND_STATE},
      {"select * from counter", TL_KIND_COUNTER},
  };
  g_autoptr(TlTrace) trace = trace_with_everything();
  TlRowPlace event = locate(trace, "select * from event");
  TlRowPlace wild = locate(trace, "select 99 slice_id, 2.6 ts, 99 utid, -5 cpu, 99 track_id");

  for (gsize i = 0; i < G_N_ELEMENTS(items); i++)
    g_assert_true(tl_item_equal(locate(trace, items[i].sql).item,
                                tl_trace_item(trace, items[i].kind, items[i].id)));
  g_assert_true(!event.item.lane && event.ts == 4 && event.owner.cpu == 0);
  g_assert_cmpint(trace->threads[event.owner.utid].tid, ==, 1);
  g_assert_true(!wild.item.lane && wild.ts == 3 && !wild.owner.utid && wild.owner.cpu == TL_NO_CPU);
  g_assert_null(locate(trace, "select id from frame").item.lane);
  g_assert_cmpint(locate(trace, "select 'soon' ts").ts, ==, TL_NO_TIME);
  g_assert_cmpint(locate(trace, "select 9223372036854775807 ts").ts, ==, TL_NO_TIME);
}

static void
test_shown_as_times(void)
{
  g_autoptr(TlTrace) trace = trace_with_everything();
  g_autoptr(TlRowSource) rows = tl_query_rows_new(
      run_on_whole(trace, "select 1500 TS, 1500 total_dur, 1500 counts, 'x' dur"), trace);

  assert_shown(rows, NULL, "1.500 µs|1.50 µs|1500|x");
}

static TlTrace *
make_track(TlTrace *trace, const char *sql, GError **error)
{
  g_autoptr(TlResult) result = run_on_whole(trace, sql);

  g_assert_true(tl_result_can_be_track(result));
  return tl_result_to_track(result, trace, "Mine", NULL, error);
}

static void
test_tracks(void)
{
  g_autoptr(TlTrace) trace = trace_with_everything();
  g_autoptr(TlResult) timeless = run_on_whole(trace, "select dur from slice");
  g_autoptr(GError) error = NULL;
  g_autoptr(TlTrace) counter = make_track(trace, "select ts, dur * 2 value from slice", NULL);
  g_autoptr(TlTrace) slices = make_track(
      trace,
      "select 1 ts, 2 dur, 'a' what, 7 size union all values (4, -1, null, 0.5), (null, 1, 'c', 1)",
      NULL);

  g_assert_false(tl_result_can_be_track(timeless));
  test_assert_rows(counter, "select ts, value from counter", "0|10.0\n10|10.0");
  test_assert_rows(slices, "select ts, dur, name, extract_arg(arg_set_id, 'size') from slice",
                   "1|2|a|7\n4|11|Mine|0.5");
  g_assert_null(make_track(
      trace, "select 'soon' ts, 1 dur union all select 9223372036854775807, -1", &error));
  g_assert_error(error, TL_ERROR, TL_ERROR_QUERY);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/queries/views", test_views);
  g_test_add_func("/queries/session", test_session);
  g_test_add_func("/queries/examples", test_examples);
  g_test_add_func("/queries/locate", test_locate);
  g_test_add_func("/queries/shown-as-times", test_shown_as_times);
  g_test_add_func("/queries/tracks", test_tracks);
  return g_test_run();
}
