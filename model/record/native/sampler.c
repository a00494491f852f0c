#include "record/native/sampler.h"

#include "record/native/events.h"
#include "record/native/naming.h"
#include "record/native/threads.h"
#include "record/native/unwinder.h"
#include "record/proc.h"

#include <glib/gi18n-lib.h>

/* Not 1,000, which would keep step with much that programs do. */
#define DEFAULT_RATE 999

typedef struct {
  int pid;
  int tid;
} Task;

typedef struct {
  TlRecording *recording;
  int pid;
  gint64 period;

  TlEvents *events;
  TlThreads *threads;
  TlCode *code;
  TlUnwinder unwinder;
  TlNaming *naming;
  TlJit *jit;
  /* A TlUnnamedSample. */
  TlBuffer sample;
  guint64 n_lost;

  /* While attaching: of Task, those that were not yet watched at the time @listed_at. */
  GArray *unwatched;
  gint64 listed_at;
} Sampler;

/* Records */

static void
take_sample(Sampler *self, const TlPerfRecord *record)
{
  const TlPerfCommon *at = tl_perf_common(record);
  TlPerfSample sample = tl_perf_read_sample(record);

  tl_threads_note_running(self->threads, at);
  self->sample.size = 0;
  tl_buffer_push(&self->sample, TlUnnamedSample)->sample =
      (TlRecordedSample){at->time, at->pid, at->tid, (int)at->cpu, .period = self->period};
  tl_unwinder_walk(&self->unwinder, self->code, at->pid, &sample, &self->sample);
  tl_naming_add(self->naming, tl_buffer_items(&self->sample, TlUnnamedSample), self->sample.size);
}

static void
add_mapping(Sampler *self, int pid, const TlMapping *mapping)
{
  tl_code_map(self->code, pid, *mapping);
  if (self->jit)
    tl_jit_note_mapping(self->jit, pid, mapping->path);
}

