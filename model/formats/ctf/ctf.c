#include "formats/ctf/ctf.h"

#include "base/error.h"
#include "base/parallel.h"
#include "formats/ctf/metadata-file.h"
#include "formats/ctf/runs.h"
#include "formats/ctf/streams.h"

#include <glib/gi18n-lib.h>

#define METADATA_NAME "metadata"

/* A folder that has a metadata file. It gets a program or an error. */
typedef struct {
  const TlFile *metadata;
  TlCtfProgram *program;
  GError *error;
} Trace;

typedef struct {
  TlBuilder *builder;
  const TlFolder *folder;
  GArray *traces;
  /* TlCtfFile. */
  GPtrArray *files;
  guint64 n_events;
  /* Why the input is refused, should it have no event. */
  GError *first_damage;
} Importer;

static bool
is_metadata(const TlFile *file)
{
  return g_str_equal(file->name, METADATA_NAME);
}

static bool
is_stream(const TlFile *file)
{
  guint8 magic[4];

  return tl_file_read(file, 0, magic, sizeof magic, NULL) == sizeof magic &&
         tl_ctf_is_stream_magic(magic);
}

static bool
recognise(const TlFolder *folder)
{
  for (gsize i = 0; i < folder->n_files; i++) {
    const TlFile *file = folder->files[i];
    if (is_metadata(file) ? tl_ctf_metadata_recognise(file) : is_stream(file))
      return true;
  }
  return false;
}

/* Problems */

static void
report(Importer *importer, const char *kind, guint64 count, const GError *error,
       const char *outcome)
{
  tl_builder_problem(importer->builder, kind, count, "%s. %s", error->message, outcome);
  if (!importer->first_damage)
    importer->first_damage = g_error_copy(error);
}

static void
report_damage(Importer *importer, const TlCtfDamage *damage)
{
  if (damage->count > 0)
    report(importer, "damaged_stream", damage->count, damage->first,
           _("The events from there to the next whole packet are missing."));
}

static void
report_file(Importer *importer, const TlCtfFile *file)
{
  report_damage(importer, &file->damage);
  tl_builder_problem(importer->builder, "uuid_mismatch", tl_ctf_file_is_foreign(file),
                     _("A stream has another UUID than its metadata. If it is from another "
                       "trace, its events are misread."));
}

static void
report_run(Importer *importer, const TlCtfRun *run)
{
  TlBuilder *builder = importer->builder;

  report_damage(importer, &run->damage);
  tl_builder_problem(builder, "clock_went_back", run->steps_back,
                     _("The clock goes back within a stream. Its events were sorted by time."));
  tl_builder_problem(builder, "clock_offset", run->offsets_dropped,
                     _("The clock's offset puts events out of range, and was left out."));
  tl_builder_problem(builder, "untimed_events", run->untimed,
                     _("A stream has no timestamps. Its events are all at the clock's origin."));
}

/* Finding the traces and their streams */

static void
clear_trace(gpointer data)
{
  Trace *trace = data;

  g_clear_pointer(&trace->program, tl_ctf_program_free);
  g_clear_error(&trace->error);
}

static void
compile_trace(gsize index, gpointer data)
{
  Trace *trace = &g_array_index((GArray *)data, Trace, index);
  TlCtfMetadata *metadata = tl_ctf_metadata_load(trace->metadata, &trace->error);

  if (metadata)
    trace->program = tl_ctf_program_new(metadata, &trace->error);
  g_prefix_error(&trace->error, "%s: ", trace->metadata->path);
}

/* LTTng's clock is CLOCK_MONOTONIC, with an offset that makes it count from 1970. */
static void
describe_clock(TlBuilder *builder, const TlCtfMetadata *metadata)
{
  const TlCtfClock *clock = g_hash_table_lookup(metadata->clocks, "monotonic");
  guint64 offsets_dropped = 0;
  gint64 zero = clock ? tl_ctf_clock_time(clock, 0, &offsets_dropped) : 0;

  if (zero > 0)
    tl_builder_set_clock(builder, (TlClock){true, true, zero, clock->uuid});
}

