#include "record/native/threads.h"

#include "build/records.h"
#include "record/proc.h"

#define IDLE_TID 0
#define IDLE_NAME "swapper"
#define NO_CPU (-1)
/* Of a switch's state. */
#define STATE_BITS 0xff

typedef struct {
  int pid;
  int tid;
  /* Tracepoints give the number that it has outside any pid namespace. */
  int outer_tid;
  char *name;
  int cpu;
  bool is_asleep;
  /* What the tracepoint said of the switch that is under way, or NULL. */
  const char *leaving_as;
} Thread;

struct TlThreads {
  TlRecording *recording;
  TlPerfettoWriter *writer;
  bool yields_names;
  /* These three lead to a Thread, which the first owns. */
  GHashTable *by_tid;
  GHashTable *by_outer_tid;
  GHashTable *by_cpu;
  /* From a pid to its number of threads. */
  GHashTable *sizes;
};

static gpointer
look_up(GHashTable *table, int key)
{
  return g_hash_table_lookup(table, GINT_TO_POINTER(key));
}

static void
free_thread(gpointer thread)
{
  g_free(((Thread *)thread)->name);
  g_free(thread);
}

TlThreads *
tl_threads_new(TlRecording *recording, bool yields_names)
{
  TlThreads *self = g_new(TlThreads, 1);

  *self = (TlThreads){
      .recording = recording,
      .yields_names = yields_names,
      .writer = tl_recording_get_writer(recording),
      .by_tid = g_hash_table_new_full(NULL, NULL, NULL, free_thread),
      .by_outer_tid = g_hash_table_new(NULL, NULL),
      .by_cpu = g_hash_table_new(NULL, NULL),
      .sizes = g_hash_table_new(NULL, NULL),
  };
  return self;
}

void
tl_threads_free(TlThreads *self)
{
  g_hash_table_unref(self->by_tid);
  g_hash_table_unref(self->by_outer_tid);
  g_hash_table_unref(self->by_cpu);
  g_hash_table_unref(self->sizes);
  g_free(self);
}

/* Running and sleeping */

static void
write_leaving(TlThreads *self, const Thread *thread, gint64 ts, int cpu, const char *state)
{
  tl_perfetto_writer_switch(self->writer,
                            &(TlPerfettoSwitch){ts, cpu, thread->tid, thread->name, state, IDLE_TID,
                                                IDLE_NAME, TL_NO_PRIORITY});
}

/* @state is NULL where the record of the switch was lost. */
static void
leave_cpu(TlThreads *self, Thread *thread, gint64 ts, const char *state)
{
  if (!thread || thread->cpu == NO_CPU)
    return;
  write_leaving(self, thread, ts, thread->cpu, state);
  g_hash_table_remove(self->by_cpu, GINT_TO_POINTER(thread->cpu));
  thread->cpu = NO_CPU;
  thread->is_asleep = state && *state != 'R';
  thread->leaving_as = NULL;
}

static void
wake(TlThreads *self, Thread *thread, TlPerfettoCause waker)
{
  tl_perfetto_writer_wakeup(self->writer, waker, thread->tid, thread->name);
  thread->is_asleep = false;
}

static void
enter_cpu(TlThreads *self, Thread *thread, const TlPerfCommon *at)
{
  int cpu = (int)at->cpu;

  if (thread->cpu == cpu)
    return;
  leave_cpu(self, thread, at->time, NULL);
  leave_cpu(self, look_up(self->by_cpu, cpu), at->time, NULL);
  tl_perfetto_writer_switch(self->writer,
                            &(TlPerfettoSwitch){at->time, cpu, IDLE_TID, IDLE_NAME, "R",
                                                thread->tid, thread->name, TL_NO_PRIORITY});
  g_hash_table_insert(self->by_cpu, GINT_TO_POINTER(cpu), thread);
  thread->cpu = cpu;
  thread->is_asleep = false;
}

/* Lives */

