/* The part of a trace that a question is about: a range of time on some of its tracks. It never
 * changes, so a worker thread can hold it while the user selects another. */
#pragma once

#include "store/trace.h"

typedef struct {
  TlTrace *trace;
  /* Unless it is ranged, these are the trace's own, and rows with no time are included. */
  bool ranged;
  gint64 from;
  gint64 to;
  /* By id, or both NULL for all. A thread is included with any track of its own. */
  bool *tracks;
  bool *threads;
} TlScope;

TlScope *tl_scope_new_whole(TlTrace *trace);
/* With NULL @tracks, it has them all. */
TlScope *tl_scope_new(TlTrace *trace, gint64 from, gint64 to, const TlTrackId *tracks,
                      gsize n_tracks);
TlScope *tl_scope_ref(TlScope *scope);
void tl_scope_unref(TlScope *scope);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlScope, tl_scope_unref)

static inline bool
tl_scope_has_track(const TlScope *scope, TlTrackId track)
{
  return !scope->tracks || scope->tracks[track];
}
