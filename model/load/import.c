#include "load/import.h"

#include "base/error.h"
#include "formats/table.h"
#include "load/archive.h"
#include "load/content.h"
#include "load/fingerprint.h"
#include "load/foreign.h"
#include "load/names.h"

#include <glib/gi18n-lib.h>

#define MAX_NAMED_SKIPS 10

static void
begin_source(TlImporter *importer, const TlOrigin *origin)
{
  g_autofree char *name = tl_escape_unprintable(origin->name);
  TlBuilder *builder = importer->import.builder;

  tl_builder_begin_source(builder, name, importer->input->shift);
  tl_builder_get_source(builder)->input = importer->input_index;
  tl_builder_get_source(builder)->aligned = importer->input->aligned;
}

/* Takes @fingerprint. */
static void
set_fingerprint(TlImporter *importer, char *fingerprint)
{
  TlBuilder *builder = importer->import.builder;

  tl_builder_get_source(builder)->fingerprint =
      tl_builder_get_string(builder, tl_builder_text(builder, fingerprint));
  g_free(fingerprint);
}

/* Each reason starts with a path. */
static void
report_skipped(TlImporter *importer, const GPtrArray *reasons)
{
  for (guint i = 0; i < MIN(reasons->len, MAX_NAMED_SKIPS); i++) {
    g_autofree char *reason = tl_escape_unprintable(reasons->pdata[i]);
    tl_builder_problem(importer->import.builder, "skipped_files", 1, _("Skipped %s"), reason);
  }
  if (reasons->len > MAX_NAMED_SKIPS)
    tl_builder_problem(importer->import.builder, "skipped_files", reasons->len - MAX_NAMED_SKIPS,
                       _("Skipped further files that could not be loaded."));
}

/* Damage under a trace that loaded is a problem. Under one that did not, it may be the cause. */
static void
report_damage(TlImporter *importer, const TlOrigin *origin, const GError *damage, GError *failure)
{
  if (failure) {
    g_autofree char *message = failure->message;

    failure->message = g_error_matches(failure, TL_ERROR, TL_ERROR_NOT_A_TRACE)
                           ? g_strdup(damage->message)
                           : g_strdup_printf("%s (%s)", damage->message, message);
    if (failure->domain == TL_ERROR)
      failure->code = TL_ERROR_DAMAGED;
    return;
  }

  g_autofree char *text = g_strdup_printf("%s: %s", origin->name, damage->message);
  g_autofree char *printable = tl_escape_unprintable(text);
  tl_builder_problem(importer->import.builder, "damaged_file", 1,
                     _("%s. What it held from there on may be missing."), printable);
}

static bool
import_archive(TlImporter *importer, const TlOrigin *origin, const char *kind, TlContent *content,
               GError **damage, GError **error)
{
  g_autoptr(TlFileSet) files =
      tl_archive_extract(kind, content->stream, importer->monitor, damage, error);
  if (!files)
    return false;

  TlOrigin inside = {origin->name, .n_layers = content->n_layers + 1};
  tl_content_drain(content);
  return tl_import_files(importer, &inside, files, false, error);
}

static const TlFormat *
recognise_content(const TlContent *content)
{
  for (const TlFormat *const *format = tl_formats; *format && content->head_size; format++) {
    if ((*format)->recognise_stream &&
        (*format)->recognise_stream(content->head, content->head_size))
      return *format;
  }
  return NULL;
}

static bool
is_wide_text(const TlContent *content)
{
  const char *head = content->head;

  return content->head_size >= 4 && !head[0] != !head[1] && !head[0] == !head[2] &&
         !head[1] == !head[3];
}

static bool
import_plain(TlImporter *importer, const TlOrigin *origin, TlContent *content, GError **error)
{
  bool is_plain_file = origin->on_disk && content->n_layers == 0;

  if (content->head_size == 0) {
    g_set_error_literal(error, TL_ERROR, TL_ERROR_NOT_A_TRACE, _("not a trace: it is empty"));
    return false;
  }
  if (tl_refuse_foreign(content->head, is_plain_file ? origin->name : NULL, error))
    return false;

  const TlFormat *format = recognise_content(content);
  if (!format) {
    g_set_error_literal(error, TL_ERROR, TL_ERROR_NOT_A_TRACE,
                        is_wide_text(content)
                            ? _("not a trace, or UTF-16 with no byte order mark; save it as UTF-8")
                            : _("not a trace in any format that Tracelane reads"));
    return false;
  }

  g_autoptr(TlFingerprinter) fingerprinter =
      importer->fingerprints ? tl_fingerprinter_new(content->stream) : NULL;
  GInputStream *stream =
      fingerprinter ? tl_fingerprinter_get_stream(fingerprinter) : content->stream;

  begin_source(importer, origin);
  if (!format->import_stream(&importer->import, stream, error)) {
    /* The source stays if other files of its folder load. */
    tl_builder_set_format(importer->import.builder, _("not loaded"));
    return false;
  }
  if (fingerprinter)
    set_fingerprint(importer, tl_fingerprinter_finish(fingerprinter, importer->import.cancellable));
  tl_content_drain(content);
  return true;
}

