#include "load/load.h"

#include "base/error.h"
#include "build/symbols.h"
#include "load/directory.h"
#include "load/enclosing.h"
#include "load/import.h"
#include "load/names.h"
#include "load/stream.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The rest of the progress is for the builder to finish in. */
#define READING_SHARE 0.9

typedef struct {
  TlImporter importer;
  /* The trace folders that were opened by way of a file in them. */
  GHashTable *enclosing_folders;
} Load;

typedef struct {
  GInputStream *source;
  TlMonitor *monitor;
} Counted;

static gssize
read_counted(gpointer state, guint8 *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  Counted *counted = state;
  gssize n_read = g_input_stream_read(counted->source, buffer, size, cancellable, error);

  return n_read >= 0 && tl_monitor_count_input(counted->monitor, n_read, error) ? n_read : -1;
}

static bool
load_stream(Load *load, const TlOrigin *origin, GInputStream *source, GError **error)
{
  Counted counted = {source, load->importer.monitor};
  g_autoptr(GInputStream) stream = tl_stream_new(read_counted, &counted, NULL);

  return tl_import_stream(&load->importer, origin, stream, error);
}

static bool
has_changed(int descriptor, const struct stat *before)
{
  struct stat now;

  return fstat(descriptor, &now) == 0 &&
         (now.st_size != before->st_size || now.st_mtim.tv_sec != before->st_mtim.tv_sec ||
          now.st_mtim.tv_nsec != before->st_mtim.tv_nsec);
}

static bool
load_descriptor(Load *load, const TlOrigin *origin, int descriptor, GError **error)
{
  g_autoptr(GInputStream) source = g_unix_input_stream_new(descriptor, FALSE);
  struct stat status;

  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
    return load_stream(load, origin, source, error);

  tl_monitor_expect(load->importer.monitor, status.st_size);
  bool loaded = load_stream(load, origin, source, error);
  tl_builder_problem(load->importer.import.builder, "changed_file",
                     loaded && has_changed(descriptor, &status),
                     _("The file changed while it was read, so rows may be missing or wrong."));
  return loaded;
}

static bool
load_file(Load *load, const TlOrigin *origin, GError **error)
{
  /* Without O_NONBLOCK, the wait for a named pipe's writer could not be cancelled. */
  int descriptor = open(origin->name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (descriptor < 0) {
    tl_set_error_from_errno(error);
    return false;
  }

  bool loaded = load_descriptor(load, origin, descriptor, error);
  close(descriptor);
  return loaded;
}

static bool
load_directory(Load *load, const char *path, bool as_whole, GError **error)
{
  g_autoptr(TlFileSet) files = tl_directory_list(path, load->importer.monitor, error);

  return files && tl_import_files(&load->importer, &(TlOrigin){path, .on_disk = true}, files,
                                  as_whole, error);
}

/* A stream file that has strayed from its folder: its importer can say what is missing. */
static bool
load_stray_part(Load *load, const char *path, guint64 size, GError **error)
{
  g_autofree char *parent = g_path_get_dirname(path);
  g_autofree char *name = g_path_get_basename(path);
  g_autoptr(TlFileSet) files = tl_file_set_new_on_disk(parent, load->importer.monitor);

  return tl_file_set_add(files, name, 0, size, error) &&
         tl_import_files(&load->importer, &(TlOrigin){path, .on_disk = true}, files, true, error);
}

/* Fails and sets no error if the file is no part of a trace folder. */
static bool
load_as_part(Load *load, const char *path, guint64 size, GError **error)
{
  g_autofree char *folder = tl_find_enclosing_folder(path);

  if (!folder)
    return load_stray_part(load, path, size, error);
  if (g_hash_table_contains(load->enclosing_folders, folder))
    return true;
  return load_directory(load, folder, true, error) &&
         g_hash_table_add(load->enclosing_folders, g_steal_pointer(&folder));
}

static bool
load_path(Load *load, const char *path, GError **error)
{
  struct stat status;

  if (stat(path, &status) != 0) {
    tl_set_error_from_errno(error);
    return false;
  }
  if (S_ISDIR(status.st_mode))
    return load_directory(load, path, false, error);

  TlOrigin origin = {path, .on_disk = S_ISREG(status.st_mode)};
  g_autoptr(GError) as_file = NULL;
  g_autoptr(GError) as_part = NULL;

  if (load_file(load, &origin, &as_file))
    return true;
  if (origin.on_disk && g_error_matches(as_file, TL_ERROR, TL_ERROR_NOT_A_TRACE) &&
      load_as_part(load, path, status.st_size, &as_part))
    return true;
  g_propagate_error(error, as_part ? g_steal_pointer(&as_part) : g_steal_pointer(&as_file));
  return false;
}

static bool
is_standard_input(const TlLoadInput *input)
{
  return g_str_equal(input->path, "-");
}

static const char *
input_name(const TlLoadInput *input)
{
  return is_standard_input(input) ? _("standard input") : input->path;
}

static void
propagate_named(GError **error, const GError *failure, const TlLoadInput *input)
{
  g_autofree char *message = g_strdup_printf("%s: %s", input_name(input), failure->message);
  g_autofree char *line = tl_escape_unprintable(g_strchomp(message));

  g_set_error_literal(error, failure->domain, failure->code, line);
}

static bool
read_input(Load *load, const TlLoadInput *input, GError **error)
{
  TlOrigin origin = {input_name(input)};

  if (input->stream)
    return load_stream(load, &origin, input->stream, error);
  if (is_standard_input(input))
    return load_descriptor(load, &origin, STDIN_FILENO, error);
  return load_path(load, input->path, error);
}

static bool
load_input(Load *load, const TlLoadInput *input, GError **error)
{
  g_autoptr(GError) failure = NULL;
  g_autoptr(GError) stop = NULL;

  load->importer.input = input;
  bool loaded = read_input(load, input, &failure);

  /* An importer may have taken the order to stop for a fault of the file. */
  bool stopped = !tl_monitor_check(load->importer.monitor, &stop);
  if (stop || failure)
    propagate_named(error, stop ? stop : failure, input);
  return loaded && !stopped;
}

TlTrace *
tl_load(const TlLoadInput *inputs, gsize n_inputs, const TlLoadOptions *options,
        GCancellable *cancellable, GError **error)
{
  static const TlLoadOptions defaults = {0};

  g_return_val_if_fail(n_inputs > 0, NULL);
  options = options ? options : &defaults;

  g_autoptr(TlMonitor) monitor = tl_monitor_new(options, cancellable);
  g_autoptr(TlBuilder) builder = tl_builder_new();
  g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  GCancellable *stop = tl_monitor_get_cancellable(monitor);
  Load load = {{{builder, stop, options->run}, monitor, options->fingerprints}, folders};

  tl_builder_set_symbol_folders(builder, options->symbol_folders, stop);
  for (gsize i = 0; i < n_inputs; i++) {
    tl_monitor_begin(monitor, READING_SHARE * (i + 1) / n_inputs);
    load.importer.input_index = i;
    if (!load_input(&load, &inputs[i], error))
      return NULL;
  }
  tl_monitor_report(monitor, READING_SHARE);

  g_autoptr(GError) failure = NULL;
  g_autoptr(GError) cause = NULL;
  g_autoptr(TlTrace) trace = tl_builder_finish(builder, stop, &failure);
  if (!tl_monitor_check(monitor, &cause) || !trace) {
    propagate_named(error, cause ? cause : failure, &inputs[0]);
    return NULL;
  }
  tl_monitor_report(monitor, 1);
  return g_steal_pointer(&trace);
}
