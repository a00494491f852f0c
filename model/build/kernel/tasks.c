#include "build/kernel/tasks.h"

#define CLONE_THREAD_FLAG 0x10000

static TlTask *
add_task(TlMachine *machine, TlUtid utid, gint64 tid)
{
  TlTask *task = tl_arena_alloc(machine->arena, sizeof *task);

  *tl_buffer_push(&machine->tasks, TlTask *) = task;
  *task = (TlTask){.utid = utid,
                   .number = tl_buffer_count(&machine->tasks, TlTask *),
                   .tid = tid,
                   .cpu = TL_NO_CPU,
                   .pid = TL_NO_ID,
                   .vtid = tid,
                   .calls.owner = TL_OWNER_THREAD(utid)};
  return task;
}

/* Unless @shared, the builder goes on giving @tid to whichever thread had it. */
static TlTask *
new_task(TlMachine *machine, gint64 tid, bool shared)
{
  TlUtid utid = tl_builder_new_thread(machine->builder, 0, shared ? tid : TL_NO_ID);

  tl_builder_get_thread(machine->builder, utid)->tid = tid;
  return add_task(machine, utid, tid);
}

static TlUpid
new_process(TlMachine *machine, TlIdSpace *ids, gint64 pid)
{
  TlUpid upid = tl_builder_new_process(machine->builder, ids->is_shared ? pid : TL_NO_ID);

  tl_builder_get_process(machine->builder, upid)->pid = pid;
  *tl_map_slot(&ids->pids, pid) = upid;
  return upid;
}

static TlUpid
find_process(TlMachine *machine, TlIdSpace *ids, gint64 pid)
{
  TlUpid *upid = tl_map_slot(&ids->pids, pid);

  if (!*upid && ids->is_shared && !tl_map_get(&ids->retired_pids, pid))
    *upid = tl_builder_process(machine->builder, pid);
  return *upid ? *upid : new_process(machine, ids, pid);
}

TlUpid
tl_tasks_process(TlMachine *machine, gint64 pid)
{
  return find_process(machine, &machine->ids, pid);
}

static TlUpid
process_of(TlMachine *machine, const TlTask *task)
{
  return tl_builder_get_thread(machine->builder, task->utid)->upid;
}

static void
join(TlMachine *machine, TlTask *task, TlUpid upid)
{
  tl_builder_set_thread_process(machine->builder, task->utid, upid);
  task->pid = tl_builder_get_process(machine->builder, upid)->pid;
}

static void
adopt(TlMachine *machine, TlIdSpace *ids, TlTask *task, gint64 pid)
{
  if (pid <= 0 || !task || task->pid != TL_NO_ID || tl_task_is_idle(task))
    return;

  TlUpid known = process_of(machine, task);
  join(machine, task, known ? known : find_process(machine, ids, pid));
}

void
tl_tasks_adopt(TlMachine *machine, TlTask *task, gint64 pid)
{
  adopt(machine, &machine->ids, task, pid);
}

void
tl_tasks_line_up(TlMachine *machine, TlUtid first, TlUtid limit)
{
  for (TlUtid utid = limit; utid-- > first;) {
    TlUtid *next =
        tl_map_slot(&machine->next_lives, tl_builder_get_thread(machine->builder, utid)->tid);

    if (*next)
      *tl_map_slot(&machine->heirs, utid) = *next;
    *next = utid;
  }
}

static TlUtid
take_shared_thread(TlMachine *machine, gint64 tid)
{
  TlUtid utid = tl_map_get(&machine->next_lives, tid);

  if (!utid)
    return tl_builder_thread(machine->builder, tid);
  *tl_map_slot(&machine->next_lives, tid) = tl_map_get(&machine->heirs, utid);
  return utid;
}

TlTask *
tl_tasks_discover(TlMachine *machine, gint64 tid)
{
  guint32 vtid = tl_map_get(&machine->listed_vtids, tid);
  TlTask *task;

  if (tid == 0)
    task = add_task(machine, tl_builder_idle_thread(machine->builder), tid);
  else if (machine->ids.is_shared)
    task = add_task(machine, take_shared_thread(machine, tid), tid);
  else
    task = new_task(machine, tid, false);
  if (vtid)
    task->vtid = vtid;
  *tl_map_slot(&machine->ids.tids, tid) = task->number;
  return task;
}

/* The thread of an event */

static TlTask *
task_on_cpu(TlMachine *machine, const TlCpu *cpu, gint64 ts)
{
  if (G_LIKELY(cpu->task))
    return cpu->task;
  return ts >= cpu->first_tid_since ? tl_tasks_find(machine, cpu->first_tid) : NULL;
}

/* The task under @key, made with @vtid if there is none. */
static TlTask *
find_unshared(TlMachine *machine, TlMap *tasks, guint64 key, gint64 vtid)
{
  guint32 *number = tl_map_slot(tasks, key);

  if (!*number)
    *number = new_task(machine, vtid, false)->number;
  return tl_tasks_get(machine, *number);
}

