/* A trace as Chrome's JSON: its names, counters, marks and samples. */
#include "export/to-json.h"

#include "analysis/call-sources.h"
#include "export/replay.h"
#include "sql/value.h"
#include "store/describe.h"

#include <glib/gi18n-lib.h>

/* Processes and threads */

static void
write_with_arg(TlJsonExport *self, char phase, TlJsonPlace place, gint64 ts, const char *name,
               TlArg arg)
{
  tl_json_export_begin(self, phase, place, ts);
  tl_json_export_text(self, "name", name);
  tl_json_export_arg_list(self, &arg, 1);
  g_string_append_c(self->text, '}');
}

static void
write_name(TlJsonExport *self, TlJsonPlace place, const char *event, const char *key,
           const char *name)
{
  if (name)
    write_with_arg(self, 'M', place, TL_NO_TIME, event,
                   (TlArg){key, TL_ARG_STRING, .string = name});
}

static void
write_order(TlJsonExport *self, TlJsonPlace place, const char *event, gint32 index)
{
  if (index)
    write_with_arg(self, 'M', place, TL_NO_TIME, event,
                   (TlArg){"sort_index", TL_ARG_INT, .integer = index});
}

TlJsonPlace
tl_json_export_place(TlJsonExport *self, TlOwner owner)
{
  TlUpid upid = owner.utid ? self->trace->threads[owner.utid].upid : owner.upid;

  if (owner.utid || upid)
    return (TlJsonPlace){upid ? self->ids.pids[upid] : TL_NO_ID,
                         owner.utid ? self->ids.tids[owner.utid] : TL_NO_ID};
  if (!self->system_pid) {
    self->system_pid = tl_export_ids_new(&self->ids);
    write_name(self, (TlJsonPlace){self->system_pid, TL_NO_ID}, "process_name", "name",
               _("System"));
  }
  return (TlJsonPlace){self->system_pid, TL_NO_ID};
}

TlJsonPlace
tl_json_export_new_thread(TlJsonExport *self, TlTrackId id)
{
  g_autofree char *name = tl_describe_track(self->trace, id);
  TlJsonPlace place = tl_json_export_place(self, self->trace->tracks[id].owner);

  place.tid = tl_export_ids_new(&self->ids);
  write_name(self, place, "thread_name", "name", name);
  self->export->changes[TL_CHANGE_TRACKS_AS_THREADS]++;
  return place;
}

static void
write_tasks(TlJsonExport *self)
{
  const TlTrace *trace = self->trace;

  for (TlUpid upid = 1; upid < trace->process_limit && tl_export_step(self->export); upid++) {
    const TlProcess *process = &trace->processes[upid];
    TlJsonPlace place = tl_json_export_place(self, TL_OWNER_PROCESS(upid));

    write_name(self, place, "process_name", "name", tl_trace_string(trace, process->name));
    write_name(self, place, "process_labels", "labels", tl_trace_string(trace, process->labels));
    write_order(self, place, "process_sort_index", process->sort_index);
  }
  for (TlUtid utid = TL_IDLE_UTID; utid < trace->thread_limit && tl_export_step(self->export);
       utid++) {
    TlJsonPlace place = tl_json_export_place(self, TL_OWNER_THREAD(utid));

    write_name(self, place, "thread_name", "name",
               tl_trace_string(trace, trace->threads[utid].name));
    write_order(self, place, "thread_sort_index", trace->threads[utid].sort_index);
  }
}

/* Counters and marks */

/* Readers know a counter by its process and its name, which is the event's, a blank and the key. */
static char *
name_counter(TlJsonExport *self, TlTrackId id, gint64 pid, GHashTable *taken)
{
  const TlTrack *track = &self->trace->tracks[id];
  const char *own = tl_trace_string(self->trace, track->name);
  bool needs_owner = track->owner.utid || track->owner.cpu != TL_NO_CPU || !own;
  g_autofree char *base = needs_owner ? tl_describe_track(self->trace, id) : g_strdup(own);
  char *name = strchr(base, ' ') ? g_strdup(base) : g_strconcat(base, " value", NULL);

  while (!g_hash_table_add(taken, g_strdup_printf("%" G_GINT64_FORMAT " %s", pid, name))) {
    g_autofree char *shorter = name;
    name = g_strdup_printf("%s %u", shorter, id);
  }
  self->export->changes[TL_CHANGE_RENAMED_COUNTERS] += g_strcmp0(name, own) != 0;
  return name;
}

static void
write_counter(TlJsonExport *self, TlTrackId id, TlRowRange rows, GHashTable *taken)
{
  const TlTrack *track = &self->trace->tracks[id];
  TlJsonPlace place = {tl_json_export_place(self, track->owner).pid, TL_NO_ID};
  g_autofree char *name = name_counter(self, id, place.pid, taken);
  char *key = strrchr(name, ' ');

  *key++ = '\0';
  for (TlItem item = {track->lanes, rows.first};
       item.row < rows.end && tl_export_step(self->export); item.row++)
    write_with_arg(
        self, 'C', place, tl_export_span(self->export, item).start, name,
        (TlArg){key, TL_ARG_REAL, .real = tl_cell_to_real(tl_item_get(item, TL_COLUMN_LABEL))});
}

static void
write_marks(TlJsonExport *self, TlTrackId id, TlRowRange rows)
{
  const TlTrack *track = &self->trace->tracks[id];
  const TlTable *events = &self->trace->events;
  TlJsonPlace place = track->owner.utid ? tl_json_export_place(self, track->owner)
                                        : tl_json_export_new_thread(self, id);

  for (TlItem item = {track->lanes, rows.first};
       item.row < rows.end && tl_export_step(self->export); item.row++) {
    tl_json_export_begin(self, 'i', place, tl_item_start(item));
    tl_json_export_text(self, "name",
                        tl_trace_string(self->trace, tl_item_get(item, TL_COLUMN_LABEL)));
    tl_json_export_args(self,
                        tl_table_get(events, TL_EVENT_ARGS, tl_item_get(item, TL_MARK_EVENT)));
    g_string_append_c(self->text, '}');
  }
}

