/* From what the user points at to the thread and the times to ask about. */
#pragma once

#include "analysis/scope.h"

typedef struct {
  /* 0 if there is nothing to ask. */
  TlUtid utid;
  gint64 from;
  gint64 to;
} TlWaitQuestion;

/* The item's own time; for a run on a CPU, which holds no wait, the wait that led up to it. */
TlWaitQuestion tl_wait_question_of_item(const TlTrace *trace, TlItem item);

/* Returns the TlUtid of at most @limit threads of @scope that have states, busiest first. */
GArray *tl_wait_threads_in(const TlScope *scope, guint limit);

/* Of the @count threads that have had @tid, the one that lived longest in @scope, or else nearest
 * to it. Returns 0 if there is none. */
TlUtid tl_wait_thread_by_tid(const TlScope *scope, gint64 tid, guint *count);

bool tl_trace_has_wakeups(const TlTrace *trace, GCancellable *cancellable);