bool
tl_import_stream(TlImporter *importer, const TlOrigin *origin, GInputStream *stream, GError **error)
{
  g_autoptr(TlContent) content =
      tl_content_open(stream, origin->n_layers, importer->monitor, error);
  if (!content)
    return false;

  g_autoptr(GError) failure = NULL;
  g_autoptr(GError) archive_damage = NULL;
  const char *archive_kind = tl_archive_detect(content->head, content->head_size);
  bool imported = archive_kind ? import_archive(importer, origin, archive_kind, content,
                                                &archive_damage, &failure)
                               : import_plain(importer, origin, content, &failure);
  if (!tl_content_check(content, error))
    return false;

  const GError *damage = tl_content_get_damage(content);
  if (damage || archive_damage)
    report_damage(importer, origin, damage ? damage : archive_damage, failure);
  if (!imported)
    g_propagate_error(error, g_steal_pointer(&failure));
  return imported;
}

static const TlFormat *
recognise_folder(const TlFolder *folder)
{
  for (const TlFormat *const *format = tl_formats; *format && folder->n_files; format++) {
    if ((*format)->recognise_folder && (*format)->recognise_folder(folder))
      return *format;
  }
  return NULL;
}

static bool
import_member(TlImporter *importer, const TlOrigin *parent, const TlFile *file, GError **error)
{
  g_autofree char *name = g_build_filename(parent->name, tl_file_get_full_path(file), NULL);
  g_autoptr(GInputStream) stream = tl_file_open_stream(file);
  TlOrigin origin = {name, parent->on_disk, parent->n_layers};

  if (tl_import_stream(importer, &origin, stream, error))
    return true;
  g_prefix_error(error, "%s: ", tl_file_get_full_path(file));
  return false;
}

static bool
import_members(TlImporter *importer, const TlOrigin *origin, const TlFolder *folder, GError **error)
{
  g_autoptr(GPtrArray) skipped = g_ptr_array_new_with_free_func(g_free);
  /* Why the first file that looked like a trace did not load. */
  g_autoptr(GError) refusal = NULL;

  for (gsize i = 0; i < folder->n_files; i++) {
    g_autoptr(GError) failure = NULL;

    if (import_member(importer, origin, folder->files[i], &failure))
      continue;
    if (!tl_monitor_check(importer->monitor, error))
      return false;
    g_ptr_array_add(skipped, g_strdup(failure->message));
    if (!refusal &&
        (folder->n_files == 1 || !g_error_matches(failure, TL_ERROR, TL_ERROR_NOT_A_TRACE)))
      refusal = g_steal_pointer(&failure);
  }

  if (skipped->len < folder->n_files) {
    report_skipped(importer, skipped);
    return true;
  }
  if (refusal)
    g_propagate_error(error, g_steal_pointer(&refusal));
  else
    g_set_error_literal(error, TL_ERROR, TL_ERROR_NOT_A_TRACE,
                        folder->n_files ? _("not a trace, and none of the files in it is one")
                                        : _("not a trace: it holds no files"));
  return false;
}

static bool
looks_like_trace(TlImporter *importer, const TlFile *file)
{
  g_autoptr(GInputStream) stream = tl_file_open_stream(file);
  g_autoptr(TlContent) content = tl_content_open(stream, 0, importer->monitor, NULL);

  return content && recognise_content(content);
}

/* Other traces in the folder of one are on other clocks, so they are named and not loaded. */
static void
report_bystanders(TlImporter *importer, const TlFormat *loaded, const TlFolder *folder)
{
  g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);

  for (const TlFormat *const *format = tl_formats; *format; format++) {
    if (*format != loaded && (*format)->recognise_folder && (*format)->recognise_folder(folder))
      g_ptr_array_add(reasons, g_strdup(_("a trace folder of another format; open it by itself")));
  }
  for (gsize i = 0; i < folder->n_files; i++) {
    const TlFile *file = folder->files[i];

    if (looks_like_trace(importer, file))
      g_ptr_array_add(reasons, g_strdup_printf(_("%s: it is a trace of its own; open it by itself"),
                                               tl_file_get_full_path(file)));
  }
  report_skipped(importer, reasons);
}

static bool
import_folder(TlImporter *importer, const TlOrigin *origin, const TlFormat *format,
              const TlFolder *folder, GError **error)
{
  begin_source(importer, origin);
  if (!format->import_folder(&importer->import, folder, error))
    return false;
  if (importer->fingerprints)
    set_fingerprint(importer, tl_fingerprint_folder(folder));
  report_bystanders(importer, format, folder);
  return true;
}

bool
tl_import_files(TlImporter *importer, const TlOrigin *origin, TlFileSet *files, bool as_whole,
                GError **error)
{
  const TlFolder *folder = tl_file_set_finish(files);
  const TlFormat *format = recognise_folder(folder);
  bool imported = format ? import_folder(importer, origin, format, folder, error)
                         : !as_whole && import_members(importer, origin, folder, error);

  if (imported)
    report_skipped(importer, tl_file_set_get_skipped(files));
  return imported;
}
