#include "build/kernel/calls.h"

#include "build/kernel/addresses.h"
#include "build/kernel/call-names.h"
#include "build/kernel/tasks.h"

#include <glib/gi18n-lib.h>

typedef struct {
  TlStringId name;
  /* The number of the call around this one, or of the next free link. */
  guint32 outer;
} OpenCall;

typedef struct {
  const char *category;
  /* Queries use these names, so they are not translated. */
  const char *track;
  /* Its exits can say which call they end. */
  bool has_named_exits;
} Kind;

static const Kind kinds[TL_N_CALL_KINDS] = {
    [TL_CALL_KIND_SYSCALL] = {"syscall", "System calls"},
    [TL_CALL_KIND_TRAP] = {"trap", "System calls"},
    [TL_CALL_KIND_IRQ] = {"irq", "Interrupts"},
    [TL_CALL_KIND_SOFTIRQ] = {"softirq", "Interrupts", .has_named_exits = true},
    [TL_CALL_KIND_FUNCTION] = {"function", "Functions", .has_named_exits = true},
    [TL_CALL_KIND_MARKER] = {NULL, "Markers"},
};

void
tl_calls_start(TlMachine *machine)
{
  for (TlCallKind kind = 0; kind < TL_N_CALL_KINDS; kind++)
    machine->categories[kind] = tl_builder_text(machine->builder, kinds[kind].category);
}

static bool
is_interrupt(TlCallKind kind)
{
  return kind == TL_CALL_KIND_IRQ || kind == TL_CALL_KIND_SOFTIRQ;
}

/* The idle task runs on several CPUs at once, so its calls nest only on each of them. */
TlCallStacks *
tl_calls_stacks(TlCallKind kind, TlCpu *cpu, TlTask *task)
{
  return is_interrupt(kind) || !task || tl_task_is_idle(task) ? &cpu->calls : &task->calls;
}

/* A marker is written by a system call that ends before the marked span does, so the two cannot
 * share a track. */
static bool
is_on_main_track(const TlMachine *machine, TlCallKind kind)
{
  if (machine->has[TL_MEANS_MARKER])
    return kind == TL_CALL_KIND_MARKER;
  return kind != TL_CALL_KIND_FUNCTION;
}

TlTrackId
tl_calls_track(TlMachine *machine, TlCallStacks *stacks, TlCallKind kind)
{
  TlBuilder *builder = machine->builder;
  TlTrackId *track = &stacks->tracks[kind];

  if (G_LIKELY(*track))
    return *track;
  if (stacks->owner.utid && is_on_main_track(machine, kind))
    *track = tl_builder_thread_track(builder, stacks->owner.utid);
  else
    *track = tl_builder_track(builder, TL_KIND_SLICE, stacks->owner,
                              tl_builder_text(builder, kinds[kind].track));
  return *track;
}

static OpenCall *
get_call(const TlMachine *machine, guint32 number)
{
  return &tl_buffer_items(&machine->open_calls, OpenCall)[number - 1];
}

TlStringId
tl_calls_innermost(const TlMachine *machine, const TlCallStacks *stacks, TlCallKind kind)
{
  return stacks->innermost[kind] ? get_call(machine, stacks->innermost[kind])->name : 0;
}

static guint32 *
open_count(TlMachine *machine, const TlCallStacks *stacks, TlCallKind kind, TlStringId name)
{
  return tl_map_slot(&machine->open_counts, tl_map_pair(stacks->tracks[kind], name));
}

/* Times can be coarser than durations, so a function waits for the one before it to end. */
static gint64
call_time(const TlCallStacks *stacks, TlCallKind kind, gint64 ts)
{
  return kind == TL_CALL_KIND_FUNCTION && stacks->function_end ? MAX(ts, stacks->function_end) : ts;
}

void
tl_calls_begin(TlMachine *machine, TlCallStacks *stacks, TlCallKind kind, gint64 ts,
               TlStringId name, TlStackId source, TlArgsId args)
{
  guint32 number = machine->free_call;

  if (number) {
    machine->free_call = get_call(machine, number)->outer;
  } else {
    tl_buffer_push(&machine->open_calls, OpenCall);
    number = tl_buffer_count(&machine->open_calls, OpenCall);
  }
  *get_call(machine, number) = (OpenCall){name, stacks->innermost[kind]};
  stacks->innermost[kind] = number;

  tl_builder_add_slice(machine->builder, tl_calls_track(machine, stacks, kind),
                       &(TlSliceEvent){.phase = TL_PHASE_BEGIN,
                                       .ts = call_time(stacks, kind, ts),
                                       .name = name,
                                       .category = machine->categories[kind],
                                       .args = args,
                                       .stack = source});
  if (kinds[kind].has_named_exits)
    ++*open_count(machine, stacks, kind, name);
}

