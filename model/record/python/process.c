#include "record/python/process.h"

#include "base/error.h"
#include "record/proc.h"
#include "record/python/tasks.h"
#include "record/python/thread-list.h"
#include "record/python/thread-names.h"

#include <glib/gi18n-lib.h>

#define GIL_TRACK "GIL"
#define LIST_ATTEMPTS 3
/* A list that is wrong at so many ticks, and never right, was not just changing. */
#define MAX_UNREADABLE_TICKS 16
/* Names are read at once for a new thread, and then ever more rarely, down to this. */
#define MAX_NAMING_INTERVAL TL_NS_PER_SECOND
#define IDLE_READINGS_A_SKIP 4
#define MAX_SKIPPED_READINGS 7

typedef struct {
  const TlPythonTools *tools;
  TlPythonTask task;
  TlPythonStackSource source;
  char *name;
  /* The tick at which it was last listed, and last sampled. */
  guint64 listed;
  guint64 sampled;
  guint32 last_stack;
  /* How often in a row the kernel has called it idle, and how often that is now taken on trust. */
  guint idle_readings;
  guint readings_to_skip;
} Thread;

struct TlPythonProcess {
  const TlPythonTools *tools;
  int pid;
  char *command;
  TlPythonRuntime runtime;
  TlReadPlan list_pages;
  TlPythonCodeWatch code_watch;
  GArray *listed;
  TlGilHistory gil_history;
  guint64 tick;
  /* The threads in the last list that could be read. */
  guint n_sampled;
  bool was_readable;
  guint unreadable_ticks;

  /* By the ids that the process has for its threads. */
  GHashTable *threads;
  /* From those ids to ours. It is made when a tick needs it. */
  GHashTable *tids;
  /* Of the thread whose slice is open, or 0. */
  int gil_tid;

  TlThreadingModule threading;
  TlReadPlan name_pages;
  gint64 last_new_thread;
  gint64 next_naming;
};

static void
thread_free(gpointer data)
{
  Thread *thread = data;

  /* The first thread stands for the process, which may go on to execute something else. */
  if (thread->task.tid != thread->task.pid && !thread->tools->is_shared)
    tl_recording_end_thread(thread->tools->recording, thread->task.pid, thread->task.tid);
  tl_python_task_clear(&thread->task);
  tl_python_stack_source_clear(&thread->source);
  g_free(thread->name);
  g_free(thread);
}

TlPythonProcess *
tl_python_process_new(const TlPythonTools *tools, int pid, const TlPythonRuntime *runtime)
{
  TlPythonProcess *process = g_new0(TlPythonProcess, 1);

  process->tools = tools;
  process->pid = pid;
  process->runtime = *runtime;
  process->listed = g_array_new(false, false, sizeof(TlListedThread));
  process->threads = g_hash_table_new_full(NULL, NULL, NULL, thread_free);
  return process;
}

static void
set_gil_holder(TlPythonProcess *process, const Thread *holder, gint64 now)
{
  TlRecording *recording = process->tools->recording;
  int tid = holder ? holder->task.tid : 0;

  if (tid == process->gil_tid)
    return;
  if (process->gil_tid)
    tl_recording_end_slice(recording, process->pid, GIL_TRACK, now);
  if (holder) {
    g_autofree char *unnamed = holder->name ? NULL : g_strdup_printf("Thread %d", tid);
    tl_recording_begin_slice(recording, process->pid, GIL_TRACK, now,
                             holder->name ? holder->name : unnamed);
  }
  process->gil_tid = tid;
}

void
tl_python_process_close(TlPythonProcess *process, gint64 now)
{
  set_gil_holder(process, NULL, now);
  tl_read_plan_clear(&process->list_pages);
  tl_python_code_watch_clear(&process->code_watch);
  tl_read_plan_clear(&process->name_pages);
  g_array_unref(process->listed);
  g_hash_table_unref(process->threads);
  g_free(process->command);
  g_free(process);
}

static TlPythonHeap
get_heap(const TlPythonProcess *process)
{
  return (TlPythonHeap){process->tools->remote, &process->runtime.layout};
}

