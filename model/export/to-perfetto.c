/* A trace as a Perfetto trace: its tasks, counters, samples and marks. */
#include "export/to-perfetto.h"

#include "analysis/call-sources.h"
#include "build/kernel/vocabulary.h"
#include "export/replay.h"

#include <math.h>

/* The highest double below 2^64. */
#define MAX_WEIGHT 0x1.fffffffffffffp63
#define CONTEXT_PREFIX "context."

/* Tasks */

/* The kernel's events name a thread by its tid alone, and so does whatever has no process. */
static TlThreadUse *
find_uses(const TlTrace *trace)
{
  TlThreadUse *uses = g_new0(TlThreadUse, trace->thread_limit);

  tl_note_thread_uses(uses, &trace->samples, TL_SAMPLE_UTID, TL_THREAD_BY_NONZERO_IDS);
  for (TlUtid utid = 1; utid < trace->thread_limit; utid++) {
    TlUpid upid = trace->threads[utid].upid;

    if (!upid || (uses[utid] && trace->processes[upid].pid == 0))
      uses[utid] = TL_THREAD_BY_TID_ALONE;
  }
  for (TlTrackId id = 1; id < trace->track_limit; id++)
    if (trace->tracks[id].kind == TL_KIND_MARK)
      uses[trace->tracks[id].owner.utid] = TL_THREAD_BY_TID_ALONE;
  tl_replay_note_uses(trace, uses);
  return uses;
}

static void
describe_threads(TlPerfettoExport *self, bool with_process)
{
  for (TlUtid utid = TL_IDLE_UTID + 1; utid < self->trace->thread_limit; utid++) {
    const TlThread *thread = &self->trace->threads[utid];
    TlPerfettoTask task = {(gint32)self->ids.pids[thread->upid], (gint32)self->ids.tids[utid],
                           tl_trace_string(self->trace, thread->name), NULL, thread->sort_index};

    if (with_process == (thread->upid != 0))
      self->thread_tracks[utid] = tl_perfetto_writer_thread(self->writer, &task);
  }
}

static void
describe_tasks(TlPerfettoExport *self)
{
  const TlTrace *trace = self->trace;
  g_autofree TlThreadUse *uses = find_uses(trace);

  tl_export_ids_init(&self->ids, self->export, 0, G_MAXINT32, uses);
  describe_threads(self, false);
  for (TlUpid upid = 1; upid < trace->process_limit; upid++) {
    const TlProcess *process = &trace->processes[upid];

    self->process_tracks[upid] = tl_perfetto_writer_process(
        self->writer,
        &(TlPerfettoTask){(gint32)self->ids.pids[upid], 0, tl_trace_string(trace, process->name),
                          tl_trace_string(trace, process->labels), process->sort_index});
  }
  describe_threads(self, true);
}

TlPerfettoTrack
tl_perfetto_export_owner(TlPerfettoExport *self, TlOwner owner)
{
  if (owner.utid)
    return self->thread_tracks[owner.utid];
  if (owner.cpu != TL_NO_CPU)
    return tl_perfetto_writer_cpu(self->writer, owner.cpu);
  return self->process_tracks[owner.upid];
}

/* Samples */

TlPerfettoStack
tl_perfetto_export_stack(TlPerfettoExport *self, TlStackId id)
{
  const TlTrace *trace = self->trace;

  if (!id || tl_perfetto_writer_knows_stack(self->writer, id))
    return (TlPerfettoStack){.key = id};

  gsize n_frames = trace->stacks[id].depth + 1;
  TlPerfettoFrame *frames = tl_buffer_reserve(&self->frames, n_frames * sizeof *frames);
  for (TlStackId at = id; at; at = trace->stacks[at].parent) {
    const TlFrame *frame = &trace->frames[trace->stacks[at].frame];

    frames[trace->stacks[at].depth] = (TlPerfettoFrame){
        tl_trace_string(trace, frame->name), tl_trace_string(trace, frame->module),
        tl_trace_string(trace, frame->file), frame->line, frame->address};
  }
  return (TlPerfettoStack){frames, n_frames, id};
}

static void
read_extras(TlExport *export, TlArgsId id, TlBuffer *extras)
{
  gsize count = id ? tl_args_read(export->trace->args, id, &export->args) : 0;

  extras->size = 0;
  for (gsize i = 0; i < count; i++) {
    const TlArg *arg = &tl_buffer_items(&export->args, TlArg)[i];

    if (arg->type == TL_ARG_INT || arg->type == TL_ARG_HEX || arg->type == TL_ARG_BOOL)
      *tl_buffer_push(extras, TlPerfettoExtra) = (TlPerfettoExtra){arg->key, arg->integer};
    else
      export->changes[TL_CHANGE_NO_SAMPLE_ARGUMENTS]++;
  }
}

