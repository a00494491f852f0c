#include "analysis/histogram.h"
#include "analysis/slice-statistics.h"
#include "analysis/thread-statistics.h"
#include "made-up.h"
#include "traces.h"

static int
compare_durations(gconstpointer a, gconstpointer b)
{
  return (int)(*(const gint64 *)a - *(const gint64 *)b);
}

static bool
is_recursive(TlItem slice)
{
  for (TlItem outer = tl_item_parent(slice); outer.lane; outer = tl_item_parent(outer)) {
    if (tl_item_get(outer, TL_COLUMN_LABEL) == tl_item_get(slice, TL_COLUMN_LABEL))
      return true;
  }
  return false;
}

static gint64
naive_percentile(const GArray *sorted, guint percent)
{
  guint count = 1;

  while (count * 100 < sorted->len * percent)
    count++;
  return g_array_index(sorted, gint64, count - 1);
}

static void
check_name(const TlScope *scope, const TlSliceStatistic *row)
{
  g_autoptr(GArray) durations = g_array_new(FALSE, FALSE, sizeof(gint64));
  gint64 total = 0;
  gint64 self = 0;
  gint64 sum = 0;

  for (guint32 id = 0; id < scope->trace->kinds[TL_KIND_SLICE].n_rows; id++) {
    TlItem slice = tl_trace_item(scope->trace, TL_KIND_SLICE, id);
    gint64 dur = naive_slice_time(scope, slice);

    if (dur < 0 || tl_item_get(slice, TL_COLUMN_LABEL) != row->name)
      continue;
    g_array_append_val(durations, dur);
    sum += dur;
    total += is_recursive(slice) ? 0 : dur;
    self += naive_self_time(scope, slice);
  }
  g_array_sort(durations, compare_durations);
  g_assert_cmpuint(row->count, ==, durations->len);
  g_assert_cmpint(row->total, ==, total);
  g_assert_cmpint(row->self, ==, self);
  g_assert_cmpfloat(row->mean, ==, (double)sum / durations->len);
  g_assert_cmpint(row->median, ==, naive_percentile(durations, 50));
  g_assert_cmpint(row->percentile_99, ==, naive_percentile(durations, 99));
  g_assert_cmpint(row->longest, ==, naive_percentile(durations, 100));
  g_assert_cmpint(naive_slice_time(scope, row->longest_item), ==, row->longest);
  g_assert_cmpint(tl_item_get(row->longest_item, TL_COLUMN_LABEL), ==, row->name);
}

static void
check_histogram(const TlScope *scope, const TlSliceStatistic *row)
{
  g_autoptr(TlHistogram) histogram = tl_histogram_new(scope, row->name, NULL);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

  g_assert_cmpuint(histogram->bars[0].count, >, 0);
  g_assert_cmpint(histogram->bars[histogram->n_bars - 1].to, ==, row->longest);
  for (guint i = 0; i < histogram->n_bars; i++) {
    const TlHistogramBar *bar = &histogram->bars[i];

    g_assert_true(i == 0 || bar->from == bar[-1].to + 1);
    for (guint32 index = 0; index < bar->count; index++) {
      TlItem slice = tl_histogram_item(histogram, i, index);
      gint64 dur = naive_slice_time(scope, slice);

      g_assert_cmpint(tl_item_get(slice, TL_COLUMN_LABEL), ==, row->name);
      g_assert_true(dur >= bar->from && dur <= bar->to);
      g_assert_cmpint(dur, <=, naive_slice_time(scope, tl_histogram_item(histogram, i, 0)));
      g_assert_true(g_hash_table_add(seen, GUINT_TO_POINTER(tl_item_id(slice))));
    }
  }
  g_assert_cmpuint(g_hash_table_size(seen), ==, row->count);
}

static void
test_slices(void)
{
  for (guint round = 0; round < MADE_UP_ROUNDS; round++) {
    g_autoptr(TlTrace) trace = made_up_trace();
    g_autoptr(TlScope) scope = made_up_scope(trace);
    g_autoptr(GArray) rows = tl_slice_statistics(scope, NULL);
    gint64 n_left = 0;

    for (guint32 id = 0; id < trace->kinds[TL_KIND_SLICE].n_rows; id++)
      n_left += naive_slice_time(scope, tl_trace_item(trace, TL_KIND_SLICE, id)) >= 0;
    for (guint i = 0; i < rows->len; i++) {
      const TlSliceStatistic *row = &g_array_index(rows, TlSliceStatistic, i);

      g_assert_true(i == 0 || row->self <= row[-1].self);
      check_name(scope, row);
      check_histogram(scope, row);
      n_left -= row->count;
    }
    g_assert_cmpint(n_left, ==, 0);
  }
}