static Thread *
add_thread(TlPythonProcess *process, int own_tid, gint64 now)
{
  if (!process->tids)
    process->tids = tl_python_map_tids(process->pid);

  int tid = GPOINTER_TO_INT(g_hash_table_lookup(process->tids, GINT_TO_POINTER(own_tid)));
  if (!tid)
    return NULL;

  Thread *thread = g_new0(Thread, 1);
  thread->tools = process->tools;
  thread->task = (TlPythonTask){process->pid, tid, -1};
  g_hash_table_insert(process->threads, GINT_TO_POINTER(own_tid), thread);
  process->last_new_thread = process->next_naming = now;
  return thread;
}

/* An id counts only if the kernel has such a thread. NULL for one that has just ended. */
static Thread *
identify(TlPythonProcess *process, const TlListedThread *listed, gint64 now)
{
  Thread *thread = NULL;

  for (int place = 0; place < TL_N_TID_PLACES && !thread; place++) {
    int own_tid = tl_python_read_tid(get_heap(process), listed, place);
    thread = g_hash_table_lookup(process->threads, GINT_TO_POINTER(own_tid));
    if (!thread && own_tid > 0)
      thread = add_thread(process, own_tid, now);
  }
  return thread;
}

static void
rename_thread(TlPythonProcess *process, Thread *thread, const char *name, gint64 now)
{
  if (!name && !thread->name && thread->task.tid == process->pid)
    name = "MainThread";
  if (!name || g_strcmp0(name, thread->name) == 0)
    return;

  g_free(thread->name);
  thread->name = g_strdup(name);
  tl_recording_name_thread(process->tools->recording, process->pid, thread->task.tid, name);
  if (thread->task.tid == process->gil_tid)
    set_gil_holder(process, NULL, now);
}

static void
update_names(TlPythonProcess *process, gint64 now)
{
  GArray *listed = process->listed;
  guint64 main_interpreter = g_array_index(listed, TlListedThread, listed->len - 1).interpreter;
  g_autofree char *command = tl_proc_read_command(process->pid);

  if (command && g_strcmp0(command, process->command) != 0) {
    tl_recording_name_process(process->tools->recording, process->pid, command);
    g_free(process->command);
    process->command = g_steal_pointer(&command);
  }

  tl_remote_fetch(process->tools->remote, process->pid, &process->name_pages);
  g_autoptr(GHashTable) names =
      tl_python_read_thread_names(get_heap(process), main_interpreter, &process->threading);
  GHashTableIter iter;
  gpointer value;
  g_hash_table_iter_init(&iter, process->threads);
  while (g_hash_table_iter_next(&iter, NULL, &value)) {
    Thread *thread = value;
    if (thread->listed == process->tick)
      rename_thread(process, thread,
                    g_hash_table_lookup(names, GSIZE_TO_POINTER(thread->source.id)), now);
  }
  process->next_naming = now + MIN(now - process->last_new_thread, MAX_NAMING_INTERVAL);
}

static void
count_dropped(TlPythonProcess *process, guint64 count)
{
  tl_recording_count_problem(process->tools->recording, "dropped_samples", count,
                             _("A Python stack kept changing while it was read, and was dropped."));
}

/* Asking the kernel costs as much as reading a stack. It is needless for a thread that has moved
 * and holds the GIL, and done more rarely for one that keeps being idle in one place. */
static TlActivity
find_activity(Thread *thread, const TlRecordedSample *sample)
{
  bool has_moved = sample->stack != thread->last_stack;

  thread->last_stack = sample->stack;
  if (has_moved || sample->gil == TL_GIL_HELD)
    thread->readings_to_skip = 0;
  if (sample->gil == TL_GIL_HELD && (has_moved || thread->source.has_advanced))
    return TL_ACTIVITY_RUNNING;
  if (thread->readings_to_skip > 0) {
    thread->readings_to_skip--;
    return TL_ACTIVITY_IDLE;
  }

  TlActivity activity = tl_python_task_read_activity(&thread->task);
  thread->idle_readings = activity == TL_ACTIVITY_IDLE ? thread->idle_readings + 1 : 0;
  thread->readings_to_skip =
      MIN(thread->idle_readings / IDLE_READINGS_A_SKIP, MAX_SKIPPED_READINGS);
  return activity;
}