static void
write_counters_and_marks(TlJsonExport *self)
{
  g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  for (TlTrackId id = 1; id < self->trace->track_limit; id++) {
    const TlTrack *track = &self->trace->tracks[id];
    TlRowRange rows = tl_export_rows(self->export, track->lanes);

    if (rows.first < rows.end && track->kind == TL_KIND_COUNTER)
      write_counter(self, id, rows, taken);
    else if (rows.first < rows.end && track->kind == TL_KIND_MARK)
      write_marks(self, id, rows);
  }
}

/* Samples */

static void
write_sample(TlJsonExport *self, guint32 row)
{
  const TlTable *samples = &self->trace->samples;
  TlUtid utid = tl_table_get(samples, TL_SAMPLE_UTID, row);
  gint64 cpu = tl_table_get(samples, TL_SAMPLE_CPU, row);
  TlArgsId args = tl_table_get(samples, TL_SAMPLE_ARGS, row);

  tl_json_export_item(self);
  g_string_append(self->text, "{\"weight\":");
  tl_json_export_real(self, tl_cell_to_real(tl_table_get(samples, TL_SAMPLE_WEIGHT, row)));
  tl_json_export_text(self, "name",
                      tl_trace_string(self->trace, tl_table_get(samples, TL_SAMPLE_UNIT, row)));
  tl_json_export_place_and_time(self,
                                utid ? tl_json_export_place(self, TL_OWNER_THREAD(utid))
                                     : (TlJsonPlace){TL_NO_ID, TL_NO_ID},
                                tl_table_get(samples, TL_SAMPLE_TS, row));
  if (cpu != TL_NO_CPU)
    tl_json_export_integer(self, "cpu", cpu);
  tl_json_export_stack(self, tl_table_get(samples, TL_SAMPLE_STACK, row));
  g_string_append_c(self->text, '}');
  if (args)
    self->export->changes[TL_CHANGE_NO_SAMPLE_ARGUMENTS] +=
        tl_args_read(self->trace->args, args, &self->export->args);
}

static void
write_samples(TlJsonExport *self)
{
  const TlLanes *lanes = &self->trace->kinds[TL_KIND_SAMPLE];

  for (const TlLane *lane = lanes->lanes; lane < lanes->lanes + lanes->n_lanes; lane++) {
    TlRowRange rows = tl_export_rows(self->export, lane);

    if (tl_export_is_triggered(self->export, lane))
      self->export->changes[TL_CHANGE_UNTRIGGERED_SAMPLES] += rows.end - rows.first;
  }
  for (guint32 row = 0; row < self->trace->samples.n_rows && tl_export_step(self->export); row++)
    if (tl_scope_has_sample(self->export->scope, row))
      write_sample(self, row);
}

static void
write_stacks(TlJsonExport *self)
{
  const TlTrace *trace = self->trace;
  g_autofree bool *seen_frames = g_new0(bool, trace->frame_limit);

  for (TlStackId id = 1; id < trace->stack_limit && tl_export_step(self->export); id++) {
    const TlStack *stack = &trace->stacks[id];
    const TlFrame *frame = &trace->frames[stack->frame];

    if (!self->used_stacks[id])
      continue;
    tl_json_export_item(self);
    g_string_append_printf(self->text, "\"%u\":{\"name\":", id);
    tl_value_append_json(self->text, tl_value_text(tl_trace_string(trace, frame->name)));
    tl_json_export_text(self, "category", tl_trace_string(trace, frame->module));
    if (stack->parent)
      g_string_append_printf(self->text, ",\"parent\":\"%u\"", stack->parent);
    g_string_append_c(self->text, '}');
    self->export->changes[TL_CHANGE_NO_FRAME_PLACES] +=
        !seen_frames[stack->frame] && (frame->file || frame->line || frame->address);
    seen_frames[stack->frame] = true;
  }
}

/* The whole */

static void
begin_part(TlJsonExport *self, const char *text)
{
  g_string_append(self->text, text);
  self->has_items = false;
}

void
tl_export_json(TlExport *export)
{
  const TlTrace *trace = export->trace;
  g_autofree bool *used_stacks = g_new0(bool, trace->stack_limit);
  g_autofree TlThreadUse *uses = g_new0(TlThreadUse, trace->thread_limit);
  TlJsonExport self = {export, trace, export->text, .used_stacks = used_stacks};
  guint64 n_marks = tl_export_count_rows(export, TL_KIND_MARK);

  export->changes[TL_CHANGE_EVENTS_AS_SLICES] = n_marks;
  export->changes[TL_CHANGE_NO_EVENTS] = tl_export_count_events(export) - n_marks;
  export->n_expected_steps = tl_export_count_all(export) + trace->flows.n_rows + trace->stack_limit;
  tl_replay_note_uses(trace, uses);
  tl_export_ids_init(&self.ids, export, TL_NO_ID + 1, G_MAXINT64, uses);

  begin_part(&self, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
  write_tasks(&self);
  tl_json_export_slices(&self);
  write_counters_and_marks(&self);
  begin_part(&self, "\n],\"samples\":[");
  write_samples(&self);
  begin_part(&self, "\n],\"stackFrames\":{");
  write_stacks(&self);
  g_string_append(self.text, "\n}");
  tl_json_export_scheduling(&self);
  g_string_append(self.text, "}\n");
  tl_export_ids_clear(&self.ids);
}