void
tl_calls_end(TlMachine *machine, TlCallStacks *stacks, TlCallKind kind, gint64 ts, TlArgsId args)
{
  guint32 number = stacks->innermost[kind];

  if (!number)
    return;

  OpenCall *call = get_call(machine, number);
  tl_builder_add_slice(machine->builder, stacks->tracks[kind],
                       &(TlSliceEvent){.phase = TL_PHASE_END,
                                       .ts = call_time(stacks, kind, ts),
                                       .name = call->name,
                                       .args = args});
  if (kinds[kind].has_named_exits)
    --*open_count(machine, stacks, kind, call->name);

  stacks->innermost[kind] = call->outer;
  call->outer = machine->free_call;
  machine->free_call = number;
}

void
tl_calls_end_thread(TlMachine *machine, TlCallStacks *stacks, gint64 ts)
{
  static const TlCallKind innermost_first[] = {TL_CALL_KIND_TRAP, TL_CALL_KIND_SYSCALL,
                                               TL_CALL_KIND_FUNCTION};

  for (gsize i = 0; i < G_N_ELEMENTS(innermost_first); i++)
    while (stacks->innermost[innermost_first[i]])
      tl_calls_end(machine, stacks, innermost_first[i], ts, 0);
}

static TlAddressName
name_call(TlMachine *machine, TlCallKind kind, const TlKernelEvent *event)
{
  TlAddressName name = {0};

  if (kind == TL_CALL_KIND_FUNCTION && tl_event_has(event, TL_FIELD_NUMBER))
    name = tl_addresses_name(machine, event, 0, tl_event_integer(event, TL_FIELD_NUMBER),
                             TL_ADDRESS_OF_FUNCTION);
  if (!name.function)
    name.function = tl_call_name(machine, kind, event);
  return name;
}

void
tl_calls_enter(TlMachine *machine, TlCallKind kind, const TlKernelEvent *event, TlCpu *cpu,
               TlTask *task)
{
  TlCallStacks *stacks = tl_calls_stacks(kind, cpu, task);
  TlAddressName name = name_call(machine, kind, event);

  /* System calls never nest, so the exit of one that is still open was lost. */
  if (kind == TL_CALL_KIND_SYSCALL)
    tl_calls_end(machine, stacks, kind, event->ts, 0);
  machine->n_calls_without_thread += !task && !is_interrupt(kind);
  tl_calls_begin(machine, stacks, kind, event->ts, name.function, name.stack, event->args);

  if (kind == TL_CALL_KIND_FUNCTION && tl_event_has(event, TL_FIELD_STATE)) {
    gint64 start = call_time(stacks, kind, event->ts);
    gint64 duration = CLAMP(tl_event_integer(event, TL_FIELD_STATE), 0, TL_MAX_TIME);

    stacks->function_end = MIN(start + duration, TL_MAX_TIME);
    tl_calls_end(machine, stacks, kind, start, 0);
  }
}

/* Ends the innermost call with that name, and those inside it, which a longjmp has left. */
static void
unwind(TlMachine *machine, TlCallStacks *stacks, TlCallKind kind, gint64 ts, TlStringId name)
{
  if (!stacks->innermost[kind])
    return;
  if (get_call(machine, stacks->innermost[kind])->name != name &&
      *open_count(machine, stacks, kind, name) == 0)
    return;

  for (bool found = false; !found && stacks->innermost[kind];) {
    found = get_call(machine, stacks->innermost[kind])->name == name;
    tl_calls_end(machine, stacks, kind, ts, 0);
  }
}

void
tl_calls_leave(TlMachine *machine, TlCallKind kind, const TlKernelEvent *event, TlCpu *cpu,
               TlTask *task)
{
  TlCallStacks *stacks = tl_calls_stacks(kind, cpu, task);

  /* The exit of a function or a softirq only repeats the fields of its entry. */
  if (!kinds[kind].has_named_exits)
    tl_calls_end(machine, stacks, kind, event->ts, event->args);
  else if (tl_event_has(event, TL_FIELD_NUMBER))
    unwind(machine, stacks, kind, event->ts, name_call(machine, kind, event).function);
  else
    tl_calls_end(machine, stacks, kind, event->ts, 0);
}

void
tl_calls_finish(TlMachine *machine)
{
  tl_builder_problem(machine->builder, "calls_without_thread", machine->n_calls_without_thread,
                     _("The trace does not say which thread made some calls, so they are paired "
                       "by CPU, which can be wrong; record context switches or the vtid "
                       "context."));
}