static void
write_sample(TlPerfettoExport *self, guint32 row, bool triggered, TlBuffer *extras)
{
  const TlTable *samples = &self->trace->samples;
  TlUtid utid = tl_table_get(samples, TL_SAMPLE_UTID, row);
  const char *unit = tl_trace_string(self->trace, tl_table_get(samples, TL_SAMPLE_UNIT, row));
  double weight = tl_cell_to_real(tl_table_get(samples, TL_SAMPLE_WEIGHT, row));
  double whole = weight > 0 ? MIN(round(weight), MAX_WEIGHT) : 0;
  bool is_plain = weight == 1 && g_strcmp0(unit, "samples") == 0;

  self->export->changes[TL_CHANGE_ROUNDED_WEIGHTS] += whole != weight;
  read_extras(self->export, tl_table_get(samples, TL_SAMPLE_ARGS, row), extras);

  TlPerfettoSample sample = {
      .ts = tl_table_get(samples, TL_SAMPLE_TS, row) + self->shift,
      .cpu = (gint32)tl_table_get(samples, TL_SAMPLE_CPU, row),
      .pid = (gint32)self->ids.pids[self->trace->threads[utid].upid],
      .tid = tl_export_ids_tid(&self->ids, utid),
      .stack = tl_perfetto_export_stack(self, tl_table_get(samples, TL_SAMPLE_STACK, row)),
      .extras = tl_buffer_items(extras, TlPerfettoExtra),
      .n_extras = tl_buffer_count(extras, TlPerfettoExtra),
      .unit = is_plain ? NULL : unit,
      .weight = (guint64)whole,
      .triggered = triggered,
  };
  tl_perfetto_writer_sample(self->writer, &sample);
}

static void
write_samples(TlPerfettoExport *self)
{
  const TlLanes *lanes = &self->trace->kinds[TL_KIND_SAMPLE];
  g_auto(TlBuffer) extras = {0};

  self->export->changes[TL_CHANGE_UNTIMED_SAMPLES] = self->trace->samples.n_rows - lanes->n_rows;
  for (const TlLane *lane = lanes->lanes; lane < lanes->lanes + lanes->n_lanes; lane++) {
    TlRowRange rows = tl_export_rows(self->export, lane);
    bool triggered = tl_export_is_triggered(self->export, lane);

    for (guint32 row = rows.first; row < rows.end && tl_perfetto_export_step(self); row++) {
      guint32 sample = tl_lane_get(lane, TL_CALL_SAMPLE, row);

      if (tl_scope_has_sample(self->export->scope, sample))
        write_sample(self, sample, triggered, &extras);
    }
  }
}

/* Counters and marks */

static void
write_counter(TlPerfettoExport *self, const TlTrack *track)
{
  TlRowRange rows = tl_export_rows(self->export, track->lanes);
  if (rows.first == rows.end)
    return;

  TlPerfettoTrack counter =
      tl_perfetto_writer_counter_track(self->writer, tl_perfetto_export_owner(self, track->owner),
                                       tl_trace_string(self->trace, track->name));
  for (TlItem item = {track->lanes, rows.first};
       item.row < rows.end && tl_perfetto_export_step(self); item.row++)
    tl_perfetto_writer_counter(self->writer, counter,
                               tl_export_span(self->export, item).start + self->shift,
                               tl_cell_to_real(tl_item_get(item, TL_COLUMN_LABEL)));
}

/* Without their prefixes, the fields of a record's context cannot make its thread and backtrace a
 * second time. */
static gsize
read_event_args(TlExport *export, TlArgsId id)
{
  gsize count = id ? tl_args_read(export->trace->args, id, &export->args) : 0;
  TlArg *args = tl_buffer_items(&export->args, TlArg);

  for (gsize i = 0; i < count; i++)
    if (g_str_has_prefix(args[i].key, CONTEXT_PREFIX))
      args[i].key += strlen(CONTEXT_PREFIX);
    else if (g_str_has_prefix(args[i].key, "perf_"))
      args[i].key += strlen("perf_");
  return count;
}

/* Whether ftrace has no event of that name that would become rows of other tables. */
static bool
stays_an_event(TlPerfettoExport *self, TlMap *meanings, TlStringId name)
{
  guint32 *known = tl_map_slot(meanings, name);
  const char *call;

  if (!*known)
    *known = 1 + tl_vocabulary_meaning(TL_TRACER_FTRACE,
                                       name ? tl_trace_string(self->trace, name) : "", &call);
  return *known - 1 == TL_MEANS_NOTHING || *known - 1 == TL_MEANS_MARKER;
}