/* Userspace knows a thread only by its numbers inside its own pid namespace. */
static TlTask *
userspace_task(TlMachine *machine, TlTask *on_cpu, const TlKernelEvent *event)
{
  TlIdSpace *ids = tl_machine_namespace(machine, tl_event_integer(event, TL_CONTEXT_NAMESPACE));
  gint64 vtid = tl_event_integer(event, TL_CONTEXT_VTID);
  gint64 vpid = tl_event_has(event, TL_CONTEXT_VPID) ? tl_event_integer(event, TL_CONTEXT_VPID)
                                                     : tl_event_tracer(event)->pid;
  TlTask *task;

  if (on_cpu && on_cpu->vtid == vtid) {
    /* For the events that are written while their thread moves to another CPU. */
    if (ids != &machine->ids)
      *tl_map_slot(&ids->tids, vtid) = on_cpu->number;
    if (on_cpu->tid == vtid)
      tl_tasks_adopt(machine, on_cpu, vpid);
    return on_cpu;
  }

  if (ids != &machine->ids) {
    task = find_unshared(machine, &ids->tids, vtid, vtid);
  } else {
    task = tl_tasks_find(machine, vtid);
    if (vpid > 0 && task->pid != TL_NO_ID && task->pid != vpid)
      task = find_unshared(machine, &machine->namesakes, tl_map_pair(vpid, vtid), vtid);
  }
  adopt(machine, ids, task, vpid);
  return task;
}

static TlTask *
identify(TlMachine *machine, const TlCpu *cpu, const TlKernelEvent *event)
{
  if (event->type->meaning == TL_MEANS_SWITCH && tl_event_has(event, TL_FIELD_FORMER_TID))
    return tl_tasks_find(machine, tl_event_integer(event, TL_FIELD_FORMER_TID));
  if (tl_event_has(event, TL_CONTEXT_TID))
    return tl_tasks_find(machine, tl_event_integer(event, TL_CONTEXT_TID));

  TlTask *on_cpu = task_on_cpu(machine, cpu, event->ts);
  if (tl_event_integer(event, TL_CONTEXT_VTID) <= 0 ||
      (on_cpu && tl_event_tracer(event)->kind == TL_TRACER_LTTNG_KERNEL))
    return on_cpu;
  return userspace_task(machine, on_cpu, event);
}

TlTask *
tl_tasks_running(TlMachine *machine, const TlCpu *cpu, const TlKernelEvent *event)
{
  TlTask *task = identify(machine, cpu, event);

  if (tl_event_has(event, TL_CONTEXT_PID))
    tl_tasks_adopt(machine, task, tl_event_integer(event, TL_CONTEXT_PID));
  tl_task_rename(task, tl_event_text(event, TL_CONTEXT_NAME));
  return task;
}

/* Births and listings */

/* A new task can only get the number of a process that has ended. */
static void
retire_process(TlMachine *machine, gint64 pid)
{
  TlIdSpace *ids = &machine->ids;

  if (!tl_map_get(&ids->pids, pid))
    return;
  tl_tasks_adopt(machine, tl_tasks_get(machine, tl_map_get(&ids->tids, pid)), pid);
  *tl_map_slot(&ids->pids, pid) = 0;
  *tl_map_slot(&ids->retired_pids, pid) = true;
}

/* Returns 0 if the trace does not say. */
static TlUpid
process_of_child(TlMachine *machine, const TlKernelEvent *event, const TlTask *parent)
{
  gint64 tid = tl_event_integer(event, TL_FIELD_TID);
  gint64 pid = tl_event_integer(event, TL_FIELD_PID);

  if (tl_event_has(event, TL_FIELD_NUMBER)) {
    if (tl_event_integer(event, TL_FIELD_NUMBER) & CLONE_THREAD_FLAG)
      return parent ? process_of(machine, parent) : 0;
    pid = tid;
  }
  if (pid <= 0)
    return 0;
  return pid == tid ? new_process(machine, &machine->ids, pid) : tl_tasks_process(machine, pid);
}

/* The thread @tid if no record has named it yet, but the rest of the trace has: in a list of
 * processes, a sample or an event of its own. */
static TlUtid
find_announced(TlMachine *machine, gint64 tid)
{
  const TlIdSpace *ids = &machine->ids;
  bool is_known = tl_map_get(&ids->tids, tid) || tl_map_get(&ids->pids, tid);

  return ids->is_shared && !is_known ? tl_builder_find_thread(machine->builder, tid) : 0;
}

