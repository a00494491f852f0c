/* The part of a trace that a question is about: a range of time on some of its tracks. It never
 * changes, so a worker thread can hold it while the user selects another. */
#pragma once

#include "base/map.h"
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
  /* The CPUs whose scheduler tracks are among @tracks. */
  TlMap cpus;
} TlScope;

TlScope *tl_scope_new_whole(TlTrace *trace);
/* With NULL @tracks, it has them all. */
TlScope *tl_scope_new(TlTrace *trace, gint64 from, gint64 to, const TlTrackId *tracks,
                      gsize n_tracks);
/* All that one thread did, whether or not the trace is timed. */
TlScope *tl_scope_new_thread(TlTrace *trace, TlUtid utid);
TlScope *tl_scope_ref(TlScope *scope);
void tl_scope_unref(TlScope *scope);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlScope, tl_scope_unref)

static inline bool
tl_scope_has_track(const TlScope *scope, TlTrackId track)
{
  return !scope->tracks || scope->tracks[track];
}

/* Whether it includes what a thread did on a CPU, by having either of them. */
static inline bool
tl_scope_has_work(const TlScope *scope, TlUtid utid, gint32 cpu)
{
  return !scope->threads || scope->threads[utid] || tl_map_get(&scope->cpus, cpu);
}

/* The first moment that is not included. Ranges that meet share nothing, so a range leaves out its
 * last moment, unless that is the trace's last. */
static inline gint64
tl_scope_limit(const TlScope *scope)
{
  return scope->to + (scope->to >= scope->trace->end);
}

/* How much of something that is included lies within the range. */
static inline gint64
tl_scope_clip(const TlScope *scope, gint64 ts, gint64 dur)
{
  return MIN(ts + dur, scope->to) - MAX(ts, scope->from);
}

typedef struct {
  guint32 first;
  guint32 end;
} TlRowRange;

/* The rows that the range includes, whole or in part, whatever the lane's track. */
TlRowRange tl_scope_rows(const TlScope *scope, const TlLane *lane);
