/* How long each thread ran, and waited to run. Every duration is clipped to the scope's range.
 *
 * A CPU's track stands for what ran on it, and for the waits that ended there. A wait that never
 * ends is left out, since the thread may have run where nothing was traced. */
#pragma once

#include "analysis/scope.h"

#include <gio/gio.h>

typedef struct {
  TlUtid utid;
  guint32 n_runs;
  gint64 cpu_time;
  TlItem longest_run;

  /* For a CPU, after a wakeup or after being preempted. */
  gint64 wait_time;
  gint64 longest_wait;
  TlItem longest_wait_item;
  /* The scheduler row that took most of that wait, on the CPU that the thread then got. */
  TlItem ran_instead;

  /* Only the waits after a wakeup. */
  guint32 n_wakeups;
  gint64 wakeup_time;
} TlThreadStatistic;

/* Returns a TlThreadStatistic for each thread that ran or waited, with the most CPU time first, or
 * NULL if it was cancelled. */
GArray *tl_thread_statistics(const TlScope *scope, GCancellable *cancellable);
