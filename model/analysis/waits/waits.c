/* One sweep through time, with a stack of the sleeps that are being followed. A sleep is pushed
 * once and popped when it ends, so the work is in proportion to the answer. */
#include "analysis/waits/waits.h"

#include "store/links.h"

#define TURNS_BETWEEN_CHECKS 4096
/* Where events were lost, a waker's sleep can outlast the wakeup that it issued. Such a sleep can
 * be reached again and again, so only this many are followed at once. */
#define MAX_OVERLONG_SLEEPS 32

typedef struct {
  const TlTrace *trace;
  TlStringId interrupted;
} Reader;

/* A thread whose states are being read. */
typedef struct {
  TlUtid utid;
  guint32 sleep;
  /* The earliest end of the sleeps that led here. */
  gint64 until;
  guint n_overlong;
} Link;

typedef struct {
  guint32 next_row;
  bool on_chain;
} Visit;

typedef struct {
  Reader reader;
  TlWaits *waits;
  /* Link items, and a Visit for each thread. */
  TlBuffer chain;
  Visit *visits;
  gint64 last_wakeup;
} Sweep;

/* Reading one thread */

static Reader
make_reader(const TlTrace *trace)
{
  return (Reader){trace, tl_trace_find_string(trace, "Interrupted")};
}

static TlWaitKind
kind_of(const Reader *reader, TlItem state)
{
  TlStringId label = tl_item_get(state, TL_COLUMN_LABEL);

  if (!label)
    return TL_WAIT_UNKNOWN;
  if (label == state.lane->running)
    return TL_WAIT_RUNNING;
  if (tl_item_get(state, TL_STATE_WAKEUP) == TL_WOKEN_EARLY)
    return TL_WAIT_RUNNABLE;
  if (label == reader->interrupted)
    return TL_WAIT_INTERRUPTED;

  switch (tl_trace_string(reader->trace, label)[0]) {
  case 'R':
    return TL_WAIT_RUNNABLE;
  case 'D':
    return TL_WAIT_BLOCKED;
  case 'X':
  case 'x':
  case 'Z':
    return TL_WAIT_ENDED;
  default:
    return TL_WAIT_ASLEEP;
  }
}

/* The first row that starts after @ts. It is @row or later, and most often close to it. */
static guint32
skip_to(const TlLane *lane, guint32 row, gint64 ts)
{
  guint64 stride = 1;
  guint64 probe = row;

  for (; probe < lane->n_rows && tl_lane_get(lane, TL_COLUMN_TS, probe) <= ts; stride *= 2) {
    row = probe + 1;
    probe += stride;
  }
  probe = MIN(probe, lane->n_rows);
  return row == probe ? row : tl_table_lower_bound(&lane->table, TL_COLUMN_TS, row, probe, ts + 1);
}

/* Instruments has a state for a thread that is interrupted, and no names for the interrupts. */
static bool
was_interrupted(const Reader *reader, TlUtid utid, gint64 ts)
{
  if (!reader->interrupted)
    return false;

  TlItem state = tl_lane_item_at(reader->trace->threads[utid].states, ts);
  return state.lane && tl_item_get(state, TL_COLUMN_LABEL) == reader->interrupted;
}

/* Completes @sleep from the row that follows it, and returns the thread to ask next, or 0. */
static TlUtid
read_wakeup(const Reader *reader, TlWaitStep *sleep, TlItem wakeup)
{
  TlUtid waker = tl_item_get(wakeup, TL_STATE_WAKER);

  sleep->interrupt = MAX(tl_item_get(wakeup, TL_STATE_WAKEUP), 0);
  if (sleep->interrupt || was_interrupted(reader, waker, tl_item_start(wakeup)))
    sleep->waker = TL_WAKER_INTERRUPT;
  else if (waker)
    sleep->waker = waker == TL_IDLE_UTID ? TL_WAKER_IDLE : TL_WAKER_THREAD;

  /* Only a sleeping thread is woken. */
  if (sleep->waker != TL_WAKER_NONE && sleep->kind == TL_WAIT_UNKNOWN)
    sleep->kind = TL_WAIT_ASLEEP;
  return sleep->waker == TL_WAKER_THREAD ? waker : 0;
}

/* Completes @step from its time, its thread and a row at or before its next. Sets @end to when
 * that state ends, and returns the thread to ask next, or 0. */
static TlUtid
read_step(const Reader *reader, TlWaitStep *step, gint64 *end)
{
  const TlLane *lane = reader->trace->threads[step->utid].states;

  step->kind = TL_WAIT_UNKNOWN;
  *end = G_MAXINT64;
  if (!lane)
    return 0;

  step->next_row = skip_to(lane, step->next_row, step->ts);
  TlItem next = {lane, step->next_row};
  TlItem state = {lane, next.row - 1};
  gint64 next_start = next.row < lane->n_rows ? tl_item_start(next) : G_MAXINT64;
  gint64 state_end = next.row > 0 ? tl_item_end(state) : step->ts;

  step->has_state = state_end > step->ts;
  *end = step->has_state ? MIN(state_end, next_start) : next_start;
  if (step->has_state)
    step->kind = kind_of(reader, state);
  if (step->kind < TL_WAIT_BLOCKED || next.row == lane->n_rows || *end < next_start)
    return 0;
  return read_wakeup(reader, step, next);
}