TlTask *
tl_tasks_fork(TlMachine *machine, const TlKernelEvent *event, TlTask *running)
{
  gint64 tid = tl_event_integer(event, TL_FIELD_TID);
  gint64 parent_tid = tl_event_integer(event, TL_FIELD_FORMER_TID);
  TlTask *parent = parent_tid >= 0 ? tl_tasks_find(machine, parent_tid) : running;

  tl_task_rename(parent, tl_event_text(event, TL_FIELD_FORMER_NAME));
  tl_tasks_adopt(machine, parent, tl_event_integer(event, TL_FIELD_FORMER_PID));
  if (tid <= 0)
    return NULL;

  TlUtid announced = find_announced(machine, tid);
  retire_process(machine, tid);

  TlTask *child = announced ? add_task(machine, announced, tid)
                            : new_task(machine, tid, machine->ids.is_shared);
  TlUpid upid = process_of(machine, child);
  if (!upid)
    upid = process_of_child(machine, event, parent);
  else if (tl_builder_get_process(machine->builder, upid)->pid == tid)
    *tl_map_slot(&machine->ids.pids, tid) = upid;

  *tl_map_slot(&machine->ids.tids, tid) = child->number;
  if (upid)
    join(machine, child, upid);
  if (tl_event_has(event, TL_FIELD_VTID))
    child->vtid = tl_event_integer(event, TL_FIELD_VTID);
  child->name = parent ? parent->name : NULL;
  tl_task_rename(child, tl_event_text(event, TL_FIELD_NAME));
  return child;
}

void
tl_tasks_exec(const TlKernelEvent *event, TlTask *running)
{
  const char *path = tl_event_text(event, TL_FIELD_NAME);
  const char *slash = path ? strrchr(path, '/') : NULL;

  tl_task_rename(running, slash ? slash + 1 : path);
}

void
tl_tasks_free(TlMachine *machine, const TlKernelEvent *event)
{
  gint64 tid = tl_event_integer(event, TL_FIELD_TID);
  TlTask *task = find_announced(machine, tid)
                     ? tl_tasks_find(machine, tid)
                     : tl_tasks_get(machine, tl_map_get(&machine->ids.tids, tid));

  if (!task || tl_task_is_idle(task))
    return;
  *tl_map_slot(&machine->ids.tids, tid) = 0;
  if (machine->ids.is_shared)
    tl_builder_end_thread(machine->builder, task->utid);
}

void
tl_tasks_preview(TlMachine *machine, const TlKernelEvent *event)
{
  gint64 tid = tl_event_integer(event, TL_FIELD_TID);
  gint64 vtid = tl_event_integer(event, TL_FIELD_VTID);
  gint64 level = tl_event_integer(event, TL_FIELD_NUMBER);

  if (vtid <= 0 || level <= tl_map_get(&machine->listed_levels, tid))
    return;
  *tl_map_slot(&machine->listed_levels, tid) = level;
  *tl_map_slot(&machine->listed_vtids, tid) = vtid;
}

/* Names */

void
tl_tasks_guess_names(TlMachine *machine, const TlRecordStream *stream)
{
  const TlNumberName *guesses = tl_buffer_items(&stream->guessed_names, TlNumberName);
  const TlTracer *tracer = &stream->tracer;
  TlUpid upid = tl_map_get(&machine->ids.pids, tracer->pid);

  for (gsize i = 0; i < tl_buffer_count(&stream->guessed_names, TlNumberName); i++) {
    TlTask *task = tl_tasks_get(machine, tl_map_get(&machine->ids.tids, guesses[i].number));

    if (task)
      task->guessed_name = tl_interner_get(&stream->texts, guesses[i].text).bytes;
  }
  if (upid && tracer->process_name)
    tl_builder_name_process(machine->builder, upid,
                            tl_builder_text(machine->builder, tracer->process_name),
                            TL_NAME_GUESSED);
}

/* A thread whose tid is some process's pid leads that process. LTT takes every other thread that
 * has no process for one of its own. */
static void
find_missing_process(TlMachine *machine, TlTask *task)
{
  bool has_its_tid = tl_map_get(&machine->ids.tids, task->tid) == task->number;
  TlUpid upid = has_its_tid ? tl_map_get(&machine->ids.pids, task->tid) : 0;

  if (!upid && machine->is_ltt) {
    upid = tl_builder_new_process(machine->builder, TL_NO_ID);
    tl_builder_get_process(machine->builder, upid)->pid = task->tid;
  }
  if (upid)
    join(machine, task, upid);
}

static void
publish_name(TlMachine *machine, const TlTask *task)
{
  TlBuilder *builder = machine->builder;
  bool observed = task->name && *task->name;
  TlNameRank rank = observed ? TL_NAME_OBSERVED : TL_NAME_GUESSED;
  TlStringId name = tl_builder_text(builder, observed ? task->name : task->guessed_name);
  TlUpid upid = process_of(machine, task);

  if (!name)
    return;
  tl_builder_name_thread(builder, task->utid, name, rank);
  if (upid && tl_builder_get_process(builder, upid)->pid == task->tid)
    tl_builder_name_process(builder, upid, name, rank);
}

void
tl_tasks_finish(TlMachine *machine)
{
  for (guint32 number = 1; number <= tl_buffer_count(&machine->tasks, TlTask *); number++) {
    TlTask *task = tl_tasks_get(machine, number);

    /* Each CPU has its own name for the idle task. */
    if (tl_task_is_idle(task))
      task->name = "swapper";
    else if (!process_of(machine, task))
      find_missing_process(machine, task);
    publish_name(machine, task);
  }
}
