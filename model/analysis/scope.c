#include "analysis/scope.h"

TlScope *
tl_scope_new_whole(TlTrace *trace)
{
  TlScope *scope = g_atomic_rc_box_new0(TlScope);

  *scope = (TlScope){.trace = tl_trace_ref(trace), .from = trace->start, .to = trace->end};
  return scope;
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

  scope->tracks = g_new0(bool, trace->track_limit);
  scope->threads = g_new0(bool, trace->thread_limit);
  for (gsize i = 0; i < n_tracks; i++) {
    TlUtid utid = trace->tracks[tracks[i]].owner.utid;

    scope->tracks[tracks[i]] = true;
    scope->threads[utid] = utid != 0;
  }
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
  tl_trace_unref(scope->trace);
}

void
tl_scope_unref(TlScope *scope)
{
  g_atomic_rc_box_release_full(scope, clear_scope);
}