static void
take_mapping(Sampler *self, const TlPerfMapping *record)
{
  TlMapping mapping = {record->start, record->start + record->size, record->offset, record->path,
                       .executable = true};

  if (record->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
    mapping.build_id = tl_build_id(record->build_id, record->build_id_size);
  add_mapping(self, record->pid, &mapping);
}

static void
take_name(Sampler *self, const TlPerfName *record)
{
  tl_threads_rename(self->threads, record);
  if (!(record->header.misc & PERF_RECORD_MISC_COMM_EXEC))
    return;
  tl_code_forget(self->code, record->pid);
  if (self->jit)
    tl_jit_note_exec(self->jit, record->pid, tl_perf_common(&record->header)->time);
}

static void
take_fork(Sampler *self, const TlPerfTask *record)
{
  tl_threads_fork(self->threads, record);
  if (record->pid != record->tid)
    return;
  tl_code_fork(self->code, record->parent_pid, record->pid);
  if (self->jit)
    tl_jit_note_fork(self->jit, record->parent_pid, record->pid,
                     tl_perf_common(&record->header)->time);
}

static void
take_exit(Sampler *self, const TlPerfTask *record)
{
  if (!tl_threads_exit(self->threads, record))
    return;
  tl_code_forget(self->code, record->pid);
  if (self->jit)
    tl_jit_note_exit(self->jit, record->pid, tl_perf_common(&record->header)->time);
}

static void
count_lost(Sampler *self, guint64 count)
{
  self->n_lost += count;
  tl_recording_count_problem(self->recording, "lost_events", count,
                             _("The kernel lost samples or context switches, because its buffers "
                               "were full. A lower rate prevents this."));
}

static void
take_record(const TlPerfRecord *record, gpointer data)
{
  Sampler *self = data;
  const void *body = record;
  const TlTracepoints *tracepoints;

  switch (record->type) {
  case PERF_RECORD_SAMPLE:
    tracepoints = tl_events_get_tracepoints(self->events, record);
    if (tracepoints)
      tl_threads_read_tracepoint(self->threads, tracepoints, body);
    else
      take_sample(self, record);
    break;
  case PERF_RECORD_SWITCH:
    tl_threads_switch(self->threads, record);
    break;
  case PERF_RECORD_MMAP2:
    take_mapping(self, body);
    break;
  case PERF_RECORD_COMM:
    take_name(self, body);
    break;
  case PERF_RECORD_FORK:
    take_fork(self, body);
    break;
  case PERF_RECORD_EXIT:
    take_exit(self, body);
    break;
  case PERF_RECORD_LOST:
    count_lost(self, ((const TlPerfLoss *)body)->count);
    break;
  case PERF_RECORD_THROTTLE:
    tl_recording_count_problem(self->recording, "throttled", 1,
                               _("The kernel paused sampling. Lower the rate, or raise "
                                 "kernel.perf_event_max_sample_rate."));
    break;
  default:
    break;
  }
}

/* Attaching
 *
 * A thread that starts meanwhile may or may not inherit the events, and must not get them twice.
 * So it is watched only if the records up to the time that it was seen do not tell of it. */

static void
list_unwatched(Sampler *self)
{
  g_autoptr(GArray) pids = g_array_new(FALSE, FALSE, sizeof(int));

  g_array_append_val(pids, self->pid);
  g_array_set_size(self->unwatched, 0);
  for (guint i = 0; i < pids->len; i++) {
    int pid = g_array_index(pids, int, i);
    g_autoptr(GArray) tids = tl_proc_list_threads(pid);
    g_autoptr(GArray) children = tl_proc_list_children(pid);

    /* The recorder can be a descendant of what it records, such as its shell. */
    for (guint j = 0; j < tids->len && pid != getpid(); j++)
      if (!tl_threads_contains(self->threads, g_array_index(tids, int, j)))
        g_array_append_vals(self->unwatched, &(Task){pid, g_array_index(tids, int, j)}, 1);
    g_array_append_vals(pids, children->data, children->len);
  }
  self->listed_at = tl_recording_now();
}

typedef struct {
  Sampler *sampler;
  int pid;
} Listing;

static void
add_listed_mapping(const TlMapping *mapping, gpointer data)
{
  const Listing *listing = data;

  if (mapping->executable)
    add_mapping(listing->sampler, listing->pid, mapping);
}

/* Only a refusal of the target itself is an error. */
static bool
watch_existing(Sampler *self, Task task, bool *watched, GError **error)
{
  g_autoptr(GError) refusal = NULL;

  *watched = tl_events_watch(self->events, task.tid, &refusal);
  if (*watched) {
    tl_threads_add_existing(self->threads, task.pid, task.tid);
  } else if (g_error_matches(refusal, G_IO_ERROR, G_IO_ERROR_NOT_FOUND)) {
    return true;
  } else if (task.pid == self->pid) {
    g_propagate_error(error, g_steal_pointer(&refusal));
    return false;
  } else {
    tl_recording_count_problem(self->recording, "unrecorded_threads", 1,
                               _("Threads of child processes are missing, because the kernel "
                                 "refused to sample them."));
  }
  return true;
}

static bool
watch_unwatched(Sampler *self, GError **error)
{
  int last_pid = 0;

  for (guint i = 0; i < self->unwatched->len; i++) {
    Task task = g_array_index(self->unwatched, Task, i);
    bool watched = false;

    if (!tl_threads_contains(self->threads, task.tid) &&
        !watch_existing(self, task, &watched, error))
      return false;
    if (watched && task.pid != last_pid) {
      tl_read_process_maps(task.pid, add_listed_mapping, &(Listing){self, task.pid}, NULL);
      last_pid = task.pid;
    }
  }

  if (last_pid)
    list_unwatched(self);
  else
    g_array_set_size(self->unwatched, 0);
  return true;
}

/* The sampler */

static gboolean
stop(gpointer state, gint64 now, GError **error)
{
  Sampler *self = state;

  /* The record of a loss is written only when there is room again, which may be never. */
  guint64 n_lost = tl_events_stop(self->events);
  tl_rings_finish(tl_events_get_rings(self->events), take_record, self);
  count_lost(self, n_lost - MIN(n_lost, self->n_lost));

  tl_naming_finish(self->naming);
  tl_unwinder_clear(&self->unwinder);
  tl_code_free(self->code);
  tl_threads_free(self->threads);
  tl_events_free(self->events);
  tl_buffer_clear(&self->sample);
  g_array_unref(self->unwatched);
  g_free(self);
  return TRUE;
}

static gpointer
start(TlRecording *recording, const TlSamplerTarget *target, GError **error)
{
  g_autoptr(TlEvents) events = tl_events_new(target->rate, target->launched, error);
  TlNaming *naming = events ? tl_naming_new(recording, target->jit, error) : NULL;
  if (!naming)
    return NULL;

  Sampler *self = g_new(Sampler, 1);
  *self = (Sampler){
      .recording = recording,
      .pid = target->pid,
      .period = target->shared ? TL_NS_PER_SECOND / target->rate : 0,
      .events = g_steal_pointer(&events),
      .threads = tl_threads_new(recording),
      .code = tl_code_new(recording, target->symbol_folders),
      .naming = naming,
      .jit = tl_naming_get_jit(naming),
      .unwatched = g_array_new(FALSE, FALSE, sizeof(Task)),
  };
  if (!target->launched)
    list_unwatched(self);
  if (target->launched ? tl_events_watch(self->events, target->pid, error)
                       : watch_unwatched(self, error))
    return self;
  stop(self, tl_recording_now(), NULL);
  return NULL;
}

static char **
extend_environment(gpointer state, char **environment)
{
  Sampler *self = state;

  return self->jit ? tl_jit_extend_environment(self->jit, environment) : environment;
}

static int
get_descriptor(gpointer state)
{
  return tl_rings_get_descriptor(tl_events_get_rings(((Sampler *)state)->events));
}

static gboolean
tick(gpointer state, gint64 now, GError **error)
{
  Sampler *self = state;
  gint64 complete_until = tl_rings_read(tl_events_get_rings(self->events), take_record, self);

  if (self->jit)
    tl_jit_catch_up(self->jit);
  return complete_until < self->listed_at || watch_unwatched(self, error);
}

const TlSampler tl_native_sampler = {
    .default_rate = DEFAULT_RATE,
    .start = start,
    .extend_environment = extend_environment,
    .get_descriptor = get_descriptor,
    .tick = tick,
    .stop = stop,
};
