/* What each tracer calls the events and fields that mean something to us. */
#pragma once

#include "build/records.h"

typedef enum {
  TL_MEANS_NOTHING,
  /* These four only explain wakeups, and are drawn as the records with no meaning are. */
  TL_MEANS_TIMER_ENTRY,
  TL_MEANS_TIMER_EXIT,
  TL_MEANS_IPI_ENTRY,
  TL_MEANS_IPI_EXIT,

  TL_MEANS_SWITCH,
  TL_MEANS_WAKING,
  /* Often fires on the woken thread's CPU, so it only stands in for TL_MEANS_WAKING. */
  TL_MEANS_LATE_WAKEUP,
  TL_MEANS_FIRST_WAKEUP,
  TL_MEANS_STATE,
  TL_MEANS_WAKEUP_DETAIL,

  TL_MEANS_NEW_TASK,
  /* Follows TL_MEANS_NEW_TASK for the same child, where a trace has both. */
  TL_MEANS_FORK,
  TL_MEANS_EXEC,
  TL_MEANS_RENAME,
  TL_MEANS_FREE,
  TL_MEANS_TASK_LISTED,
  TL_MEANS_NAMESPACE_LISTED,

  TL_MEANS_SYSCALL_ENTRY,
  TL_MEANS_SYSCALL_EXIT,
  /* These two give only a number, so they stand in for the two above. */
  TL_MEANS_RAW_SYSCALL_ENTRY,
  TL_MEANS_RAW_SYSCALL_EXIT,
  TL_MEANS_TRAP_ENTRY,
  TL_MEANS_TRAP_EXIT,
  TL_MEANS_IRQ_ENTRY,
  TL_MEANS_IRQ_EXIT,
  TL_MEANS_SOFTIRQ_ENTRY,
  TL_MEANS_SOFTIRQ_EXIT,
  TL_MEANS_FUNCTION_ENTRY,
  TL_MEANS_FUNCTION_EXIT,
  TL_MEANS_SYSCALL_LISTED,
  TL_MEANS_IRQ_LISTED,
  TL_MEANS_SOFTIRQ_LISTED,

  TL_MEANS_STACK_DUMP,
  TL_MEANS_CPU_FREQUENCY,
  TL_MEANS_CPU_IDLE,
  TL_MEANS_MARKER,
  TL_MEANS_LOADED_FILE,
  /* Describes the system or the trace, and not something that happened. */
  TL_MEANS_BOOKKEEPING,
  TL_N_MEANINGS,
} TlMeaning;

typedef enum {
  /* The task that the event is about: the one switched in, woken, made or listed. */
  TL_FIELD_TID,
  TL_FIELD_NAME,
  /* The task switched out, or the parent. */
  TL_FIELD_FORMER_TID,
  TL_FIELD_FORMER_NAME,
  /* A task's or a CPU's state, a wakeup's common_flags, or the nanoseconds of a call that has no
   * exit of its own. */
  TL_FIELD_STATE,
  /* A priority, an address, a namespace's level, flags, or the number of a call or a CPU. */
  TL_FIELD_NUMBER,
  TL_FIELD_PID,
  TL_FIELD_FORMER_PID,
  TL_FIELD_VTID,

  /* Any event can have these. They describe the task that was running. */
  TL_CONTEXT_TID,
  TL_CONTEXT_PID,
  TL_CONTEXT_VTID,
  TL_CONTEXT_VPID,
  TL_CONTEXT_NAME,
  TL_CONTEXT_NAMESPACE,
  TL_CONTEXT_CPU,
  TL_N_FIELDS,
} TlEventField;

/* Which part of a backtrace a field is an address of, from the outermost. */
typedef enum {
  TL_BACKTRACE_USER,
  /* The place of a userspace tracepoint. */
  TL_BACKTRACE_TRACEPOINT,
  TL_BACKTRACE_KERNEL,
  TL_BACKTRACE_NONE,
} TlBacktracePart;

static inline bool
tl_tracer_is_ltt(const TlTracer *tracer)
{
  return tracer->kind == TL_TRACER_LTT_0 || tracer->kind == TL_TRACER_LTT_2;
}

/* Where the event's name holds the name of a system call, @call points to that; else it is NULL. */
TlMeaning tl_vocabulary_meaning(TlTracerKind tracer, const char *event, const char **call);

/* Sets each of @positions to the index in @args of that field, or to -1. */
void tl_vocabulary_find_fields(TlMeaning meaning, const TlArg *args, gsize n_args,
                               gssize positions[TL_N_FIELDS]);

TlBacktracePart tl_vocabulary_backtrace_part(TlMeaning meaning, const char *key);