static void
write_marks(TlPerfettoExport *self, const TlLane *lane, TlMap *meanings)
{
  TlExport *export = self->export;
  const TlTable *events = &self->trace->events;
  TlRowRange rows = tl_export_rows(export, lane);

  for (guint32 row = rows.first; row < rows.end && tl_perfetto_export_step(self); row++) {
    guint32 event = tl_lane_get(lane, TL_MARK_EVENT, row);
    TlStringId name = tl_table_get(events, TL_EVENT_NAME, event);
    guint64 cpu = tl_table_get(events, TL_EVENT_CPU, event);
    TlPerfettoCause cause = {
        tl_table_get(events, TL_EVENT_TS, event) + self->shift,
        cpu < TL_PERFETTO_CPU_LIMIT ? (gint32)cpu : 0,
        tl_export_ids_tid(&self->ids, tl_table_get(events, TL_EVENT_UTID, event))};

    if (!stays_an_event(self, meanings, name))
      continue;

    gsize n_args = read_event_args(export, tl_table_get(events, TL_EVENT_ARGS, event));
    tl_perfetto_writer_event(self->writer, cause, tl_trace_string(self->trace, name),
                             tl_buffer_items(&export->args, TlArg), n_args);
    export->changes[TL_CHANGE_NO_EVENTS]--;
    export->changes[TL_CHANGE_PLACED_EVENTS] += cpu >= TL_PERFETTO_CPU_LIMIT;
  }
}

static void
write_counters_and_marks(TlPerfettoExport *self)
{
  g_auto(TlMap) meanings = {0};

  self->export->changes[TL_CHANGE_NO_EVENTS] = tl_export_count_events(self->export);
  for (TlTrackId id = 1; id < self->trace->track_limit; id++) {
    const TlTrack *track = &self->trace->tracks[id];

    if (track->kind == TL_KIND_COUNTER)
      write_counter(self, track);
    else if (track->kind == TL_KIND_MARK)
      write_marks(self, track->lanes, &meanings);
  }
}

/* Scheduling */

static void
write_switch(gpointer writer, const TlPerfettoSwitch *change)
{
  tl_perfetto_writer_switch(writer, change);
}

static void
write_wakeup(gpointer writer, TlPerfettoCause waker, gint32 tid, const char *name)
{
  tl_perfetto_writer_wakeup(writer, waker, tid, name);
}

static void
write_record(gpointer writer, TlPerfettoCause cause, const char *name, const TlArg *args,
             gsize n_args)
{
  tl_perfetto_writer_event(writer, cause, name, args, n_args);
}

/* The whole */

static void
write_bounds(TlPerfettoExport *self)
{
  const TlScope *scope = self->export->scope;
  gint64 start = MAX(scope->from, self->trace->start);
  gint64 end = MIN(scope->to, self->trace->end);

  if (!self->trace->timed || start > end)
    return;
  self->shift = MAX(-start, 0);
  self->export->changes[TL_CHANGE_SHIFTED_TIMES] = self->shift;
  tl_perfetto_writer_bounds(self->writer, start + self->shift, end + self->shift);
}

/* What the tracer lost is as true of the copy. What the importer skipped is not in it. */
static void
write_losses(TlPerfettoExport *self)
{
  for (guint32 i = 0; i < self->trace->n_problems; i++) {
    const TlProblem *problem = &self->trace->problems[i];

    if (g_str_has_prefix(problem->kind, "lost_"))
      tl_perfetto_writer_problem(self->writer, problem->kind, problem->count, problem->message);
  }
}

void
tl_export_perfetto(TlExport *export)
{
  static const TlReplaySink sink = {write_switch, write_wakeup, write_record};
  const TlTrace *trace = export->trace;
  g_autoptr(TlPerfettoWriter) writer = tl_perfetto_writer_new(tl_output_get_stream(export->output));
  g_autofree TlPerfettoTrack *process_tracks = g_new0(TlPerfettoTrack, trace->process_limit);
  g_autofree TlPerfettoTrack *thread_tracks = g_new0(TlPerfettoTrack, trace->thread_limit);
  TlPerfettoExport self = {export, trace, writer, .process_tracks = process_tracks,
                           .thread_tracks = thread_tracks};

  export->n_expected_steps = tl_export_count_all(export);
  write_bounds(&self);
  write_losses(&self);
  describe_tasks(&self);
  tl_perfetto_export_slices(&self);
  tl_replay(export, &self.ids, self.shift, &sink, writer);
  write_counters_and_marks(&self);
  write_samples(&self);
  if (!export->error)
    tl_perfetto_writer_flush(writer, &export->error);
  tl_export_ids_clear(&self.ids);
  tl_buffer_clear(&self.frames);
}
