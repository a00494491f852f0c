/* What is known about one boot of one machine, at the time of the record being interpreted. */
#pragma once

#include "build/deferred-states.h"
#include "build/kernel/task-states.h"

typedef enum {
  TL_CALL_KIND_SYSCALL,
  TL_CALL_KIND_TRAP,
  TL_CALL_KIND_IRQ,
  TL_CALL_KIND_SOFTIRQ,
  TL_CALL_KIND_FUNCTION,
  TL_CALL_KIND_MARKER,
  TL_N_CALL_KINDS,
} TlCallKind;

/* The calls that are open on a thread or a CPU. */
typedef struct {
  TlOwner owner;
  /* For each kind, the number of the innermost one in the machine's open calls, or 0. */
  guint32 innermost[TL_N_CALL_KINDS];
  TlTrackId tracks[TL_N_CALL_KINDS];
  /* When the last function that came with a duration ended, or 0. */
  gint64 function_end;
} TlCallStacks;

typedef struct {
  TlUtid utid;
  /* Its place in the machine's tasks, counted from 1. */
  guint32 number;
  gint64 tid;
  /* The last name seen. Every switch repeats it, so it is interned only at the end. */
  const char *name;

  /* The thread_state row that is open, if the state has a name. */
  TlTaskState state;
  gint64 state_since;
  TlUtid waker;
  gint32 wakeup;
  /* A wakeup has begun since it was last switched in, and before it was switched out. */
  bool woken_early;
  /* Where it is running, or TL_NO_CPU. */
  gint32 cpu;
  /* NULL before its first row. */
  TlStateTrack *states;

  const char *guessed_name;
  /* TL_NO_ID until it has a process. */
  gint64 pid;
  /* Its number in its innermost pid namespace. */
  gint64 vtid;
  TlCallStacks calls;
} TlTask;

typedef struct {
  gint32 number;
  /* The sched row that is open. The task is NULL before the first switch. */
  TlTask *task;
  gint64 task_since;
  gint32 priority;

  /* The first switch, the tid that it takes out, and from when that tid can be assumed to run. */
  gint64 first_switch_ts;
  gint64 first_tid;
  gint64 first_tid_since;

  /* Interrupts, and the calls that have no thread of their own. */
  TlCallStacks calls;
  /* The TlMeaning of the entry of each interrupt that it is in, from the outermost. */
  guint8 interrupts[8];
  guint n_interrupts;
} TlCpu;

/* Objects that never move, numbered from 1 and found by a key. */
typedef struct {
  TlMap numbers;
  TlBuffer objects;
} TlRegistry;

/* The numbers of threads and processes in one pid namespace. */
typedef struct {
  /* To the number of a task, and to a TlUpid. */
  TlMap tids;
  TlMap pids;
  /* The pids that a fork has taken from a process, which must therefore have ended. */
  TlMap retired_pids;
  /* The builder knows these ids too, so other parts of the same input share the threads. */
  bool is_shared;
} TlIdSpace;

typedef struct TlAddresses TlAddresses;

struct TlMachine {
  TlBuilder *builder;
  TlArena *arena;
  /* Which meanings any record of the machine has. */
  bool has[TL_N_MEANINGS];
  bool is_ltt;

  TlRegistry cpus;
  /* From the tid that runs on a CPU before its first switch to one more than that CPU. */
  TlMap first_cpus;

  /* TlTask pointers. */
  TlBuffer tasks;
  TlIdSpace ids;
  /* TlIdSpace objects, by the inode of their namespace. */
  TlRegistry namespaces;
  /* From a vpid and a vtid to the number of a task, where the vtid alone is another's. */
  TlMap namesakes;
  /* From a tid to what the state dump says: its innermost vtid, and that one's level. */
  TlMap listed_vtids;
  TlMap listed_levels;
  /* From a tid to the next announced thread that has it, and from each of those to its heir. */
  TlMap next_lives;
  TlMap heirs;

  /* Where thread_state rows wait to be written. All machines have the same. */
  TlBuffer *deferred_states;
  TlStateCache states;
  TlTaskState running;
  TlTaskState runnable;

  /* A pool of the links of every call stack, and the first that is free. */
  TlBuffer open_calls;
  guint32 free_call;
  /* From a track and a name to the number of such calls that are open. */
  TlMap open_counts;
  TlStringId categories[TL_N_CALL_KINDS];
  /* From the number of a call to its name, and from a handler's name to its interrupt's. */
  TlMap call_names[TL_N_CALL_KINDS];
  TlMap irq_names;
  /* From the name of a softirq's slices to its name as a waker. */
  TlMap softirq_names;

  /* From the TlKey of an async marker to the number of its slices that are open. */
  TlMap open_markers;
  /* From an address that has no name to a TlFrameId. */
  TlMap frames;
  TlAddresses *addresses;
  TlBuffer scratch;

  guint64 n_unusable_switches;
  guint64 n_calls_without_thread;
};

TlMachine *tl_machine_new(TlBuilder *builder, TlBuffer *deferred_states, bool shares_ids);
void tl_machine_free(TlMachine *machine);

static inline gsize
tl_registry_count(const TlRegistry *registry)
{
  return tl_buffer_count(&registry->objects, gpointer);
}

static inline gpointer
tl_registry_at(const TlRegistry *registry, gsize index)
{
  return tl_buffer_items(&registry->objects, gpointer)[index];
}

/* Returns NULL if no object has that key. */
static inline gpointer
tl_registry_find(const TlRegistry *registry, guint64 key)
{
  guint32 number = tl_map_get(&registry->numbers, key);
  return number ? tl_registry_at(registry, number - 1) : NULL;
}

TlCpu *tl_machine_add_cpu(TlMachine *machine, gint32 number);

/* Records that have no CPU share the one numbered TL_NO_CPU. */
static inline TlCpu *
tl_machine_cpu(TlMachine *machine, gint32 number)
{
  TlCpu *cpu = tl_registry_find(&machine->cpus, (guint32)number);
  return G_LIKELY(cpu) ? cpu : tl_machine_add_cpu(machine, number);
}

/* The ids of the pid namespace with that inode. TL_NO_ID stands for the machine's own. */
TlIdSpace *tl_machine_namespace(TlMachine *machine, gint64 inode);