static void
find_traces(Importer *importer)
{
  guint majors = 0;

  for (gsize i = 0; i < importer->folder->n_files; i++) {
    Trace trace = {.metadata = importer->folder->files[i]};
    if (is_metadata(trace.metadata))
      g_array_append_val(importer->traces, trace);
  }
  tl_parallel_for(importer->traces->len, compile_trace, importer->traces);

  for (guint i = 0; i < importer->traces->len; i++) {
    const Trace *trace = &g_array_index(importer->traces, Trace, i);

    if (trace->error) {
      report(importer, "damaged_metadata", 1, trace->error, _("That trace is left out."));
      continue;
    }
    majors |= trace->program->metadata->major;
    describe_clock(importer->builder, trace->program->metadata);
    if (trace->program->metadata->is_cut) {
      g_autoptr(GError) cut =
          g_error_new(TL_ERROR, TL_ERROR_DAMAGED,
                      _("%s: the end of the file is cut off or damaged"), trace->metadata->path);
      report(importer, "damaged_metadata", 1, cut, _("Events declared from there on are missing."));
    }
  }
  tl_builder_set_format(importer->builder, majors == 1   ? "CTF 1.8"
                                           : majors == 2 ? "CTF 2"
                                                         : "CTF 1.8, CTF 2");
}

static int
compare_trace_path(const void *path, const void *trace)
{
  return strcmp(path, ((const Trace *)trace)->metadata->path);
}

static const Trace *
find_trace_of(const Importer *importer, const TlFile *file)
{
  g_autofree char *path = g_strdup_printf(
      "%.*s" METADATA_NAME, (int)(strlen(file->path) - strlen(file->name)), file->path);

  if (importer->traces->len == 0)
    return NULL;
  return bsearch(path, importer->traces->data, importer->traces->len, sizeof(Trace),
                 compare_trace_path);
}

static void
scan_file(gsize index, gpointer data)
{
  tl_ctf_file_scan(g_ptr_array_index((GPtrArray *)data, index));
}

static void
find_packets(Importer *importer)
{
  for (gsize i = 0; i < importer->folder->n_files; i++) {
    const TlFile *file = importer->folder->files[i];
    const Trace *trace = find_trace_of(importer, file);

    if (trace && trace->program && file != trace->metadata) {
      g_ptr_array_add(importer->files, tl_ctf_file_new(file, trace->program));
    } else if (!trace && is_stream(file)) {
      g_autoptr(GError) error =
          g_error_new(TL_ERROR, TL_ERROR_DAMAGED,
                      _("%s: this CTF stream has no “metadata” file beside it"), file->path);
      report(importer, "missing_metadata", 1, error, _("It is left out."));
    }
  }

  tl_parallel_for(importer->files->len, scan_file, importer->files);
  for (guint i = 0; i < importer->files->len; i++)
    report_file(importer, importer->files->pdata[i]);
}

static void
read_events(Importer *importer, TlRecords *records)
{
  g_autoptr(GArray) streams = tl_ctf_join_streams(importer->files, importer->builder);
  g_autoptr(GArray) runs = tl_ctf_transcribe(streams, records);

  for (guint i = 0; i < runs->len; i++) {
    const TlCtfRun *run = &g_array_index(runs, TlCtfRun, i);

    importer->n_events += run->n_events;
    report_run(importer, run);
  }
}

static bool
import_folder(TlImport *import, const TlFolder *folder, GError **error)
{
  g_autoptr(GArray) traces = g_array_new(FALSE, FALSE, sizeof(Trace));
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)tl_ctf_file_free);
  g_autoptr(TlRecords) records = tl_records_new(import->builder);
  Importer importer = {import->builder, folder, traces, files};

  g_array_set_clear_func(traces, clear_trace);
  find_traces(&importer);
  find_packets(&importer);
  read_events(&importer, records);

  g_autoptr(GError) damage = importer.first_damage;
  if (g_cancellable_set_error_if_cancelled(import->cancellable, error))
    return false;
  if (damage && importer.n_events == 0) {
    g_propagate_error(error, g_steal_pointer(&damage));
    return false;
  }
  return tl_records_finish(records, import->cancellable, error);
}

const TlFormat tl_format_ctf = {
    .recognise_folder = recognise,
    .import_folder = import_folder,
};
