#include "build/kernel/interpreter.h"

#include "build/kernel/addresses.h"
#include "build/kernel/backtraces.h"
#include "build/kernel/call-names.h"
#include "build/kernel/calls.h"
#include "build/kernel/interrupts.h"
#include "build/kernel/markers.h"
#include "build/kernel/scheduler.h"
#include "build/kernel/tasks.h"

typedef enum {
  CALL_NONE,
  CALL_ENTRY,
  CALL_EXIT,
  CALL_LISTING,
} CallRole;

static const struct {
  CallRole role;
  TlCallKind kind;
} call_roles[TL_N_MEANINGS] = {
    [TL_MEANS_SYSCALL_ENTRY] = {CALL_ENTRY, TL_CALL_KIND_SYSCALL},
    [TL_MEANS_SYSCALL_EXIT] = {CALL_EXIT, TL_CALL_KIND_SYSCALL},
    [TL_MEANS_RAW_SYSCALL_ENTRY] = {CALL_ENTRY, TL_CALL_KIND_SYSCALL},
    [TL_MEANS_RAW_SYSCALL_EXIT] = {CALL_EXIT, TL_CALL_KIND_SYSCALL},
    [TL_MEANS_TRAP_ENTRY] = {CALL_ENTRY, TL_CALL_KIND_TRAP},
    [TL_MEANS_TRAP_EXIT] = {CALL_EXIT, TL_CALL_KIND_TRAP},
    [TL_MEANS_IRQ_ENTRY] = {CALL_ENTRY, TL_CALL_KIND_IRQ},
    [TL_MEANS_IRQ_EXIT] = {CALL_EXIT, TL_CALL_KIND_IRQ},
    [TL_MEANS_SOFTIRQ_ENTRY] = {CALL_ENTRY, TL_CALL_KIND_SOFTIRQ},
    [TL_MEANS_SOFTIRQ_EXIT] = {CALL_EXIT, TL_CALL_KIND_SOFTIRQ},
    [TL_MEANS_FUNCTION_ENTRY] = {CALL_ENTRY, TL_CALL_KIND_FUNCTION},
    [TL_MEANS_FUNCTION_EXIT] = {CALL_EXIT, TL_CALL_KIND_FUNCTION},
    [TL_MEANS_SYSCALL_LISTED] = {CALL_LISTING, TL_CALL_KIND_SYSCALL},
    [TL_MEANS_IRQ_LISTED] = {CALL_LISTING, TL_CALL_KIND_IRQ},
    [TL_MEANS_SOFTIRQ_LISTED] = {CALL_LISTING, TL_CALL_KIND_SOFTIRQ},
};

/* For a meaning that only stands in for another, that other one. */
static const TlMeaning superseded_by[TL_N_MEANINGS] = {
    [TL_MEANS_LATE_WAKEUP] = TL_MEANS_WAKING,
    [TL_MEANS_FORK] = TL_MEANS_NEW_TASK,
    [TL_MEANS_RAW_SYSCALL_ENTRY] = TL_MEANS_SYSCALL_ENTRY,
    [TL_MEANS_RAW_SYSCALL_EXIT] = TL_MEANS_SYSCALL_EXIT,
};

void
tl_interpreter_start(TlMachine *machine)
{
  tl_scheduler_start(machine);
  tl_calls_start(machine);
}

static void
prepare_types(TlRecordStream *stream)
{
  TlMachine *machine = stream->machine;

  for (guint32 i = 0; i < tl_buffer_count(&stream->types, TlRecordType); i++) {
    TlRecordType *type = tl_record_stream_get_type(stream, i);
    TlInterned name = tl_interner_get(&stream->type_names, i + 1);

    if (!type->used)
      continue;
    type->name = tl_builder_string(machine->builder, name.bytes, name.size);
    type->call_name = tl_builder_text(machine->builder, type->call);
    machine->has[type->meaning] = type->meaning != TL_MEANS_NOTHING;
  }
}

void
tl_interpreter_prepare(TlRecordStream *stream)
{
  TlMachine *machine = stream->machine;
  g_auto(TlFieldReader) reader = {.cursor.args = tl_builder_args(machine->builder)};
  g_auto(TlBuffer) room = {0};

  stream->dialect = tl_state_dialect(&stream->tracer);
  machine->is_ltt |= tl_tracer_is_ltt(&stream->tracer);
  prepare_types(stream);
  tl_addresses_preview(machine, stream);
  tl_call_names_add_labels(machine, stream);

  for (gsize i = 0; i < tl_buffer_count(&stream->previews, TlRecord); i++) {
    const TlRecord *record = &tl_buffer_items(&stream->previews, TlRecord)[i];
    const TlKernelEvent *event = tl_field_reader_read(&reader, stream, record, &room);
    TlMeaning meaning = event->type->meaning;

    room.size = 0;
    if (meaning == TL_MEANS_SWITCH)
      tl_scheduler_preview(machine, event);
    else if (call_roles[meaning].role == CALL_LISTING)
      tl_call_names_preview(machine, call_roles[meaning].kind, event);
    else
      tl_tasks_preview(machine, event);
  }
}

/* The task in the event's fields, under the name that they give it. */
static TlTask *
subject(TlMachine *machine, const TlKernelEvent *event)
{
  TlTask *task = tl_tasks_find(machine, tl_event_integer(event, TL_FIELD_TID));

  tl_task_rename(task, tl_event_text(event, TL_FIELD_NAME));
  return task;
}

