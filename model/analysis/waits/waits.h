/* What a thread was really waiting for, at each moment of a range.
 *
 * The answer is the thread itself while it runs or could. While it sleeps, it is the answer for the
 * thread that ends that sleep, at the same moment. A finished answer never changes. */
#pragma once

#include "store/trace.h"

typedef enum __attribute__((packed)) {
  TL_WAIT_RUNNING,
  TL_WAIT_RUNNABLE,
  /* On its CPU, which is serving an interrupt. */
  TL_WAIT_INTERRUPTED,
  /* In the rest, the thread needs a waker. */
  TL_WAIT_BLOCKED,
  TL_WAIT_ASLEEP,
  TL_WAIT_ENDED,
  TL_WAIT_UNKNOWN,
} TlWaitKind;

/* What ends a stretch. */
typedef enum __attribute__((packed)) {
  /* It is no sleep, or the trace has no wakeup for it. */
  TL_WAKER_NONE,
  TL_WAKER_THREAD,
  TL_WAKER_INTERRUPT,
  TL_WAKER_IDLE,
  /* A thread that the trace has asleep at the time, so events were lost. */
  TL_WAKER_IMPOSSIBLE,
} TlWakerKind;

/* A stretch of one thread's time, within one state. */
typedef struct {
  gint64 ts;
  TlUtid utid;
  /* The first row of the thread's states that starts after @ts, or the number of rows. */
  guint32 next_row;
  /* The sleep that this thread goes on to end, for tl_waits_sleep(); 0 for the thread that was
   * asked about. */
  guint32 sleep;
  /* The interrupt's name, if the trace has one. */
  TlStringId interrupt;
  TlWaitKind kind;
  TlWakerKind waker;
  bool has_state;
} TlWaitStep;

typedef struct {
  TlTrace *trace;
  TlUtid utid;
  gint64 from;
  gint64 to;
  /* TlWaitStep items: those that tile the range, and the sleeps that were followed to them. */
  TlBuffer steps;
  TlBuffer sleeps;
  /* Whether the tracer lost events in the time that the answer rests on. */
  bool has_losses;
} TlWaits;

/* Returns NULL if it was cancelled. */
TlWaits *tl_waits_new(TlTrace *trace, TlUtid utid, gint64 from, gint64 to,
                      GCancellable *cancellable);
TlWaits *tl_waits_ref(TlWaits *waits);
void tl_waits_unref(TlWaits *waits);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlWaits, tl_waits_unref)

static inline guint32
tl_waits_count(const TlWaits *waits)
{
  return tl_buffer_count(&waits->steps, TlWaitStep);
}

static inline const TlWaitStep *
tl_waits_step(const TlWaits *waits, guint32 index)
{
  return &tl_buffer_items(&waits->steps, TlWaitStep)[index];
}

static inline gint64
tl_waits_step_end(const TlWaits *waits, guint32 index)
{
  return index + 1 < tl_waits_count(waits) ? tl_waits_step(waits, index + 1)->ts : waits->to;
}

/* The sleep that the thread of @step goes on to end, or NULL. */
static inline const TlWaitStep *
tl_waits_sleep(const TlWaits *waits, const TlWaitStep *step)
{
  return step->sleep ? &tl_buffer_items(&waits->sleeps, TlWaitStep)[step->sleep - 1] : NULL;
}

/* The last step that starts at or before @ts, or else the first. */
guint32 tl_waits_index_at(const TlWaits *waits, gint64 ts);

/* The row of thread states that @step is part of, or no item. */
static inline TlItem
tl_wait_step_state(const TlTrace *trace, const TlWaitStep *step)
{
  return step->has_state ? (TlItem){trace->threads[step->utid].states, step->next_row - 1}
                         : (TlItem){0};
}

/* What @utid is doing at @ts, and what ends that. */
TlWaitStep tl_wait_step_at(const TlTrace *trace, TlUtid utid, gint64 ts);
/* The row that names the waker of @sleep, which must have one. */
TlItem tl_wait_step_wakeup(const TlTrace *trace, const TlWaitStep *sleep);
