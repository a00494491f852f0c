#include "analysis/waits/context.h"

#include "store/links.h"

/* A list for each thread, linked through the ids of the tracks. */
struct TlThreadTracks {
  const TlTrace *trace;
  TlTrackId *first;
  TlTrackId *next;
};

TlThreadTracks *
tl_thread_tracks_new(const TlTrace *trace)
{
  TlThreadTracks tracks = {trace, g_new0(TlTrackId, trace->thread_limit),
                           g_new0(TlTrackId, trace->track_limit)};

  for (TlTrackId id = trace->track_limit; id-- > 1;) {
    tracks.next[id] = tracks.first[trace->tracks[id].owner.utid];
    tracks.first[trace->tracks[id].owner.utid] = id;
  }
  return g_memdup2(&tracks, sizeof tracks);
}

void
tl_thread_tracks_free(TlThreadTracks *tracks)
{
  g_free(tracks->first);
  g_free(tracks->next);
  g_free(tracks);
}

static bool
is_later(TlItem item, TlItem than)
{
  return !than.lane || tl_item_start(item) >= tl_item_start(than);
}

static void
find_slice(TlWhereabouts *where, const TlTrack *track, gint64 ts)
{
  for (guint32 depth = 0; depth < track->n_lanes; depth++) {
    TlItem slice = tl_lane_item_at(&track->lanes[depth], ts);

    if (!slice.lane)
      return;
    if (is_later(slice, where->slice))
      where->slice = slice;
  }
}

/* Takes the lane's last sample from @earliest to @latest. */
static void
find_sample(TlWhereabouts *where, const TlLane *lane, gint64 earliest, gint64 latest)
{
  guint32 after = tl_lane_first_from(lane, latest + 1);
  TlItem sample = {lane, after - 1};

  if (after > 0 && tl_item_start(sample) >= earliest && tl_item_get(sample, TL_CALL_STACK) &&
      is_later(sample, where->sample))
    where->sample = sample;
}

/* The thread stays at one place in its code from @from to @to. */
static TlWhereabouts
find_whereabouts(const TlThreadTracks *tracks, TlUtid utid, gint64 from, gint64 to)
{
  TlItem run = tl_lane_item_at(tracks->trace->threads[utid].states, from - 1);
  gint64 earliest = run.lane ? tl_item_start(run) : from;
  TlWhereabouts where = {utid};

  for (TlTrackId id = tracks->first[utid]; id; id = tracks->next[id]) {
    const TlTrack *track = &tracks->trace->tracks[id];

    if (track->kind == TL_KIND_SLICE && !track->async)
      find_slice(&where, track, from);
    else if (track->kind == TL_KIND_SAMPLE)
      find_sample(&where, track->lanes, earliest, to);
  }
  where.sampled_earlier = where.sample.lane && tl_item_start(where.sample) < from;
  return where;
}

static TlWaitStep
find_sleep(const TlWaits *waits, const TlWaitStep *step)
{
  const TlWaitStep *followed = tl_waits_sleep(waits, step);

  if (step->kind >= TL_WAIT_BLOCKED && (step->kind != TL_WAIT_UNKNOWN || !followed))
    return *step;
  if (followed)
    return *followed;
  if (!step->has_state || step->kind != TL_WAIT_RUNNABLE)
    return (TlWaitStep){0};

  gint64 woken = tl_item_start(tl_wait_step_state(waits->trace, step));
  TlWaitStep before = tl_wait_step_at(waits->trace, step->utid, woken - 1);
  return before.waker != TL_WAKER_NONE ? before : (TlWaitStep){0};
}

TlWaitContext
tl_wait_context(const TlWaits *waits, guint32 index, const TlThreadTracks *tracks)
{
  const TlWaitStep *step = tl_waits_step(waits, index);
  TlWaitContext context = {find_sleep(waits, step)};
  const TlWaitStep *subject = context.sleep.utid ? &context.sleep : step;
  TlItem state = tl_wait_step_state(waits->trace, subject);
  gint64 from = state.lane && context.sleep.utid ? tl_item_start(state) : subject->ts;
  gint64 to = state.lane ? tl_item_end(state) - 1 : from;

  context.sleeper = find_whereabouts(tracks, subject->utid, from, to);
  if (context.sleep.waker == TL_WAKER_THREAD || context.sleep.waker == TL_WAKER_IMPOSSIBLE) {
    TlItem wakeup = tl_wait_step_wakeup(waits->trace, &context.sleep);

    context.waker = find_whereabouts(tracks, tl_item_get(wakeup, TL_STATE_WAKER),
                                     tl_item_start(wakeup), tl_item_start(wakeup));
  }
  return context;
}

TlStackId
tl_whereabouts_stack(const TlWhereabouts *where)
{
  TlStackId of_slice = where->slice.lane ? tl_item_get(where->slice, TL_SLICE_STACK) : 0;

  return where->sample.lane ? tl_item_get(where->sample, TL_CALL_STACK) : of_slice;
}

/* The scheduler's row for the run in @row of a thread's states, if that is one. */
static TlItem
find_run(const TlTrace *trace, const TlLane *states, guint32 row)
{
  TlItem state = {states, row};

  if (row >= states->n_rows || tl_item_get(state, TL_COLUMN_LABEL) != states->running)
    return (TlItem){0};
  return tl_trace_running_at(trace, (gint32)tl_item_get(state, TL_STATE_CPU), tl_item_start(state));
}

gint32
tl_wait_cpu_holders(const TlWaits *waits, guint32 index, TlLabelTimes *holders,
                    GCancellable *cancellable)
{
  const TlTrace *trace = waits->trace;
  const TlWaitStep *step = tl_waits_step(waits, index);
  TlItem wait = tl_wait_step_state(trace, step);
  if (!wait.lane || step->kind != TL_WAIT_RUNNABLE)
    return TL_NO_CPU;

  TlItem run = find_run(trace, wait.lane, wait.row + 1);
  if (!run.lane && wait.row > 0)
    run = find_run(trace, wait.lane, wait.row - 1);
  if (!run.lane)
    return TL_NO_CPU;

  tl_label_times_add(holders, run.lane, step->ts, tl_waits_step_end(waits, index), cancellable);
  return trace->tracks[run.lane->track].owner.cpu;
}
