#include "build/kernel/vocabulary.h"

#define LTTNG_KERNEL (1U << TL_TRACER_LTTNG_KERNEL)
/* The kernel's own names. */
#define LINUX (1U << TL_TRACER_FTRACE | 1U << TL_TRACER_PERF)
#define LTT (1U << TL_TRACER_LTT_0 | 1U << TL_TRACER_LTT_2)
#define ANY G_MAXUINT

/* Names are separated by spaces, and a "*" at the end of one stands for more text. */
typedef struct {
  TlMeaning meaning;
  guint tracers;
  const char *names;
} EventNames;

/* The first row that matches wins. */
static const EventNames event_names[] = {
    {TL_MEANS_SWITCH, ANY, "sched_switch process.schedchange kernel.sched_schedule"},
    {TL_MEANS_WAKING, ANY, "sched_waking process.wakeup kernel.sched_try_wakeup"},
    {TL_MEANS_LATE_WAKEUP, ANY, "sched_wakeup"},
    {TL_MEANS_FIRST_WAKEUP, ANY, "sched_wakeup_new kernel.sched_wakeup_new_task"},
    {TL_MEANS_STATE, LINUX, TL_STATE_RECORD},
    {TL_MEANS_WAKEUP_DETAIL, LINUX, TL_WAKEUP_RECORD},

    {TL_MEANS_NEW_TASK, LINUX, "task_newtask"},
    {TL_MEANS_FORK, ANY, "sched_process_fork process.fork kernel.process_fork"},
    {TL_MEANS_EXEC, LTT, "fs.exec"},
    {TL_MEANS_RENAME, LINUX | LTT, "task_rename user_generic.thread_brand"},
    {TL_MEANS_FREE, LINUX, "sched_process_free"},
    {TL_MEANS_TASK_LISTED, ANY,
     "lttng_statedump_process_state statedump.enumerate_process_state list.process_state "
     "task_state.process_state"},
    {TL_MEANS_NAMESPACE_LISTED, ANY, "lttng_statedump_process_pid_ns"},

    {TL_MEANS_SYSCALL_ENTRY, LTTNG_KERNEL,
     "syscall_entry_* compat_syscall_entry_* sys_* compat_sys_*"},
    {TL_MEANS_SYSCALL_EXIT, LTTNG_KERNEL,
     "syscall_exit_* compat_syscall_exit_* exit_syscall compat_exit_syscall"},
    {TL_MEANS_SYSCALL_ENTRY, LINUX, "sys_enter_*"},
    {TL_MEANS_SYSCALL_EXIT, LINUX, "sys_exit_*"},
    {TL_MEANS_RAW_SYSCALL_ENTRY, LINUX | LTT,
     "sys_enter kernel.syscall_entry kernel_arch.syscall_entry"},
    {TL_MEANS_RAW_SYSCALL_EXIT, LINUX | LTT,
     "sys_exit kernel.syscall_exit kernel_arch.syscall_exit"},
    {TL_MEANS_TRAP_ENTRY, LTT,
     "kernel.trap_entry kernel_arch.trap_entry kernel.page_fault_entry "
     "kernel.page_fault_nosem_entry"},
    {TL_MEANS_TRAP_EXIT, LTT,
     "kernel.trap_exit kernel_arch.trap_exit kernel.page_fault_exit kernel.page_fault_nosem_exit"},
    {TL_MEANS_IRQ_ENTRY, ANY, "irq_handler_entry kernel.irq_entry"},
    {TL_MEANS_IRQ_EXIT, ANY, "irq_handler_exit kernel.irq_exit"},
    {TL_MEANS_SOFTIRQ_ENTRY, ANY,
     "irq_softirq_entry softirq_entry kernel.softirq_entry kernel.soft_irq_entry"},
    {TL_MEANS_SOFTIRQ_EXIT, ANY,
     "irq_softirq_exit softirq_exit kernel.softirq_exit kernel.soft_irq_exit"},
    {TL_MEANS_TIMER_ENTRY, ANY,
     "hrtimer_expire_entry timer_hrtimer_expire_entry timer_expire_entry local_timer_entry "
     "x86_irq_vectors_local_timer_entry"},
    {TL_MEANS_TIMER_EXIT, ANY,
     "hrtimer_expire_exit timer_hrtimer_expire_exit timer_expire_exit local_timer_exit "
     "x86_irq_vectors_local_timer_exit"},
    {TL_MEANS_IPI_ENTRY, ANY,
     "ipi_entry reschedule_entry call_function_entry call_function_single_entry irq_work_entry "
     "x86_irq_vectors_reschedule_entry x86_irq_vectors_call_function_entry "
     "x86_irq_vectors_call_function_single_entry x86_irq_vectors_irq_work_entry"},
    {TL_MEANS_IPI_EXIT, ANY,
     "ipi_exit reschedule_exit call_function_exit call_function_single_exit irq_work_exit "
     "x86_irq_vectors_reschedule_exit x86_irq_vectors_call_function_exit "
     "x86_irq_vectors_call_function_single_exit x86_irq_vectors_irq_work_exit"},
    {TL_MEANS_FUNCTION_ENTRY, ANY,
     "lttng_ust_cyg_profile:func_entry lttng_ust_cyg_profile_fast:func_entry "
     "user_generic.function_entry funcgraph_entry"},
    {TL_MEANS_FUNCTION_EXIT, ANY,
     "lttng_ust_cyg_profile:func_exit lttng_ust_cyg_profile_fast:func_exit "
     "user_generic.function_exit funcgraph_exit"},
    {TL_MEANS_SYSCALL_LISTED, LTT, "syscall_state.sys_call_table"},
    {TL_MEANS_IRQ_LISTED, LTT, "statedump.enumerate_interrupts list.interrupt irq_state.interrupt"},
    {TL_MEANS_SOFTIRQ_LISTED, LTT, "softirq_state.softirq_vec"},

    {TL_MEANS_STACK_DUMP, LTT, "stack.* stack_arch.*"},
    {TL_MEANS_CPU_FREQUENCY, ANY, "cpu_frequency power_cpu_frequency"},
    {TL_MEANS_CPU_IDLE, ANY, "cpu_idle power_cpu_idle"},
    {TL_MEANS_MARKER, LINUX, "tracing_mark_write print 0"},
    {TL_MEANS_LOADED_FILE, ANY, "lttng_ust_statedump:* lttng_ust_lib:* lttng_ust_dl:*"},
    {TL_MEANS_BOOKKEEPING, ANY, "lttng_statedump_*"},
    {TL_MEANS_BOOKKEEPING, LTT,
     "core.* metadata.* statedump.* list.* global_state.* fd_state.* vm_state.* module_state.* "
     "netif_state.* irq_state.* swap_state.*"},
};

