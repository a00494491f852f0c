#include "analysis/thread-statistics.h"

#include "base/parallel.h"
#include "store/states.h"
#include "store/zoom.h"

/* What ran during a wait is looked for in this many parts of it, however many rows it spans. */
#define PARTS_OF_A_WAIT 64

typedef struct {
  const TlScope *scope;
  GCancellable *cancellable;
  /* One for each lane of states. */
  TlThreadStatistic *rows;
} Work;

/* The states of a damaged trace can overlap, and so add up to any length. */
static void
add_time(gint64 *sum, gint64 dur)
{
  *sum += MIN(dur, G_MAXINT64 - *sum);
}

static gint64
clipped(const TlScope *scope, TlItem item)
{
  return MAX(tl_scope_clip(scope, tl_item_start(item), tl_item_get(item, TL_COLUMN_DUR)), 0);
}

static void
add_run(const Work *work, TlThreadStatistic *row, TlItem run, gint64 *longest)
{
  if (!tl_scope_has_work(work->scope, row->utid, tl_item_get(run, TL_STATE_CPU)))
    return;

  gint64 dur = clipped(work->scope, run);
  row->n_runs++;
  add_time(&row->cpu_time, dur);
  if (dur > *longest) {
    *longest = dur;
    row->longest_run = run;
  }
}

static gint32
cpu_after(TlItem wait)
{
  TlItem next = {wait.lane, wait.row + 1};

  return tl_state_is_running(next) ? tl_item_get(next, TL_STATE_CPU) : TL_NO_CPU;
}

static void
add_wait(const Work *work, TlThreadStatistic *row, TlItem wait)
{
  if (tl_item_get(wait, TL_COLUMN_OPEN) ||
      !tl_scope_has_work(work->scope, row->utid, cpu_after(wait)))
    return;

  gint64 dur = clipped(work->scope, wait);
  add_time(&row->wait_time, dur);
  if (!row->longest_wait_item.lane || dur > row->longest_wait) {
    row->longest_wait = dur;
    row->longest_wait_item = wait;
  }
  if (tl_wait_follows_wakeup(work->scope->trace, wait)) {
    row->n_wakeups++;
    add_time(&row->wakeup_time, dur);
  }
}

static TlItem
find_ran_instead(const TlTrace *trace, TlItem wait)
{
  gint64 from = tl_item_start(wait);
  gint64 to = tl_item_end(wait);
  const TlLane *lane = tl_trace_running_at(trace, cpu_after(wait), to).lane;
  g_auto(TlBuffer) parts = {0};
  gsize n_parts =
      lane ? tl_zoom_summarise(lane, from, to, (to - from) / PARTS_OF_A_WAIT, &parts) : 0;
  TlItem best = {0};
  gint64 most = 0;

  for (gsize i = 0; i < n_parts; i++) {
    TlItem run = {lane, tl_buffer_items(&parts, TlSummary)[i].row};
    gint64 shared = MIN(tl_item_end(run), to) - MAX(tl_item_start(run), from);

    if (shared > most) {
      most = shared;
      best = run;
    }
  }
  return best;
}

static void
tally_lane(gsize index, gpointer data)
{
  const Work *work = data;
  const TlScope *scope = work->scope;
  const TlLane *lane = &scope->trace->kinds[TL_KIND_STATE].lanes[index];
  TlThreadStatistic row = {.utid = scope->trace->tracks[lane->track].owner.utid};
  TlRowRange rows = tl_scope_rows(scope, lane);
  gint64 longest_run = -1;

  if (row.utid == TL_IDLE_UTID)
    return;
  for (TlItem item = {lane, rows.first}; item.row < rows.end; item.row++) {
    if (item.row % TL_BLOCK_ROWS == 0 && g_cancellable_is_cancelled(work->cancellable))
      return;
    if (tl_state_is_running(item))
      add_run(work, &row, item, &longest_run);
    else if (tl_state_is_runnable(scope->trace, item))
      add_wait(work, &row, item);
  }
  if (row.longest_wait_item.lane)
    row.ran_instead = find_ran_instead(scope->trace, row.longest_wait_item);
  work->rows[index] = row;
}

static int
compare_rows(gconstpointer a, gconstpointer b)
{
  const TlThreadStatistic *first = a;
  const TlThreadStatistic *second = b;

  return (first->cpu_time < second->cpu_time) - (first->cpu_time > second->cpu_time);
}

GArray *
tl_thread_statistics(const TlScope *scope, GCancellable *cancellable)
{
  const TlTrace *trace = scope->trace;
  guint32 n_lanes = trace->kinds[TL_KIND_STATE].n_lanes;
  g_autofree TlThreadStatistic *all = g_new0(TlThreadStatistic, n_lanes);

  tl_parallel_for(n_lanes, tally_lane, &(Work){scope, cancellable, all});
  if (g_cancellable_is_cancelled(cancellable))
    return NULL;

  GArray *rows = g_array_new(FALSE, FALSE, sizeof(TlThreadStatistic));
  for (guint32 i = 0; i < n_lanes; i++) {
    if (all[i].longest_run.lane || all[i].longest_wait_item.lane)
      g_array_append_val(rows, all[i]);
  }
  g_array_sort(rows, compare_rows);
  return rows;
}
