#include "formats/ltt/ltt.h"

#include "base/error.h"
#include "base/parallel.h"
#include "build/records.h"
#include "formats/ltt/facilities.h"
#include "formats/ltt/markers.h"
#include "formats/ltt/reader.h"

#include <glib/gi18n-lib.h>

/* One stream file on its way to a stream of records. */
typedef struct {
  const TlLttStream *stream;
  const TlLttSchema *schema;
  const TlLttClock *clock;
  TlRecordStream *records;
  /* From an event's id to one more than the type of its records. */
  TlMap types;
  guint64 n_records;
  TlLttLosses losses;
  GError *error;
} Transcript;

static void
clear_transcript(gpointer data)
{
  Transcript *transcript = data;

  tl_map_clear(&transcript->types);
  tl_ltt_losses_clear(&transcript->losses);
  g_clear_error(&transcript->error);
}

static guint32
declare_type(TlRecordStream *records, const TlLttEventType *event)
{
  guint32 type = tl_record_stream_type(records, event->name.text, event->name.size);

  for (const TlLttMember *field = event->fields->members; field; field = field->next) {
    if (!tl_span_is(field->name, "syscall_id") || field->type->kind != TL_LTT_SIGNED)
      continue;
    for (const TlLttMember *label = field->type->members; label; label = label->next)
      tl_record_stream_label(records, type, label->value, label->name.text);
  }
  return type;
}

static void
transcribe_event(const TlLttEvent *event, gpointer data)
{
  Transcript *transcript = data;
  const TlLttStream *stream = transcript->stream;
  TlRecord record = {.cpu = stream->cpu, .tid = stream->tid, .pid = stream->pid};

  if (!tl_ltt_clock_time(transcript->clock, event->cycles, &record.ts)) {
    tl_ltt_losses_add(&transcript->losses, TL_LTT_TIME_OUT_OF_RANGE, event->offset);
    return;
  }

  guint32 *type = tl_map_slot(&transcript->types, event->id);
  if (!*type)
    *type = declare_type(transcript->records, event->type) + 1;
  record.type = *type - 1;
  record.args = tl_ltt_payload_write(&event->payload, tl_record_stream_args(transcript->records));
  tl_record_stream_add(transcript->records, &record);
  transcript->n_records++;
}

static void
transcribe_stream(gsize index, gpointer data)
{
  GArray *transcripts = data;
  Transcript *transcript = &g_array_index(transcripts, Transcript, index);

  tl_ltt_read_events(transcript->stream, transcript->schema, &transcript->losses, transcribe_event,
                     transcript, &transcript->error);
  tl_record_stream_close(transcript->records);
}

static bool
conclude(GArray *transcripts, TlBuilder *builder, GError **error)
{
  guint64 n_records = 0;

  for (guint i = 0; i < transcripts->len; i++) {
    Transcript *transcript = &g_array_index(transcripts, Transcript, i);

    if (transcript->error) {
      g_propagate_error(error, g_steal_pointer(&transcript->error));
      return false;
    }
    tl_ltt_losses_report(&transcript->losses, transcript->stream, transcript->clock, builder);
    n_records += transcript->n_records;
  }
  if (n_records == 0)
    g_set_error_literal(error, TL_ERROR, TL_ERROR_DAMAGED,
                        _("no file of this LTT trace holds an event that can be read"));
  return n_records > 0;
}

static bool
transcribe(TlImport *import, const TlLttFiles *files, const TlLttSchema *schema, GError **error)
{
  bool has_markers = tl_ltt_block_has_markers(&files->header);
  g_autoptr(TlRecords) records = tl_records_new(import->builder);
  g_autoptr(GArray) transcripts = g_array_new(FALSE, FALSE, sizeof(Transcript));

  g_array_set_clear_func(transcripts, clear_transcript);
  for (guint i = 0; i < files->streams->len; i++) {
    const TlLttStream *stream = &g_array_index(files->streams, TlLttStream, i);
    TlTracer tracer = {.kind = has_markers ? TL_TRACER_LTT_2 : TL_TRACER_LTT_0,
                       .overwritten = stream->overwritten};
    Transcript transcript = {.stream = stream,
                             .schema = schema,
                             .clock = &files->header.clock,
                             .records = tl_records_new_stream(records, &tracer)};
    g_array_append_val(transcripts, transcript);
  }
  tl_parallel_for(transcripts->len, transcribe_stream, transcripts);
  return conclude(transcripts, import->builder, error) &&
         tl_records_finish(records, import->cancellable, error);
}

static bool
import_ltt(TlImport *import, const TlFolder *folder, GError **error)
{
  g_auto(TlLttFiles) files = {0};
  g_auto(TlLttSchema) schema;

  tl_ltt_schema_init(&schema);
  if (!tl_ltt_files_find(&files, folder, import->builder, error))
    return false;

  g_autofree char *format = g_strdup_printf("LTT %u.%u", files.header.major, files.header.minor);
  tl_builder_set_format(import->builder, format);
  tl_builder_set_clock(import->builder, (TlClock){.counts_from_1970 = true});

  bool described = tl_ltt_block_has_markers(&files.header)
                       ? tl_ltt_load_markers(&schema, &files, error)
                       : tl_ltt_load_facilities(&schema, &files, folder, import->builder, error);
  return described && transcribe(import, &files, &schema, error);
}

const TlFormat tl_format_ltt = {
    .recognise_folder = tl_ltt_folder_has_streams,
    .import_folder = import_ltt,
};
