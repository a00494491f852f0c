#include "export/output.h"

#include "base/error.h"
#include "load/enclosing.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* As many as Linux follows. */
#define MAX_LINKS 40

struct TlOutput {
  char *name;
  GOutputStream *stream;
  /* Both NULL if it is written directly, and the draft also once it has become the target. */
  char *draft;
  char *target;
};

static bool
fail_with_errno(GError **error)
{
  tl_set_error_from_errno(error);
  return false;
}

static bool
is_same_file(const struct stat *first, const struct stat *second)
{
  return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

/* Inputs */

typedef struct {
  struct stat status;
  /* Without its folder. */
  const char *name;
} File;

/* A sandbox sees a file that the user chose on a file system of its own, with other numbers. */
static bool
is_seen_through_portal(const FTSENT *entry, const File *file)
{
  const struct stat *status = entry->fts_statp;

  return status->st_dev != file->status.st_dev && status->st_size == file->status.st_size &&
         memcmp(&status->st_mtim, &file->status.st_mtim, sizeof status->st_mtim) == 0 &&
         g_str_has_suffix(entry->fts_path, file->name);
}

/* Whether @path is the file, or a folder that leads to it. */
static bool
holds_file(char *path, const File *file)
{
  FTS *walk = fts_open((char *[]){path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
  bool found = false;

  for (FTSENT *entry; walk && !found && (entry = fts_read(walk));)
    found = entry->fts_info == FTS_F &&
            (is_same_file(entry->fts_statp, &file->status) || is_seen_through_portal(entry, file));
  if (walk)
    fts_close(walk);
  return found;
}

static bool
is_part_of(const char *input, const File *file)
{
  struct stat status;

  if (g_str_equal(input, "-"))
    return fstat(STDIN_FILENO, &status) == 0 && is_same_file(&status, &file->status);

  /* Opening one file of a trace folder opens the whole. */
  g_autofree char *path = g_strdup(input);
  g_autofree char *folder =
      g_file_test(input, G_FILE_TEST_IS_DIR) ? NULL : tl_find_enclosing_folder(input);
  return holds_file(path, file) || (folder && holds_file(folder, file));
}

static bool
check_not_an_input(const char *path, const struct stat *status, const char *const *inputs,
                   GError **error)
{
  g_autofree char *name = g_path_get_basename(path);

  for (; S_ISREG(status->st_mode) && inputs && *inputs; inputs++)
    if (is_part_of(*inputs, &(File){*status, name})) {
      g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                          _("this is the trace or a part of it, which is never overwritten"));
      return false;
    }
  return true;
}

/* Opening */

/* Unlike realpath(), this also follows a link to a file that is not there yet. */
static char *
follow_links(const char *path)
{
  char *target = g_strdup(path);

  for (guint i = 0; i < MAX_LINKS; i++) {
    g_autofree char *next = g_file_read_link(target, NULL);
    if (!next)
      break;

    g_autofree char *link = target;
    g_autofree char *folder = g_path_get_dirname(link);
    target = g_path_is_absolute(next) ? g_strdup(next) : g_build_filename(folder, next, NULL);
  }
  return target;
}

/* g_file_replace() will not do: it writes a new file under its own name, and overwrites in place a
 * file that has links or beside which it cannot write. */
static int
open_draft(TlOutput *output, const char *path, const struct stat *existing)
{
  if (existing && access(path, W_OK) != 0)
    return -1;

  output->target = follow_links(path);
  g_autofree char *folder = g_path_get_dirname(output->target);
  g_autofree char *draft = g_build_filename(folder, ".tracelane-XXXXXX", NULL);
  int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, existing ? 0600 : 0666);

  if (descriptor < 0)
    return -1;
  /* Some file systems have no modes to keep. */
  if (existing)
    fchmod(descriptor, existing->st_mode & ACCESSPERMS);
  output->draft = g_steal_pointer(&draft);
  return descriptor;
}

static bool
open_stream(TlOutput *output, const char *path, const char *const *inputs, GError **error)
{
  struct stat file;
  struct stat standard;
  bool is_dash = g_str_equal(path, "-");
  bool exists = (is_dash ? fstat(STDOUT_FILENO, &file) : stat(path, &file)) == 0;
  int descriptor;

  if (!exists && errno != ENOENT)
    return fail_with_errno(error);
  if (exists && !check_not_an_input(path, &file, inputs, error))
    return false;

  if (exists && fstat(STDOUT_FILENO, &standard) == 0 && is_same_file(&file, &standard))
    descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  else if (exists && (!S_ISREG(file.st_mode) || file.st_nlink == 0))
    descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
  else
    descriptor = open_draft(output, path, exists ? &file : NULL);
  if (descriptor < 0)
    return fail_with_errno(error);
  output->stream = g_unix_output_stream_new(descriptor, TRUE);
  return true;
}

TlOutput *
tl_output_new(const char *path, const char *const *inputs, GError **error)
{
  g_autoptr(TlOutput) output = g_new0(TlOutput, 1);

  output->name =
      g_str_equal(path, "-") ? g_strdup(_("standard output")) : g_filename_display_name(path);
  if (open_stream(output, path, inputs, error))
    return g_steal_pointer(&output);
  tl_output_blame(output, error);
  return NULL;
}

void
tl_output_free(TlOutput *output)
{
  g_clear_object(&output->stream);
  if (output->draft)
    g_unlink(output->draft);
  g_free(output->draft);
  g_free(output->target);
  g_free(output->name);
  g_free(output);
}

/* Writing */

GOutputStream *
tl_output_get_stream(TlOutput *output)
{
  return output->stream;
}

const char *
tl_output_get_draft(TlOutput *output)
{
  return output->draft;
}

bool
tl_output_blame(TlOutput *output, GError **error)
{
  g_prefix_error(error, "%s: ", output->name);
  return false;
}

bool
tl_output_publish(TlOutput *output, GError **error)
{
  if (output->draft && g_rename(output->draft, output->target) != 0) {
    tl_set_error_from_errno(error);
    return tl_output_blame(output, error);
  }
  g_clear_pointer(&output->draft, g_free);
  return true;
}

/* A crash soon after the renaming could otherwise leave neither the old bytes nor the new. */
static bool
sync_if_replacing(TlOutput *output, GError **error)
{
  int descriptor = g_unix_output_stream_get_fd(G_UNIX_OUTPUT_STREAM(output->stream));

  return !output->draft || !g_file_test(output->target, G_FILE_TEST_EXISTS) ||
         g_fsync(descriptor) == 0 || fail_with_errno(error);
}

bool
tl_output_finish(TlOutput *output, GError **error)
{
  if (!sync_if_replacing(output, error) || !g_output_stream_close(output->stream, NULL, error))
    return tl_output_blame(output, error);
  return tl_output_publish(output, error);
}

bool
tl_output_finish_with(TlOutput *output, GBytes *bytes, GError **error)
{
  if (!g_output_stream_write_all(output->stream, g_bytes_get_data(bytes, NULL),
                                 g_bytes_get_size(bytes), NULL, NULL, error))
    return tl_output_blame(output, error);
  return tl_output_finish(output, error);
}
