#include "analysis/scope.h"

TlScope *
tl_scope_new_whole(TlTrace *trace)
{
  TlScope *scope = g_atomic_rc_box_new0(TlScope);

  *scope = (TlScope){.trace = tl_trace_ref(trace), .from = trace->start, .to = trace->end};
  return scope;
}

static void
choose_nothing(TlScope *scope)
{
  scope->tracks = g_new0(bool, scope->trace->track_limit);
  scope->threads = g_new0(bool, scope->trace->thread_limit);
}

static void
choose_track(TlScope *scope, TlTrackId id)
{
  const TlTrack *track = &scope->trace->tracks[id];

  scope->tracks[id] = true;
  /* Samples whose thread is unknown have tracks too. */
  if (track->owner.utid || track->kind == TL_KIND_SAMPLE || track->kind == TL_KIND_CALL)
    scope->threads[track->owner.utid] = true;
  if (track->kind == TL_KIND_SCHED)
    *tl_map_slot(&scope->cpus, track->owner.cpu) = true;
}

TlScope *
tl_scope_new(TlTrace *trace, gint64 from, gint64 to, const TlTrackId *tracks, gsize n_tracks)
{
  TlScope *scope = tl_scope_new_whole(trace);

  scope->ranged = true;
  scope->from = CLAMP(MIN(from, to), -TL_MAX_TIME, TL_MAX_TIME);
  scope->to = CLAMP(MAX(from, to), -TL_MAX_TIME, TL_MAX_TIME);
  if (!tracks)
    return scope;

  choose_nothing(scope);
  for (gsize i = 0; i < n_tracks; i++)
    choose_track(scope, tracks[i]);
  return scope;
}

TlScope *
tl_scope_new_thread(TlTrace *trace, TlUtid utid)
{
  TlScope *scope = tl_scope_new_whole(trace);

  choose_nothing(scope);
  scope->threads[utid] = true;
  for (TlTrackId id = 1; id < trace->track_limit; id++)
    scope->tracks[id] = trace->tracks[id].owner.utid == utid;
  return scope;
}

TlScope *
tl_scope_ref(TlScope *scope)
{
  return g_atomic_rc_box_acquire(scope);
}

static void
clear_scope(gpointer data)
{
  TlScope *scope = data;

  g_free(scope->tracks);
  g_free(scope->threads);
  tl_map_clear(&scope->cpus);
  tl_trace_unref(scope->trace);
}

void
tl_scope_unref(TlScope *scope)
{
  g_atomic_rc_box_release_full(scope, clear_scope);
}

TlRowRange
tl_scope_rows(const TlScope *scope, const TlLane *lane)
{
  if (!scope->ranged)
    return (TlRowRange){0, lane->n_rows};
  return (TlRowRange){tl_lane_first_reaching(lane, scope->from),
                      tl_lane_first_from(lane, tl_scope_limit(scope))};
}