static void
set_name(TlThreads *self, Thread *thread, const char *name)
{
  g_free(thread->name);
  thread->name = name ? g_utf8_make_valid(name, -1) : NULL;

  const char *declared = self->yields_names ? NULL : thread->name;
  if (thread->tid == thread->pid)
    tl_recording_name_process(self->recording, thread->pid, declared);
  tl_recording_name_thread(self->recording, thread->pid, thread->tid, declared);
}

static void
forget_outer_tid(TlThreads *self, const Thread *thread)
{
  if (look_up(self->by_outer_tid, thread->outer_tid) == thread)
    g_hash_table_remove(self->by_outer_tid, GINT_TO_POINTER(thread->outer_tid));
}

static void
set_outer_tid(TlThreads *self, Thread *thread, int outer_tid)
{
  forget_outer_tid(self, thread);
  thread->outer_tid = outer_tid;
  g_hash_table_insert(self->by_outer_tid, GINT_TO_POINTER(outer_tid), thread);
}

static int
resize_process(TlThreads *self, int pid, int change)
{
  int size = GPOINTER_TO_INT(look_up(self->sizes, pid)) + change;

  if (size > 0)
    g_hash_table_insert(self->sizes, GINT_TO_POINTER(pid), GINT_TO_POINTER(size));
  else
    g_hash_table_remove(self->sizes, GINT_TO_POINTER(pid));
  return size;
}

/* From then on the id is another thread's. */
static void
free_id(TlThreads *self, int pid, int tid, TlPerfettoCause cause)
{
  tl_perfetto_writer_end_task(self->writer, cause, tid);
  tl_recording_end_thread(self->recording, pid, tid);
}

/* Returns whether it was the last of its process, which its leader need not be. */
static bool
end_thread(TlThreads *self, Thread *thread, const TlPerfCommon *at)
{
  int pid = thread->pid;
  bool was_last = resize_process(self, pid, -1) == 0;
  TlPerfettoCause cause = {at->time, thread->cpu == NO_CPU ? (gint32)at->cpu : thread->cpu,
                           thread->tid};

  leave_cpu(self, thread, at->time, "X");
  if (was_last && thread->tid != pid)
    free_id(self, pid, pid, cause);
  if (was_last || thread->tid != pid)
    free_id(self, pid, thread->tid, cause);
  forget_outer_tid(self, thread);
  g_hash_table_remove(self->by_tid, GINT_TO_POINTER(thread->tid));
  return was_last;
}

static Thread *
add_thread(TlThreads *self, int pid, int tid, const char *name)
{
  Thread *thread = g_new(Thread, 1);

  *thread = (Thread){pid, tid, .cpu = NO_CPU};
  g_hash_table_insert(self->by_tid, GINT_TO_POINTER(tid), thread);
  resize_process(self, pid, 1);
  set_outer_tid(self, thread, tid);
  set_name(self, thread, name);
  return thread;
}

/* One that is not known was there before the recording, or the record of its fork was lost. */
static Thread *
find_thread(TlThreads *self, int pid, int tid)
{
  Thread *thread = look_up(self->by_tid, tid);
  g_autofree char *name = thread ? NULL : tl_proc_read_name(pid, tid);

  return thread ? thread : add_thread(self, pid, tid, name);
}

static Thread *
find_running(TlThreads *self, const TlPerfCommon *at)
{
  Thread *thread = find_thread(self, at->pid, at->tid);

  enter_cpu(self, thread, at);
  return thread;
}

bool
tl_threads_contains(TlThreads *self, int tid)
{
  return look_up(self->by_tid, tid) != NULL;
}

void
tl_threads_add_existing(TlThreads *self, int pid, int tid, gint64 now)
{
  Thread *thread = find_thread(self, pid, tid);
  char state[] = {tl_proc_read_state(pid, tid), '\0'};

  /* Otherwise a thread that sleeps throughout would not be seen at all. */
  thread->is_asleep = *state && strchr("SDT", *state);
  if (thread->is_asleep && !look_up(self->by_cpu, 0))
    write_leaving(self, thread, now, 0, state);
}

