/* Threads and processes: which one a number or an event stands for, and their names. */
#pragma once

#include "build/kernel/machine.h"

static inline TlTask *
tl_tasks_get(const TlMachine *machine, guint32 number)
{
  return number ? tl_buffer_items(&machine->tasks, TlTask *)[number - 1] : NULL;
}

/* Those of these threads that share a tid take it in turn, each once the one before is freed. */
void tl_tasks_line_up(TlMachine *machine, TlUtid first, TlUtid limit);
/* For a tid that no task has. */
TlTask *tl_tasks_discover(TlMachine *machine, gint64 tid);

/* The task that has @tid now, made if there is none. A negative tid gives NULL. */
static inline TlTask *
tl_tasks_find(TlMachine *machine, gint64 tid)
{
  if (tid < 0)
    return NULL;

  TlTask *task = tl_tasks_get(machine, tl_map_get(&machine->ids.tids, tid));
  return G_LIKELY(task) ? task : tl_tasks_discover(machine, tid);
}

/* Starts to fetch the task that @event is about. Among thousands, it is seldom at hand. */
static inline void
tl_tasks_prefetch(const TlKernelEvent *event)
{
  const TlMachine *machine = event->type->stream->machine;
  guint32 number = tl_map_get(&machine->ids.tids, tl_event_integer(event, TL_FIELD_TID));
  const TlTask *task = tl_tasks_get(machine, number);

  if (task) {
    __builtin_prefetch(task, 1);
    __builtin_prefetch(&task->states, 1);
  }
}

static inline bool
tl_task_is_idle(const TlTask *task)
{
  return task->utid == TL_IDLE_UTID;
}

/* Either can be NULL. */
static inline void
tl_task_rename(TlTask *task, const char *name)
{
  if (task && name)
    task->name = name;
}

/* The process that has @pid now, made if there is none. */
TlUpid tl_tasks_process(TlMachine *machine, gint64 pid);
/* Puts the task, which can be NULL, in the process @pid unless it has one. */
void tl_tasks_adopt(TlMachine *machine, TlTask *task, gint64 pid);

/* The task that was running when @event happened on @cpu, or NULL. */
TlTask *tl_tasks_running(TlMachine *machine, const TlCpu *cpu, const TlKernelEvent *event);

/* Returns the child, or NULL. */
TlTask *tl_tasks_fork(TlMachine *machine, const TlKernelEvent *event, TlTask *running);
void tl_tasks_exec(const TlKernelEvent *event, TlTask *running);
void tl_tasks_free(TlMachine *machine, const TlKernelEvent *event);
/* Notes a listed task's number in its pid namespace, ahead of time. */
void tl_tasks_preview(TlMachine *machine, const TlKernelEvent *event);

/* Takes the names that the stream has outside its records. */
void tl_tasks_guess_names(TlMachine *machine, const TlRecordStream *stream);
void tl_tasks_finish(TlMachine *machine);