/* The keys of each field, the most wanted first. A key serves only the first field that wants it:
 * "child_pid" is a process beside LTTng's "child_tid", and a thread for every other tracer. */
typedef const char *FieldKeys[TL_N_FIELDS];

#define WAKEUP_KEYS                                                                                \
  {                                                                                                \
    [TL_FIELD_TID] = "tid pid", [TL_FIELD_NAME] = "comm", [TL_FIELD_STATE] = "common_flags"        \
  }
#define CPU_COUNTER_KEYS                                                                           \
  {                                                                                                \
    [TL_FIELD_STATE] = "state", [TL_FIELD_NUMBER] = "cpu_id"                                       \
  }
#define SYMBOL_KEYS                                                                                \
  {                                                                                                \
    [TL_FIELD_NUMBER] = "id", [TL_FIELD_NAME] = "symbol"                                           \
  }

static const FieldKeys field_keys[TL_N_MEANINGS] = {
    [TL_MEANS_SWITCH] = {[TL_FIELD_TID] = "next_tid next_pid in",
                         [TL_FIELD_NAME] = "next_comm",
                         [TL_FIELD_NUMBER] = "next_prio",
                         [TL_FIELD_FORMER_TID] = "prev_tid prev_pid out",
                         [TL_FIELD_FORMER_NAME] = "prev_comm",
                         [TL_FIELD_STATE] = "prev_state out_state"},
    [TL_MEANS_WAKING] = WAKEUP_KEYS,
    [TL_MEANS_LATE_WAKEUP] = WAKEUP_KEYS,
    [TL_MEANS_FIRST_WAKEUP] = WAKEUP_KEYS,
    [TL_MEANS_STATE] = {[TL_FIELD_TID] = "tid",
                        [TL_FIELD_FORMER_TID] = "waker",
                        [TL_FIELD_STATE] = "state",
                        [TL_FIELD_NUMBER] = "cpu"},
    [TL_MEANS_WAKEUP_DETAIL] = {[TL_FIELD_TID] = "tid", [TL_FIELD_NAME] = "interrupt"},
    [TL_MEANS_NEW_TASK] =
        {[TL_FIELD_TID] = "pid", [TL_FIELD_NAME] = "comm", [TL_FIELD_NUMBER] = "clone_flags"},
    [TL_MEANS_FORK] = {[TL_FIELD_TID] = "child_tid child_pid",
                       [TL_FIELD_NAME] = "child_comm",
                       [TL_FIELD_PID] = "child_tgid child_pid",
                       [TL_FIELD_VTID] = "vtids[*",
                       [TL_FIELD_FORMER_TID] = "parent_tid parent_pid pid",
                       [TL_FIELD_FORMER_NAME] = "parent_comm comm",
                       [TL_FIELD_FORMER_PID] = "parent_pid"},
    [TL_MEANS_EXEC] = {[TL_FIELD_NAME] = "filename"},
    [TL_MEANS_RENAME] = {[TL_FIELD_TID] = "pid", [TL_FIELD_NAME] = "newcomm name"},
    [TL_MEANS_FREE] = {[TL_FIELD_TID] = "pid"},
    [TL_MEANS_TASK_LISTED] = {[TL_FIELD_TID] = "tid pid",
                              [TL_FIELD_NAME] = "name",
                              [TL_FIELD_PID] = "tgid pid",
                              [TL_FIELD_VTID] = "vtid",
                              [TL_FIELD_NUMBER] = "ns_level"},
    [TL_MEANS_NAMESPACE_LISTED] =
        {[TL_FIELD_TID] = "tid", [TL_FIELD_VTID] = "vtid", [TL_FIELD_NUMBER] = "ns_level"},
    [TL_MEANS_RAW_SYSCALL_ENTRY] = {[TL_FIELD_NUMBER] = "syscall_id id"},
    [TL_MEANS_TRAP_ENTRY] = {[TL_FIELD_NUMBER] = "trap_id"},
    [TL_MEANS_IRQ_ENTRY] = {[TL_FIELD_NUMBER] = "irq irq_id", [TL_FIELD_NAME] = "name"},
    [TL_MEANS_SOFTIRQ_ENTRY] = {[TL_FIELD_NUMBER] = "vec softirq_id"},
    [TL_MEANS_SOFTIRQ_EXIT] = {[TL_FIELD_NUMBER] = "vec"},
    [TL_MEANS_FUNCTION_ENTRY] = {[TL_FIELD_NUMBER] = "addr this_fn func",
                                 [TL_FIELD_NAME] = "function",
                                 [TL_FIELD_STATE] = "duration"},
    [TL_MEANS_FUNCTION_EXIT] = {[TL_FIELD_NUMBER] = "addr func"},
    [TL_MEANS_SYSCALL_LISTED] = SYMBOL_KEYS,
    [TL_MEANS_IRQ_LISTED] = {[TL_FIELD_NUMBER] = "irq_id num", [TL_FIELD_NAME] = "action"},
    [TL_MEANS_SOFTIRQ_LISTED] = SYMBOL_KEYS,
    [TL_MEANS_CPU_FREQUENCY] = CPU_COUNTER_KEYS,
    [TL_MEANS_CPU_IDLE] = CPU_COUNTER_KEYS,
    [TL_MEANS_MARKER] = {[TL_FIELD_NAME] = "buf"},
};

