/* What lies behind one step: where the sleeper and its waker were, and what held the CPU. */
#pragma once

#include "analysis/inspect/label-times.h"
#include "analysis/waits/waits.h"

/* Finds a thread's tracks quickly. It must not outlive its trace. */
typedef struct TlThreadTracks TlThreadTracks;

TlThreadTracks *tl_thread_tracks_new(const TlTrace *trace);
void tl_thread_tracks_free(TlThreadTracks *tracks);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlThreadTracks, tl_thread_tracks_free)

/* Where in its code a thread was. */
typedef struct {
  /* 0 for no thread. */
  TlUtid utid;
  /* The sample that has its backtrace, and its innermost open slice. Either can be no item. */
  TlItem sample;
  TlItem slice;
  /* The sample is only the last of the run that led there. */
  bool sampled_earlier;
} TlWhereabouts;

typedef struct {
  /* The sleep that the step is, helps to end, or has just woken from. Its utid is 0 if there is
   * none, and @sleeper is then the step's own thread. */
  TlWaitStep sleep;
  /* As it fell asleep, and as it issued the wakeup. */
  TlWhereabouts sleeper;
  TlWhereabouts waker;
} TlWaitContext;

TlWaitContext tl_wait_context(const TlWaits *waits, guint32 index, const TlThreadTracks *tracks);

/* The backtrace of the sample, or else of the slice, or 0. */
TlStackId tl_whereabouts_stack(const TlWhereabouts *where);

/* For a wait for a CPU, adds the threads that ran meanwhile on the one that it got in the end, or
 * else lost. Returns that CPU, or TL_NO_CPU. */
gint32 tl_wait_cpu_holders(const TlWaits *waits, guint32 index, TlLabelTimes *holders,
                           GCancellable *cancellable);