static void
run_fork(TlMachine *machine, const TlKernelEvent *event, TlTask *running)
{
  TlTask *child = tl_tasks_fork(machine, event, running);

  if (event->type->meaning == TL_MEANS_NEW_TASK ||
      (machine->is_ltt && !machine->has[TL_MEANS_FIRST_WAKEUP]))
    tl_scheduler_wake(machine, event, child, running, 0);
}

static void
run_cpu_counter(TlBuilder *builder, const TlKernelEvent *event, const char *name)
{
  gint64 cpu = tl_event_integer(event, TL_FIELD_NUMBER);

  if (cpu < 0 || cpu > G_MAXINT32 || !tl_event_has(event, TL_FIELD_STATE))
    return;
  tl_builder_add_counter(
      builder,
      tl_builder_track(builder, TL_KIND_COUNTER, TL_OWNER_CPU(cpu), tl_builder_text(builder, name)),
      event->ts, (double)tl_event_integer(event, TL_FIELD_STATE));
}

static void
dispatch(TlMachine *machine, const TlKernelEvent *event, TlCpu *cpu, TlTask *running)
{
  TlMeaning meaning = event->type->meaning;

  switch (meaning) {
  case TL_MEANS_SWITCH:
    tl_scheduler_switch(machine, cpu, event, running);
    break;
  case TL_MEANS_WAKING:
  case TL_MEANS_LATE_WAKEUP:
    tl_scheduler_wake(machine, event, subject(machine, event), running,
                      tl_interrupts_name(machine, cpu, event));
    break;
  case TL_MEANS_FIRST_WAKEUP:
    tl_scheduler_wake(machine, event, subject(machine, event), running, 0);
    break;
  case TL_MEANS_STATE:
    tl_scheduler_set_state(machine, event);
    break;
  case TL_MEANS_WAKEUP_DETAIL:
    tl_scheduler_explain_wakeup(machine, event);
    break;
  case TL_MEANS_NEW_TASK:
  case TL_MEANS_FORK:
    run_fork(machine, event, running);
    break;
  case TL_MEANS_EXEC:
    tl_tasks_exec(event, running);
    break;
  case TL_MEANS_RENAME:
    if (!subject(machine, event))
      tl_task_rename(running, tl_event_text(event, TL_FIELD_NAME));
    break;
  case TL_MEANS_FREE:
    tl_tasks_free(machine, event);
    break;
  case TL_MEANS_TASK_LISTED:
    tl_tasks_adopt(machine, subject(machine, event), tl_event_integer(event, TL_FIELD_PID));
    break;
  case TL_MEANS_CPU_FREQUENCY:
    run_cpu_counter(machine->builder, event, "cpufreq");
    break;
  case TL_MEANS_CPU_IDLE:
    run_cpu_counter(machine->builder, event, "cpuidle");
    break;
  case TL_MEANS_MARKER:
    tl_markers_read(machine, event, cpu, running);
    break;
  default:
    if (call_roles[meaning].role == CALL_ENTRY)
      tl_calls_enter(machine, call_roles[meaning].kind, event, cpu, running);
    else if (call_roles[meaning].role == CALL_EXIT)
      tl_calls_leave(machine, call_roles[meaning].kind, event, cpu, running);
  }
  tl_interrupts_follow(machine, cpu, meaning);
}

static bool
is_from_kernel(const TlKernelEvent *event)
{
  const TlTracer *tracer = tl_event_tracer(event);

  /* Of LTT's files, only a usertrace names its thread. */
  if (tl_tracer_is_ltt(tracer))
    return !tl_event_has(event, TL_CONTEXT_TID);
  return tracer->kind != TL_TRACER_LTTNG_USERSPACE && tracer->kind != TL_TRACER_OTHER;
}

/* A record gets a mark on the timeline if nothing else there shows it. Beside the scheduling, the
 * kernel's other records would only be noise. */
static bool
needs_mark(const TlMachine *machine, const TlKernelEvent *event)
{
  TlMeaning meaning = event->type->meaning;

  if (meaning == TL_MEANS_MARKER)
    return !tl_markers_recognise(event);
  return meaning <= TL_MEANS_IPI_EXIT && !(machine->has[TL_MEANS_SWITCH] && is_from_kernel(event));
}

void
tl_interpreter_run(const TlKernelEvent *event)
{
  const TlRecordType *type = event->type;
  TlMachine *machine = type->stream->machine;
  TlCpu *cpu = tl_machine_cpu(machine, event->cpu);
  TlTask *running = tl_tasks_running(machine, cpu, event);
  TlUtid utid = running ? running->utid : 0;
  gint32 cpu_number = event->cpu;

  if (cpu_number == TL_NO_CPU && running)
    cpu_number = tl_scheduler_cpu_of(machine, running, event->ts);
  if (needs_mark(machine, event))
    tl_builder_add_marked_event(machine->builder, event->ts, type->name, cpu_number, utid,
                                event->args);
  else
    tl_builder_add_event(machine->builder, event->ts, type->name, cpu_number, utid, event->args);

  /* The builder has reported a time that is out of range. */
  if (G_UNLIKELY(event->ts < -TL_MAX_TIME || event->ts > TL_MAX_TIME))
    return;
  if (event->has_backtrace || type->meaning == TL_MEANS_STACK_DUMP)
    tl_backtraces_read(machine, event, cpu_number, utid);

  if (!machine->has[superseded_by[type->meaning]])
    dispatch(machine, event, cpu, running);
  else if (type->meaning == TL_MEANS_LATE_WAKEUP)
    subject(machine, event);
}

void
tl_interpreter_finish(TlMachine *machine)
{
  tl_scheduler_finish(machine);
  tl_calls_finish(machine);
  tl_addresses_finish(machine->addresses);
  tl_tasks_finish(machine);
}