static const FieldKeys context_keys = {
    [TL_CONTEXT_TID] = "context.tid perf_tid",
    [TL_CONTEXT_PID] = "context.pid perf_pid",
    [TL_CONTEXT_VTID] = "context.vtid",
    [TL_CONTEXT_VPID] = "context.vpid",
    [TL_CONTEXT_NAME] = "context.procname",
    [TL_CONTEXT_NAMESPACE] = "context.pid_ns",
    [TL_CONTEXT_CPU] = "perf_cpu",
};

static const char *
next_name(const char *names)
{
  const char *end = strchrnul(names, ' ');
  return *end ? end + 1 : NULL;
}

/* Matches @text against the first of @names. Returns where the "*" starts in @text, or its end if
 * there is none; NULL if they differ. */
static const char *
match_first(const char *names, const char *text)
{
  for (; *names && *names != ' ' && *names != '*'; names++, text++)
    if (*names != *text)
      return NULL;
  bool is_prefix = *names == '*';
  return is_prefix == (*text != '\0') ? text : NULL;
}

static const char *
match_any(const char *names, const char *text)
{
  const char *match = NULL;

  for (; names && !match; names = next_name(names))
    match = match_first(names, text);
  return match;
}

TlMeaning
tl_vocabulary_meaning(TlTracerKind tracer, const char *event, const char **call)
{
  const char *subsystem_end = strchr(event, ':');

  if (tracer == TL_TRACER_PERF && subsystem_end)
    event = subsystem_end + 1;
  *call = NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(event_names); i++) {
    const EventNames *row = &event_names[i];
    const char *rest = row->tracers >> tracer & 1 ? match_any(row->names, event) : NULL;

    if (!rest)
      continue;
    if (row->meaning == TL_MEANS_SYSCALL_ENTRY)
      *call = rest;
    return row->meaning;
  }
  return TL_MEANS_NOTHING;
}

