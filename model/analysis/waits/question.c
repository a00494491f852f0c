#include "analysis/waits/question.h"

#include "analysis/waits/waits.h"
#include "store/links.h"

static bool
is_running(TlItem state)
{
  return state.lane && tl_item_get(state, TL_COLUMN_LABEL) == state.lane->running;
}

TlWaitQuestion
tl_wait_question_of_item(const TlTrace *trace, TlItem item)
{
  TlKind kind = item.lane->kind;
  TlWaitQuestion question = {kind == TL_KIND_SCHED ? tl_item_get(item, TL_COLUMN_LABEL)
                                                   : trace->tracks[item.lane->track].owner.utid,
                             tl_item_start(item), tl_item_end(item)};
  TlItem run = kind == TL_KIND_SCHED
                   ? tl_lane_item_at(trace->threads[question.utid].states, question.from)
                   : item;

  if ((kind == TL_KIND_SCHED || kind == TL_KIND_STATE) && is_running(run)) {
    TlItem wait = run;

    while (wait.row > 0 && !is_running((TlItem){wait.lane, wait.row - 1}))
      wait.row--;
    if (tl_item_start(wait) < question.from)
      question = (TlWaitQuestion){question.utid, tl_item_start(wait), question.from};
  }
  return question.from < question.to && question.utid != TL_IDLE_UTID ? question
                                                                      : (TlWaitQuestion){0};
}

typedef struct {
  TlUtid utid;
  guint32 n_rows;
} Candidate;

static int
compare_candidates(gconstpointer a, gconstpointer b)
{
  const Candidate *first = a;
  const Candidate *second = b;

  return (first->n_rows < second->n_rows) - (first->n_rows > second->n_rows);
}

GArray *
tl_wait_threads_in(const TlScope *scope, guint limit)
{
  const TlTrace *trace = scope->trace;
  g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
  GArray *threads = g_array_new(FALSE, FALSE, sizeof(TlUtid));

  /* A range over CPUs alone names no thread, so it offers them all. */
  for (int pass = 0; pass < 2 && candidates->len == 0; pass++) {
    for (TlUtid utid = 1; utid < trace->thread_limit; utid++) {
      const TlLane *lane = trace->threads[utid].states;

      if (lane && (!scope->threads || (pass == 0 ? scope->threads[utid] : scope->cpus.count > 0))) {
        TlRowRange rows = tl_scope_rows(scope, lane);
        Candidate candidate = {utid, rows.end - MIN(rows.first, rows.end)};

        g_array_append_val(candidates, candidate);
      }
    }
  }
  g_array_sort(candidates, compare_candidates);
  for (guint i = 0; i < MIN(candidates->len, limit); i++)
    g_array_append_val(threads, g_array_index(candidates, Candidate, i).utid);
  return threads;
}

/* It is negative for a thread that lived at another time. */
static gint64
life_within(const TlScope *scope, TlUtid utid)
{
  const TlLane *lane = scope->trace->threads[utid].states;
  if (!lane)
    return G_MININT64;

  TlItem last = {lane, lane->n_rows - 1};
  bool ended = tl_wait_step_at(scope->trace, utid, tl_item_start(last)).kind == TL_WAIT_ENDED;
  return MIN(ended ? tl_item_start(last) : tl_item_end(last), scope->to) -
         MAX(tl_item_start((TlItem){lane, 0}), scope->from);
}

TlUtid
tl_wait_thread_by_tid(const TlScope *scope, gint64 tid, guint *count)
{
  const TlTrace *trace = scope->trace;
  TlUtid best = 0;

  *count = 0;
  for (TlUtid utid = TL_IDLE_UTID + !trace->has_idle_thread; utid < trace->thread_limit; utid++) {
    if (trace->threads[utid].tid != tid)
      continue;
    ++*count;
    if (!best || life_within(scope, utid) > life_within(scope, best))
      best = utid;
  }
  return best;
}

bool
tl_trace_has_wakeups(const TlTrace *trace, GCancellable *cancellable)
{
  const TlLanes *states = &trace->kinds[TL_KIND_STATE];

  for (guint32 i = 0; i < states->n_lanes && !g_cancellable_is_cancelled(cancellable); i++) {
    for (TlItem state = {&states->lanes[i]}; state.row < state.lane->n_rows; state.row++) {
      if (tl_item_get(state, TL_STATE_WAKER) || tl_item_get(state, TL_STATE_WAKEUP))
        return true;
    }
  }
  return false;
}