static void
test_slices_as_sql(void)
{
  g_autoptr(TlTrace) trace = made_up_trace();
  g_autoptr(TlScope) scope = tl_scope_new_whole(trace);
  g_autoptr(GArray) rows = tl_slice_statistics(scope, NULL);

  g_assert_cmpuint(rows->len, >, 2);
  for (guint i = 0; i < rows->len; i++) {
    const TlSliceStatistic *row = &g_array_index(rows, TlSliceStatistic, i);
    const char *name = tl_trace_string(trace, row->name);
    /* A slice that never ends lasts as long as its parent. */
    g_autofree char *sql = g_strdup_printf(
        "with recursive ended(id, parent_id, name, ts, stop) as materialized ("
        "  select id, parent_id, name, ts, iif(dur < 0, %" G_GINT64_FORMAT ", ts + dur)"
        "  from slice where depth = 0 union all"
        "  select s.id, s.parent_id, s.name, s.ts, iif(dur < 0, stop, s.ts + dur)"
        "  from ended join slice s on s.parent_id = ended.id) "
        "select count(*), max(stop - ts), sum(stop - ts - "
        "  (select ifnull(sum(stop - ts), 0) from ended where parent_id = e.id)) "
        "from ended e where ifnull(name, '') = '%s'",
        trace->end, name ? name : "");
    g_autofree char *expected = g_strdup_printf("%u|%" G_GINT64_FORMAT "|%" G_GINT64_FORMAT,
                                                row->count, row->longest, row->self);
    test_assert_rows(trace, sql, expected);
  }
}

static void
test_huge_sums(void)
{
  TlBuilder *builder = test_builder_new();

  for (gint64 tid = 1; tid <= 5; tid++)
    made_up_slice(builder, tid, "forever", 0, TL_MAX_TIME - tid);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autoptr(TlScope) scope = tl_scope_new_whole(trace);
  g_autoptr(GArray) rows = tl_slice_statistics(scope, NULL);
  const TlSliceStatistic *row = &g_array_index(rows, TlSliceStatistic, 0);

  g_assert_cmpint(row->total, ==, G_MAXINT64);
  g_assert_cmpint(row->median, ==, TL_MAX_TIME - 3);
  check_histogram(scope, row);
}

static bool
has_state(const TlTrace *trace, const TlLane *lane, gint64 row, const char *state)
{
  return row >= 0 && row < lane->n_rows &&
         g_str_equal(tl_trace_string(trace, tl_lane_get(lane, TL_COLUMN_LABEL, row)), state);
}

static TlThreadStatistic
naive_thread(const TlScope *scope, TlUtid utid)
{
  const TlTrace *trace = scope->trace;
  const TlLane *lane = trace->threads[utid].states;
  TlThreadStatistic sums = {0};

  for (gint64 row = 0; lane && row < lane->n_rows; row++) {
    gint64 dur = naive_clip(scope, (TlItem){lane, row});
    bool running = has_state(trace, lane, row, "Running");
    bool woken = has_state(trace, lane, row, "R");
    gint64 cpu = tl_lane_get(lane, TL_STATE_CPU, MIN(row + !running, lane->n_rows - 1));

    if (dur < 0 || !naive_has_work(scope, utid, cpu))
      continue;
    sums.n_runs += running;
    sums.cpu_time += running ? dur : 0;
    if ((!woken && !has_state(trace, lane, row, "R+")) || tl_lane_get(lane, TL_COLUMN_OPEN, row))
      continue;
    sums.wait_time += dur;
    sums.longest_wait = MAX(sums.longest_wait, dur);
    if (woken && !has_state(trace, lane, row - 1, "Running")) {
      sums.n_wakeups++;
      sums.wakeup_time += dur;
    }
  }
  return sums;
}

static TlThreadStatistic
find_thread(const GArray *rows, TlUtid utid)
{
  for (guint i = 0; i < rows->len; i++) {
    if (g_array_index(rows, TlThreadStatistic, i).utid == utid)
      return g_array_index(rows, TlThreadStatistic, i);
  }
  return (TlThreadStatistic){0};
}

