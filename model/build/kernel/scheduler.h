/* Turns switches and wakeups into the rows of sched and thread_state. */
#pragma once

#include "build/kernel/machine.h"

void tl_scheduler_start(TlMachine *machine);
/* Takes a stream's first switch on a CPU, ahead of time. */
void tl_scheduler_preview(TlMachine *machine, const TlKernelEvent *event);

/* @former is the task that goes out, or NULL if that is unknown. */
void tl_scheduler_switch(TlMachine *machine, TlCpu *cpu, const TlKernelEvent *event,
                         TlTask *former);
/* Either task can be NULL. @interrupt names the one that issued the wakeup, if any did. */
void tl_scheduler_wake(TlMachine *machine, const TlKernelEvent *event, TlTask *task,
                       const TlTask *waker, TlStringId interrupt);
void tl_scheduler_set_state(TlMachine *machine, const TlKernelEvent *event);
/* Reads a TL_WAKEUP_RECORD. */
void tl_scheduler_explain_wakeup(TlMachine *machine, const TlKernelEvent *event);

/* Where the task is running, or TL_NO_CPU. */
gint32 tl_scheduler_cpu_of(TlMachine *machine, const TlTask *task, gint64 ts);

/* Writes the rows that are still open. */
void tl_scheduler_finish(TlMachine *machine);