/* A thread that has entered another interpreter is listed twice, and is sampled in the newer. */
static void
sample_thread(TlPythonProcess *process, Thread *thread, const TlListedThread *listed, gint64 now)
{
  TlPythonStacks *stacks = process->tools->stacks;
  TlRecordedSample sample = {
      .ts = now,
      .pid = process->pid,
      .tid = thread->task.tid,
      .cpu = -1,
      .gil = listed->gil,
      .period = process->tools->period,
  };

  if (thread->sampled == process->tick)
    return;
  thread->source.state = listed->state;
  if (listed->is_unchanged && thread->sampled + 1 == process->tick &&
      tl_python_stacks_may_repeat(stacks, &thread->source))
    sample.stack = thread->last_stack;
  else if (!tl_python_stacks_read(stacks, &thread->source, listed->gil == TL_GIL_NOT_HELD,
                                  &sample.stack))
    count_dropped(process, 1);
  if (!sample.stack)
    return;

  sample.activity = find_activity(thread, &sample);
  tl_recording_add_sample(process->tools->recording, &sample);
  thread->sampled = process->tick;
}

/* A thread of C can leave Python and come back. */
static gboolean
has_ended(gpointer key, gpointer value, gpointer process)
{
  Thread *thread = value;

  return thread->listed != ((TlPythonProcess *)process)->tick &&
         tl_python_task_read_activity(&thread->task) == TL_ACTIVITY_UNKNOWN;
}

/* Returns the last that has the GIL state @gil. */
static Thread *
sample_those_with(TlPythonProcess *process, TlGilState gil, gint64 now)
{
  Thread *last = NULL;

  for (guint i = 0; i < process->listed->len; i++) {
    const TlListedThread *listed = &g_array_index(process->listed, TlListedThread, i);
    Thread *thread = listed->gil == gil ? identify(process, listed, now) : NULL;
    if (!thread)
      continue;
    thread->listed = process->tick;
    thread->source.id = listed->id;
    sample_thread(process, thread, listed, now);
    last = thread;
  }
  return last;
}

static void
sample_threads(TlPythonProcess *process, gint64 now)
{
  process->tick++;
  tl_python_stacks_begin(process->tools->stacks, process->pid, &process->runtime.layout,
                         &process->code_watch);
  /* The holder is first, since it moves. Where interpreters have a GIL each, the oldest that is
   * held is shown. */
  const Thread *holder = sample_those_with(process, TL_GIL_HELD, now);
  sample_those_with(process, TL_GIL_UNKNOWN, now);
  sample_those_with(process, TL_GIL_NOT_HELD, now);

  g_clear_pointer(&process->tids, g_hash_table_unref);
  process->n_sampled = process->listed->len;
  if (process->listed->len > 0 && now >= process->next_naming) {
    g_hash_table_foreach_remove(process->threads, has_ended, process);
    update_names(process, now);
  }
  set_gil_holder(process, holder, now);
}

bool
tl_python_process_sample(TlPythonProcess *process, gint64 now, GError **error)
{
  TlRemote *remote = process->tools->remote;

  for (int attempt = 0; attempt < LIST_ATTEMPTS; attempt++) {
    tl_remote_fetch(remote, process->pid, &process->list_pages);
    bool is_listed = tl_python_list_threads(&process->runtime, remote, process->listed);
    if (!(is_listed && process->listed->len > 0) &&
        !tl_python_runtime_is_present(&process->runtime, remote))
      return false;
    if (is_listed) {
      process->was_readable |= process->listed->len > 0;
      tl_python_mark_unchanged(&process->runtime, remote, process->listed, &process->gil_history);
      sample_threads(process, now);
      return true;
    }
  }

  if (process->was_readable) {
    count_dropped(process, process->n_sampled);
  } else if (++process->unreadable_ticks > MAX_UNREADABLE_TICKS) {
    tl_python_runtime_refuse(&process->runtime, TL_ERROR_UNSUPPORTED, error);
    return false;
  }
  return true;
}