static void
test_threads(void)
{
  for (guint round = 0; round < MADE_UP_ROUNDS; round++) {
    g_autoptr(TlTrace) trace = made_up_trace();
    g_autoptr(TlScope) scope = made_up_scope(trace);
    g_autoptr(GArray) rows = tl_thread_statistics(scope, NULL);

    for (TlUtid utid = 1; utid < trace->thread_limit; utid++) {
      TlThreadStatistic row = find_thread(rows, utid);
      TlThreadStatistic expected = naive_thread(scope, utid);

      g_assert_cmpuint(row.n_runs, ==, expected.n_runs);
      g_assert_cmpint(row.cpu_time, ==, expected.cpu_time);
      g_assert_cmpint(row.wait_time, ==, expected.wait_time);
      g_assert_cmpint(row.longest_wait, ==, expected.longest_wait);
      g_assert_cmpuint(row.n_wakeups, ==, expected.n_wakeups);
      g_assert_cmpint(row.wakeup_time, ==, expected.wakeup_time);
      if (row.longest_wait > 0)
        g_assert_cmpint(naive_clip(scope, row.longest_wait_item), ==, row.longest_wait);
    }
  }
}

static void
test_threads_as_sql(void)
{
  g_autoptr(TlTrace) trace = made_up_trace();
  g_autoptr(TlScope) scope = tl_scope_new_whole(trace);
  g_autoptr(GArray) rows = tl_thread_statistics(scope, NULL);

  g_assert_cmpuint(rows->len, ==, 3);
  for (guint i = 0; i < rows->len; i++) {
    const TlThreadStatistic *row = &g_array_index(rows, TlThreadStatistic, i);
    g_autofree char *sql = g_strdup_printf(
        "select sum(iif(state = 'Running', iif(dur < 0, %" G_GINT64_FORMAT " - ts, dur), 0)), "
        "max(iif(state in ('R', 'R+'), dur, 0)) "
        "from thread_state join thread using (utid) where tid = %" G_GINT64_FORMAT,
        trace->end, trace->threads[row->utid].tid);
    g_autofree char *expected =
        g_strdup_printf("%" G_GINT64_FORMAT "|%" G_GINT64_FORMAT, row->cpu_time, row->longest_wait);

    test_assert_rows(trace, sql, expected);
  }
}

static void
test_ran_instead(void)
{
  TlBuilder *builder = test_builder_new();
  TlUtid waiter = tl_builder_thread(builder, 1);
  TlUtid hog = tl_builder_thread(builder, 2);
  TlUtid other = tl_builder_thread(builder, 3);

  tl_builder_add_state(builder, waiter, 900, 500, tl_builder_text(builder, "R"), TL_NO_CPU, 0);
  tl_builder_add_state(builder, waiter, 1400, 10, tl_builder_text(builder, "Running"), 1, 0);
  tl_builder_add_sched(builder, 0, 0, 2000, other, 0, 0);
  tl_builder_add_sched(builder, 1, 0, 1000, other, 0, 0);
  tl_builder_add_sched(builder, 1, 1000, 300, hog, 0, 0);
  tl_builder_add_sched(builder, 1, 1300, 100, other, 0, 0);
  tl_builder_add_sched(builder, 1, 1400, 10, waiter, 0, 0);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autoptr(TlScope) scope = tl_scope_new_whole(trace);
  g_autoptr(GArray) rows = tl_thread_statistics(scope, NULL);
  g_assert_cmpint(
      tl_item_get(g_array_index(rows, TlThreadStatistic, 0).ran_instead, TL_COLUMN_LABEL), ==, hog);
}

static void
test_cancelled(void)
{
  g_autoptr(TlTrace) trace = made_up_trace();
  g_autoptr(TlScope) scope = tl_scope_new_whole(trace);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();

  g_cancellable_cancel(cancellable);
  g_assert_null(tl_slice_statistics(scope, cancellable));
  g_assert_null(tl_thread_statistics(scope, cancellable));
  g_assert_null(tl_histogram_new(scope, tl_trace_find_string(trace, "a"), cancellable));
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/statistics/slices", test_slices);
  g_test_add_func("/statistics/slices-as-sql", test_slices_as_sql);
  g_test_add_func("/statistics/huge-sums", test_huge_sums);
  g_test_add_func("/statistics/threads", test_threads);
  g_test_add_func("/statistics/threads-as-sql", test_threads_as_sql);
  g_test_add_func("/statistics/ran-instead", test_ran_instead);
  g_test_add_func("/statistics/cancelled", test_cancelled);
  return g_test_run();
}