void
tl_threads_fork(TlThreads *self, const TlPerfTask *fork)
{
  const TlPerfCommon *at = tl_perf_common(&fork->header);
  Thread *namesake = look_up(self->by_tid, fork->tid);

  /* The record of its exit was lost. It must end first, on whichever CPU it was. */
  if (namesake)
    end_thread(self, namesake, &(TlPerfCommon){.time = at->time - 1, .cpu = at->cpu});

  const Thread *parent = find_running(self, at);
  Thread *child = add_thread(self, fork->pid, fork->tid, parent->name);

  wake(self, child, (TlPerfettoCause){at->time, (gint32)at->cpu, parent->tid});
}

/* A thread that calls exec takes over its leader's id, and its own ends with no record. */
static void
end_former_self(TlThreads *self, const TlPerfCommon *at)
{
  Thread *former = look_up(self->by_cpu, (int)at->cpu);

  if (former && former->pid == at->pid && former->tid != at->tid) {
    find_thread(self, at->pid, at->tid);
    end_thread(self, former, at);
  }
}

void
tl_threads_rename(TlThreads *self, const TlPerfName *name)
{
  const TlPerfCommon *at = tl_perf_common(&name->header);

  set_name(self, find_thread(self, name->pid, name->tid), name->name);
  if (name->header.misc & PERF_RECORD_MISC_COMM_EXEC) {
    end_former_self(self, at);
    find_running(self, at);
  }
}

bool
tl_threads_exit(TlThreads *self, const TlPerfTask *exit)
{
  Thread *thread = look_up(self->by_tid, exit->tid);

  return thread && end_thread(self, thread, tl_perf_common(&exit->header));
}

/* Records of the scheduler */

void
tl_threads_note_running(TlThreads *self, const TlPerfCommon *at)
{
  find_running(self, at);
}

void
tl_threads_switch(TlThreads *self, const TlPerfRecord *record)
{
  const TlPerfCommon *at = tl_perf_common(record);
  Thread *thread = look_up(self->by_tid, at->tid);

  /* A thread can still be switched between the record of its exit and its end. */
  if (!thread)
    return;
  enter_cpu(self, thread, at);
  if (record->misc & PERF_RECORD_MISC_SWITCH_OUT) {
    const char *guess = record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? "R+" : "S";

    leave_cpu(self, thread, at->time, thread->leaving_as ? thread->leaving_as : guess);
  }
}

/* Only a tracepoint tells a wait for the disk, or a stop, from a sleep. */
static void
read_switch(TlThreads *self, const TlTracepoints *layout, const TlPerfTracepoint *record)
{
  static const char *const states[] = {"S", "D", "T", "t", "X", "Z", "P", "I"};
  Thread *thread = look_up(self->by_tid, record->common.tid);
  int outer_tid = (int)tl_tracepoint_read(record, layout->former_tid);
  gint64 bits = tl_tracepoint_read(record, layout->former_state);

  if (!thread)
    return;
  if (thread->outer_tid != outer_tid)
    set_outer_tid(self, thread, outer_tid);
  thread->leaving_as = bits & STATE_BITS ? states[g_bit_nth_lsf(bits, -1)] : "R+";
}

/* A waking between two of the threads can come twice, so only the first finds a sleeper. */
static void
read_waking(TlThreads *self, const TlTracepoints *layout, const TlPerfTracepoint *record)
{
  const TlPerfCommon *at = &record->common;
  Thread *woken = look_up(self->by_outer_tid, (int)tl_tracepoint_read(record, layout->woken_tid));
  bool in_interrupt =
      tl_record_context(tl_tracepoint_read(record, layout->flags)) != TL_RECORD_IN_TASK;

  if (woken && woken->is_asleep)
    wake(self, woken,
         (TlPerfettoCause){at->time, (gint32)at->cpu, in_interrupt ? IDLE_TID : at->tid,
                           in_interrupt});
}

void
tl_threads_read_tracepoint(TlThreads *self, const TlTracepoints *layout,
                           const TlPerfTracepoint *record)
{
  if (tl_tracepoint_read(record, layout->type) == layout->switch_id)
    read_switch(self, layout, record);
  else
    read_waking(self, layout, record);
}
