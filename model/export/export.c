#include "export/export-private.h"
#include "formats/json/arguments.h"
#include "formats/perfetto/schema.h"

#include <glib/gi18n-lib.h>

const TlExportFormat tl_export_formats[] = {
    {"perfetto", ".pftrace", N_("Perfetto Trace"),
     N_("Holds slices, flows, counters, scheduling and samples. It cannot hold negative times, "
        "64-bit ids or samples with no time."),
     tl_export_perfetto},
    {"json", ".json", N_("Chrome JSON"),
     N_("Holds slices, flows, counters, scheduling and samples, as text. It cannot hold named "
        "tracks, or the files and lines of frames."),
     tl_export_json},
    {"folded", ".folded", N_("Folded Stacks"),
     N_("Holds the flame graph: each stack of names, with its weight. It cannot hold times, "
        "threads or anything else."),
     tl_export_folded},
    {"sqlite", ".sqlite", N_("SQLite Database"),
     N_("Holds every table of the SQL panel, for other programs. It cannot be opened as a trace."),
     tl_export_sqlite},
    {NULL},
};

/* The range */

TlRowRange
tl_export_rows(const TlExport *export, const TlLane *lane)
{
  TlRowRange rows = tl_scope_rows(export->scope, lane);

  if (lane->kind == TL_KIND_COUNTER && rows.first > 0 &&
      export->scope->from <= export->trace->end &&
      (rows.first == rows.end || tl_lane_get(lane, TL_COLUMN_TS, rows.first) > export->scope->from))
    rows.first--;
  return rows;
}

guint64
tl_export_count_rows(const TlExport *export, TlKind kind)
{
  const TlLanes *lanes = &export->trace->kinds[kind];
  guint64 count = 0;

  for (guint32 i = 0; i < lanes->n_lanes; i++) {
    TlRowRange rows = tl_export_rows(export, &lanes->lanes[i]);
    count += rows.end - rows.first;
  }
  return count;
}

guint64
tl_export_count_all(const TlExport *export)
{
  guint64 count = 0;

  for (TlKind kind = 0; kind < TL_N_KINDS; kind++)
    count += kind == TL_KIND_CALL ? 0 : tl_export_count_rows(export, kind);
  return count;
}

guint64
tl_export_count_events(const TlExport *export)
{
  const TlTable *events = &export->trace->events;
  guint64 count = 0;

  if (!export->scope->ranged)
    return events->n_rows;
  for (guint32 row = 0; row < events->n_rows; row++)
    count += tl_export_has_time(export, tl_table_get(events, TL_EVENT_TS, row));
  return count;
}

static bool
has_slice(const TlExport *export, TlItem slice)
{
  const TlScope *scope = export->scope;
  gint64 start = tl_item_start(slice);

  return tl_export_has_time(export, start) ||
         (start < scope->from && tl_item_end(slice) > scope->from);
}

bool
tl_export_flow(const TlExport *export, guint32 row, TlItem *from, TlItem *to)
{
  const TlTrace *trace = export->trace;

  *from = tl_trace_item(trace, TL_KIND_SLICE, tl_table_get(&trace->flows, TL_FLOW_FROM, row));
  *to = tl_trace_item(trace, TL_KIND_SLICE, tl_table_get(&trace->flows, TL_FLOW_TO, row));
  return has_slice(export, *from) && has_slice(export, *to);
}

guint64
tl_export_count_flows(const TlExport *export)
{
  guint64 count = 0;
  TlItem from;
  TlItem to;

  for (guint32 row = 0; row < export->trace->flows.n_rows; row++)
    count += tl_export_flow(export, row, &from, &to);
  return count;
}

guint64
tl_export_count_flattened(const TlExport *export)
{
  const TlScope *scope = export->scope;
  const TlLanes *slices = &export->trace->kinds[TL_KIND_SLICE];
  guint64 count = 0;

  for (guint32 i = 0; scope->ranged && scope->from == scope->to && i < slices->n_lanes; i++) {
    TlRowRange rows = tl_export_rows(export, &slices->lanes[i]);
    count += slices->lanes[i].depth > 0 ? rows.end - rows.first : 0;
  }
  return count;
}

/* The trace does not keep which samples were triggered, but they alone never last, unless there
 * were too few to tell the period by. */
bool
tl_export_is_triggered(const TlExport *export, const TlLane *samples)
{
  const char *unit = tl_trace_string(export->trace, export->trace->tracks[samples->track].name);

  return tl_lane_get(samples, TL_COLUMN_DUR, samples->n_rows - 1) == 0 &&
         g_strcmp0(unit, "samples") != 0;
}

/* Arguments */

static const char *
bare_key(const char *key)
{
  if (g_str_has_prefix(key, TL_JSON_ARGS_PREFIX))
    return key + strlen(TL_JSON_ARGS_PREFIX);
  return g_str_has_prefix(key, TL_PF_ANNOTATION_PREFIX) ? key + strlen(TL_PF_ANNOTATION_PREFIX)
                                                        : key;
}

gsize
tl_export_read_args(TlExport *export, TlArgsId id, const char *prefix)
{
  gsize count = id ? tl_args_read(export->trace->args, id, &export->args) : 0;
  TlArg *args = tl_buffer_items(&export->args, TlArg);
  gsize n_kept = 0;

  for (gsize i = 0; i < count; i++) {
    const char *key = bare_key(args[i].key);

    if (strlen(prefix) + strlen(key) > TL_JSON_MAX_KEY) {
      export->changes[TL_CHANGE_LONG_ARGUMENTS]++;
      continue;
    }
    export->changes[TL_CHANGE_PREFIXED_ARGUMENTS] += !g_str_has_prefix(args[i].key, prefix);
    args[n_kept] = args[i];
    args[n_kept++].key = key;
  }
  return n_kept;
}

/* Running */

bool
tl_export_pause(TlExport *export)
{
  const TlExportOptions *options = export->options;
  GString *text = export->text;

  if (!export->error && !g_cancellable_set_error_if_cancelled(export->cancellable, &export->error))
    g_output_stream_write_all(tl_output_get_stream(export->output), text->str, text->len, NULL,
                              export->cancellable, &export->error);
  g_string_truncate(text, 0);
  if (options->progress && export->n_expected_steps)
    options->progress(MIN((double)export->n_steps / (double)export->n_expected_steps, 1),
                      options->progress_data);
  return !export->error;
}

bool
tl_export(const TlExportOptions *options, TlOutput *output, TlExportChanges *changes,
          GCancellable *cancellable, GError **error)
{
  const TlScope *given = options->scope;
  g_autoptr(TlScope) scope = given->ranged
                                 ? tl_scope_new(given->trace, given->from, given->to, NULL, 0)
                                 : tl_scope_new_whole(given->trace);
  g_autoptr(GString) text = g_string_new(NULL);
  TlExport export = {options,         scope->trace, scope,       output,
                     changes->counts, cancellable,  .text = text};

  *changes = (TlExportChanges){0};
  for (guint32 row = 0; scope->ranged && row < scope->trace->samples.n_rows; row++)
    changes->counts[TL_CHANGE_UNTIMED_SAMPLES] +=
        tl_table_get(&scope->trace->samples, TL_SAMPLE_TS, row) == TL_NO_TIME;

  options->format->write(&export);
  tl_buffer_clear(&export.args);
  if (tl_export_pause(&export))
    return tl_output_finish(output, error);
  g_propagate_error(error, export.error);
  return tl_output_blame(output, error);
}