TlWaitStep
tl_wait_step_at(const TlTrace *trace, TlUtid utid, gint64 ts)
{
  Reader reader = make_reader(trace);
  TlWaitStep step = {ts, utid};
  gint64 end;

  read_step(&reader, &step, &end);
  return step;
}

TlItem
tl_wait_step_wakeup(const TlTrace *trace, const TlWaitStep *sleep)
{
  return (TlItem){trace->threads[sleep->utid].states, sleep->next_row};
}

/* Following the chain */

static void
push_link(Sweep *sweep, Link link)
{
  *tl_buffer_push(&sweep->chain, Link) = link;
  sweep->visits[link.utid].on_chain = true;
}

/* Drops the wakers whose sleeps have ended by @ts, and returns the last that is left. */
static Link
link_at(Sweep *sweep, gint64 ts)
{
  const Link *link =
      tl_buffer_items(&sweep->chain, Link) + tl_buffer_count(&sweep->chain, Link) - 1;

  for (; link->until <= ts; link--) {
    sweep->visits[link->utid].on_chain = false;
    sweep->chain.size -= sizeof *link;
  }
  return *link;
}

/* Follows one sleep or adds one step, and returns the time that has been reached. */
static gint64
take_turn(Sweep *sweep, gint64 ts)
{
  TlWaits *waits = sweep->waits;
  Link link = link_at(sweep, ts);
  TlWaitStep step = {ts, link.utid, sweep->visits[link.utid].next_row, link.sleep};
  gint64 end;
  TlUtid waker = read_step(&sweep->reader, &step, &end);
  guint n_overlong = link.n_overlong + (end > link.until);

  sweep->visits[link.utid].next_row = step.next_row;
  if (step.waker != TL_WAKER_NONE)
    sweep->last_wakeup = MAX(sweep->last_wakeup, end);
  end = MIN(end, link.until);

  if (waker && !sweep->visits[waker].on_chain && n_overlong <= MAX_OVERLONG_SLEEPS) {
    *tl_buffer_push(&waits->sleeps, TlWaitStep) = step;
    push_link(sweep, (Link){waker, tl_buffer_count(&waits->sleeps, TlWaitStep), end, n_overlong});
    return ts;
  }
  if (waker)
    step.waker = TL_WAKER_IMPOSSIBLE;
  *tl_buffer_push(&waits->steps, TlWaitStep) = step;
  return end;
}

static bool
has_losses(const TlTrace *trace, gint64 from, gint64 to)
{
  for (guint32 i = 0; i < trace->n_losses && trace->losses[i].ts <= to; i++) {
    if (trace->losses[i].ts >= from)
      return true;
  }
  return false;
}

TlWaits *
tl_waits_new(TlTrace *trace, TlUtid utid, gint64 from, gint64 to, GCancellable *cancellable)
{
  g_autoptr(TlWaits) waits = g_atomic_rc_box_new0(TlWaits);
  g_autofree Visit *visits = g_new0(Visit, trace->thread_limit);
  Sweep sweep = {make_reader(trace), waits, .visits = visits, .last_wakeup = to};
  gint64 ts = from;

  *waits = (TlWaits){tl_trace_ref(trace), utid, from, to};
  push_link(&sweep, (Link){utid, .until = G_MAXINT64});
  for (guint turn = 0; ts < to; turn++) {
    if (turn % TURNS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled(cancellable))
      break;
    ts = take_turn(&sweep, ts);
  }
  tl_buffer_clear(&sweep.chain);
  waits->has_losses = has_losses(trace, from, sweep.last_wakeup);
  return ts < to ? NULL : g_steal_pointer(&waits);
}

TlWaits *
tl_waits_ref(TlWaits *waits)
{
  return g_atomic_rc_box_acquire(waits);
}

static void
clear_waits(gpointer data)
{
  TlWaits *waits = data;

  tl_buffer_clear(&waits->steps);
  tl_buffer_clear(&waits->sleeps);
  tl_trace_unref(waits->trace);
}

void
tl_waits_unref(TlWaits *waits)
{
  g_atomic_rc_box_release_full(waits, clear_waits);
}

guint32
tl_waits_index_at(const TlWaits *waits, gint64 ts)
{
  guint32 first = 0;

  for (guint32 end = tl_waits_count(waits); end - first > 1;) {
    guint32 middle = first + (end - first) / 2;

    if (tl_waits_step(waits, middle)->ts <= ts)
      first = middle;
    else
      end = middle;
  }
  return first;
}
