#include "build/kernel/scheduler.h"

#include "build/kernel/calls.h"
#include "build/kernel/tasks.h"

#include <glib/gi18n-lib.h>

/* LTTng subtracts the kernel's MAX_RT_PRIO from every priority. */
#define LTTNG_PRIORITY_OFFSET 100

void
tl_scheduler_start(TlMachine *machine)
{
  machine->running = (TlTaskState){tl_builder_text(machine->builder, "Running"), .awake = true};
  machine->runnable = (TlTaskState){tl_builder_text(machine->builder, "R"), .awake = true};
}

void
tl_scheduler_preview(TlMachine *machine, const TlKernelEvent *event)
{
  const TlRecordStream *stream = event->type->stream;
  TlCpu *cpu = tl_machine_cpu(machine, event->cpu);

  if (event->cpu == TL_NO_CPU || event->ts >= cpu->first_switch_ts)
    return;
  cpu->first_switch_ts = event->ts;
  cpu->first_tid = tl_event_integer(event, TL_FIELD_FORMER_TID);
  cpu->first_tid_since = stream->tracer.overwritten ? stream->first_ts : G_MININT64;
  *tl_map_slot(&machine->first_cpus, cpu->first_tid) = (guint32)cpu->number + 1;
}

static void
write_state(TlMachine *machine, TlTask *task, gint64 dur)
{
  if (G_UNLIKELY(!task->states))
    task->states = tl_builder_state_track(machine->builder, task->utid);
  tl_builder_defer_state(machine->builder, machine->deferred_states, task->states,
                         task->state_since, dur, task->state.name, task->cpu, task->waker,
                         task->wakeup);
}

static inline void
enter_state(TlMachine *machine, TlTask *task, gint64 ts, TlTaskState state, gint32 cpu,
            TlUtid waker)
{
  if (tl_task_is_idle(task))
    return;
  if (task->state.name)
    write_state(machine, task, ts - task->state_since);
  task->state = state;
  task->state_since = ts;
  task->cpu = cpu;
  task->waker = waker;
  task->wakeup = 0;
}

static gint32
read_priority(const TlKernelEvent *event)
{
  gint64 priority = tl_event_integer(event, TL_FIELD_NUMBER);

  if (priority <= TL_NO_PRIORITY || priority > G_MAXINT16 - LTTNG_PRIORITY_OFFSET)
    return TL_NO_PRIORITY;
  if (tl_event_tracer(event)->kind == TL_TRACER_LTTNG_KERNEL)
    return priority + LTTNG_PRIORITY_OFFSET;
  return priority;
}

static void
write_sched(TlMachine *machine, const TlCpu *cpu, gint64 dur, TlStringId end_state)
{
  tl_builder_add_sched(machine->builder, cpu->number, cpu->task_since, dur, cpu->task->utid,
                       end_state, cpu->priority);
}

void
tl_scheduler_switch(TlMachine *machine, TlCpu *cpu, const TlKernelEvent *event, TlTask *former)
{
  TlTask *next = tl_tasks_find(machine, tl_event_integer(event, TL_FIELD_TID));
  TlTaskState state = tl_task_state_read(&machine->states, machine->builder, event);

  if (!next || cpu->number == TL_NO_CPU) {
    machine->n_unusable_switches++;
    return;
  }

  /* If another task goes out than came in, the switches between them were lost. */
  if (cpu->task)
    write_sched(machine, cpu, event->ts - cpu->task_since,
                former && former->tid == cpu->task->tid ? state.name : 0);
  cpu->task = next;
  cpu->task_since = event->ts;
  cpu->priority = read_priority(event);

  if (former) {
    tl_task_rename(former, tl_event_text(event, TL_FIELD_FORMER_NAME));
    enter_state(machine, former, event->ts, state, TL_NO_CPU, 0);
    if (state.dead)
      tl_calls_end_thread(machine, &former->calls, event->ts);
  }
  tl_task_rename(next, tl_event_text(event, TL_FIELD_NAME));
  if (next->woken_early && !next->state.awake)
    next->wakeup = TL_WOKEN_EARLY;
  next->woken_early = false;
  enter_state(machine, next, event->ts, machine->running, cpu->number, 0);
}

void
tl_scheduler_wake(TlMachine *machine, const TlKernelEvent *event, TlTask *task, const TlTask *waker,
                  TlStringId interrupt)
{
  if (!task)
    return;
  if (task->state.awake) {
    task->woken_early = event->type->meaning == TL_MEANS_WAKING;
  } else {
    enter_state(machine, task, event->ts, machine->runnable, TL_NO_CPU, waker ? waker->utid : 0);
    task->wakeup = (gint32)interrupt;
  }
}

void
tl_scheduler_set_state(TlMachine *machine, const TlKernelEvent *event)
{
  TlTask *task = tl_tasks_find(machine, tl_event_integer(event, TL_FIELD_TID));
  const TlTask *waker = tl_tasks_find(machine, tl_event_integer(event, TL_FIELD_FORMER_TID));
  const char *name = tl_event_text(event, TL_FIELD_STATE);
  guint64 cpu = tl_event_integer(event, TL_FIELD_NUMBER);
  TlTaskState state = {tl_builder_text(machine->builder, name), .awake = name && name[0] == 'R'};

  if (task)
    enter_state(machine, task, event->ts, state, cpu <= G_MAXINT32 ? (gint32)cpu : TL_NO_CPU,
                waker ? waker->utid : 0);
}

void
tl_scheduler_explain_wakeup(TlMachine *machine, const TlKernelEvent *event)
{
  TlTask *task = tl_tasks_find(machine, tl_event_integer(event, TL_FIELD_TID));
  const char *interrupt = tl_event_text(event, TL_FIELD_NAME);

  if (task && interrupt)
    task->wakeup = (gint32)tl_builder_text(machine->builder, interrupt);
  else if (task && !task->state.awake)
    task->wakeup = TL_WOKEN_EARLY;
}

gint32
tl_scheduler_cpu_of(TlMachine *machine, const TlTask *task, gint64 ts)
{
  guint32 first = tl_map_get(&machine->first_cpus, task->tid);

  if (task->cpu != TL_NO_CPU || !first)
    return task->cpu;

  const TlCpu *cpu = tl_machine_cpu(machine, first - 1);
  bool runs = !cpu->task && cpu->first_tid == task->tid && ts >= cpu->first_tid_since;
  return runs ? cpu->number : TL_NO_CPU;
}

void
tl_scheduler_finish(TlMachine *machine)
{
  for (gsize i = 0; i < tl_registry_count(&machine->cpus); i++) {
    const TlCpu *cpu = tl_registry_at(&machine->cpus, i);

    if (cpu->task)
      write_sched(machine, cpu, TL_OPEN, 0);
  }
  for (guint32 number = 1; number <= tl_buffer_count(&machine->tasks, TlTask *); number++) {
    TlTask *task = tl_tasks_get(machine, number);

    if (task->state.name)
      write_state(machine, task, TL_OPEN);
  }
  tl_builder_problem(machine->builder, "unusable_switches", machine->n_unusable_switches,
                     _("Context switches that name no CPU or no next task are missing from the "
                       "scheduling."));
}
