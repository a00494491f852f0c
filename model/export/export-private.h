/* What the writers of the formats share while one export runs. */
#pragma once

#include "export/export.h"

struct TlExport {
  const TlExportOptions *options;
  const TlTrace *trace;
  TlScope *scope;
  TlOutput *output;
  guint64 *changes;
  GCancellable *cancellable;
  /* The first, after which every loop should stop. */
  GError *error;
  guint64 n_steps;
  guint64 n_expected_steps;
  /* For a format that is text: what is not written yet. */
  GString *text;
  TlBuffer args;
};

void tl_export_perfetto(TlExport *export);
void tl_export_json(TlExport *export);
void tl_export_folded(TlExport *export);
void tl_export_sqlite(TlExport *export);

/* Writes the text so far, and reports progress. Returns whether to go on. */
bool tl_export_pause(TlExport *export);

#define TL_EXPORT_STEPS_BETWEEN_PAUSES 16384
#define TL_EXPORT_TEXT_SIZE ((gsize)256 * 1024)

/* To be called for each row. Returns whether to go on. */
static inline bool
tl_export_step(TlExport *export)
{
  if (G_UNLIKELY(++export->n_steps % TL_EXPORT_STEPS_BETWEEN_PAUSES == 0 ||
                 export->text->len >= TL_EXPORT_TEXT_SIZE))
    return tl_export_pause(export);
  return !export->error;
}

/* The rows in the range, which for a counter start with the value that holds at its start. */
TlRowRange tl_export_rows(const TlExport *export, const TlLane *lane);
guint64 tl_export_count_rows(const TlExport *export, TlKind kind);
/* Of every kind but calls, which are only drawn. */
guint64 tl_export_count_all(const TlExport *export);
guint64 tl_export_count_events(const TlExport *export);
guint64 tl_export_count_flows(const TlExport *export);
/* The inner slices of a range with no length. Nothing nests in a slice that takes no time. */
guint64 tl_export_count_flattened(const TlExport *export);

static inline bool
tl_export_has_time(const TlExport *export, gint64 ts)
{
  return !export->scope->ranged ||
         (ts >= export->scope->from && ts < tl_scope_limit(export->scope));
}

/* Finds the slices of a flow, and returns whether the range has both. */
bool tl_export_flow(const TlExport *export, guint32 row, TlItem *from, TlItem *to);

/* Whether a lane's samples were taken because something happened, and not by a clock. */
bool tl_export_is_triggered(const TlExport *export, const TlLane *samples);

/* A row, cut to the range. */
typedef struct {
  gint64 start;
  gint64 end;
  /* It never ends, or else only with the slice around it. */
  bool open;
} TlExportSpan;

static inline TlExportSpan
tl_export_span(const TlExport *export, TlItem item)
{
  const TlScope *scope = export->scope;
  gint64 start = tl_item_start(item);
  gint64 end = start + tl_item_get(item, TL_COLUMN_DUR);

  if (scope->ranged) {
    start = MAX(start, scope->from);
    end = CLAMP(end, start, scope->to);
  }
  return (TlExportSpan){start, end, tl_item_get(item, TL_COLUMN_OPEN)};
}

/* A slice's CPU time, or -1. That of a slice that was cut is unknown. */
static inline gint64
tl_export_thread_time(TlItem slice, TlExportSpan span)
{
  bool is_whole = span.end - span.start == tl_item_get(slice, TL_COLUMN_DUR);

  return is_whole ? tl_item_get(slice, TL_SLICE_THREAD_DUR) : -1;
}

/* Reads a set into export->args for a format that puts @prefix before each key. Keys lose that
 * prefix, or the other format's, and those that would be too long are left out. */
gsize tl_export_read_args(TlExport *export, TlArgsId id, const char *prefix);
