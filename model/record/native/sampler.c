#include "record/native/sampler.h"

#include "record/native/attachment.h"
#include "record/native/naming.h"
#include "record/native/unwinder.h"

#include <glib/gi18n-lib.h>

/* Not 1,000, which would keep step with much that programs do. */
#define DEFAULT_RATE 999

typedef struct {
  TlRecording *recording;
  gint64 period;

  TlEvents *events;
  TlThreads *threads;
  TlSiteFinder *finder;
  TlUnwinder unwinder;
  TlNaming *naming;
  TlJit *jit;
  /* A TlUnnamedSample. */
  TlBuffer sample;
  guint64 n_lost;
  /* Idle for a program that was launched. */
  TlAttachment attachment;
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
  tl_unwinder_walk(&self->unwinder, self->finder, at->pid, &sample, &self->sample);
  tl_naming_add(self->naming, tl_buffer_items(&self->sample, TlUnnamedSample), self->sample.size);
}

static void
add_mapping(int pid, const TlMapping *mapping, gpointer data)
{
  Sampler *self = data;

  if (!mapping->executable)
    return;
  tl_site_finder_add_mapping(self->finder, pid, *mapping);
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
  add_mapping(record->pid, &mapping, self);
}

static void
take_name(Sampler *self, const TlPerfName *record)
{
  tl_threads_rename(self->threads, record);
  if (!(record->header.misc & PERF_RECORD_MISC_COMM_EXEC))
    return;
  tl_site_finder_forget(self->finder, record->pid);
  if (self->jit)
    tl_jit_note_exec(self->jit, record->pid, tl_perf_common(&record->header)->time);
}

static void
take_fork(Sampler *self, const TlPerfTask *record)
{
  tl_threads_fork(self->threads, record);
  if (record->pid != record->tid)
    return;
  tl_site_finder_fork(self->finder, record->parent_pid, record->pid);
  if (self->jit)
    tl_jit_note_fork(self->jit, record->parent_pid, record->pid,
                     tl_perf_common(&record->header)->time);
}

static void
take_exit(Sampler *self, const TlPerfTask *record)
{
  if (!tl_threads_exit(self->threads, record))
    return;
  tl_site_finder_forget(self->finder, record->pid);
  if (self->jit)
    tl_jit_note_exit(self->jit, record->pid);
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
  tl_site_finder_free(self->finder);
  tl_threads_free(self->threads);
  tl_events_free(self->events);
  tl_buffer_clear(&self->sample);
  tl_attachment_clear(&self->attachment);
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
      .period = target->shared ? TL_NS_PER_SECOND / target->rate : 0,
      .events = g_steal_pointer(&events),
      .threads = tl_threads_new(recording, target->shared),
      .finder = tl_site_finder_new(recording, target->symbol_folders),
      .naming = naming,
      .jit = tl_naming_get_jit(naming),
  };
  self->attachment = (TlAttachment){recording, self->events, self->threads, add_mapping, self};
  if (target->launched ? tl_events_watch(self->events, target->pid, error)
                       : tl_attachment_start(&self->attachment, target->pid, error))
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

  tl_naming_catch_up(self->naming);
  return tl_attachment_continue(&self->attachment, complete_until, error);
}

const TlSampler tl_native_sampler = {
    .default_rate = DEFAULT_RATE,
    .start = start,
    .extend_environment = extend_environment,
    .get_descriptor = get_descriptor,
    .tick = tick,
    .stop = stop,
};