static bool
is_taken(const gssize *positions, TlEventField before, gssize position)
{
  for (TlEventField field = 0; field < before; field++)
    if (positions[field] == position)
      return true;
  return false;
}

/* Of the members of an array, this finds the last. */
static gssize
find_field(const char *keys, const TlArg *args, gsize n_args, const gssize *positions,
           TlEventField field)
{
  for (; keys; keys = next_name(keys))
    for (gssize i = (gssize)n_args - 1; i >= 0; i--)
      if (match_first(keys, args[i].key) && !is_taken(positions, field, i))
        return i;
  return -1;
}

void
tl_vocabulary_find_fields(TlMeaning meaning, const TlArg *args, gsize n_args,
                          gssize positions[TL_N_FIELDS])
{
  for (TlEventField field = 0; field < TL_N_FIELDS; field++) {
    const char *keys = context_keys[field] ? context_keys[field] : field_keys[meaning][field];
    positions[field] = find_field(keys, args, n_args, positions, field);
  }
}

TlBacktracePart
tl_vocabulary_backtrace_part(TlMeaning meaning, const char *key)
{
  if (match_first("context.callstack_user[*", key))
    return TL_BACKTRACE_USER;
  if (meaning == TL_MEANS_NOTHING && match_first("context.ip", key))
    return TL_BACKTRACE_TRACEPOINT;
  if (match_any("context.callstack_kernel[* perf_callchain[*", key) ||
      (meaning == TL_MEANS_STACK_DUMP && match_first("eip[*", key)))
    return TL_BACKTRACE_KERNEL;
  return TL_BACKTRACE_NONE;
}
