#include "formats/folder.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

static int
compare_path(const void *path, const void *file)
{
  return strcmp(path, (*(const TlFile *const *)file)->path);
}

const TlFile *
tl_folder_find(const TlFolder *folder, const char *path)
{
  if (folder->n_files == 0)
    return NULL;

  const TlFile *const *found =
      bsearch(path, folder->files, folder->n_files, sizeof *folder->files, compare_path);
  return found ? *found : NULL;
}

gssize
tl_file_read(const TlFile *file, guint64 offset, void *buffer, gsize size, GError **error)
{
  if (offset >= file->size)
    return 0;
  return file->read(file, offset, buffer, MIN(size, file->size - offset), error);
}

GBytes *
tl_file_load(const TlFile *file, GError **error)
{
  g_autofree char *bytes = g_try_malloc(file->size + 1);
  if (!bytes) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE, _("%s does not fit in memory"), file->path);
    return NULL;
  }

  gssize size = tl_file_read(file, 0, bytes, file->size, error);
  if (size < 0)
    return NULL;
  bytes[size] = '\0';

  g_autoptr(GBytes) raw = g_bytes_new_take(g_steal_pointer(&bytes), size);
  return file->decode ? file->decode(file, raw, error) : g_steal_pointer(&raw);
}
