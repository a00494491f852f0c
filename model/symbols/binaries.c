#include "symbols/binaries.h"

#include "base/error.h"
#include "symbols/binary-private.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>

struct TlBinaries {
  TlDebugFiles debug_files;
  /* From what identifies a build, as text, to its TlBinary. */
  GHashTable *known;
  /* From the same with a path, to the GError of a search that failed. */
  GHashTable *failures;
};

TlBinaries *
tl_binaries_new(const char *const *folders)
{
  TlBinaries *binaries = g_new0(TlBinaries, 1);

  tl_binaries_set_folders(binaries, folders, NULL);
  binaries->failures =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_error_free);
  binaries->known =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)tl_binary_free);
  return binaries;
}

void
tl_binaries_free(TlBinaries *binaries)
{
  g_hash_table_unref(binaries->known);
  g_hash_table_unref(binaries->failures);
  tl_debug_files_clear(&binaries->debug_files);
  g_free(binaries);
}

void
tl_binaries_set_folders(TlBinaries *binaries, const char *const *folders, GCancellable *cancellable)
{
  tl_debug_files_clear(&binaries->debug_files);
  if (folders && *folders)
    binaries->debug_files.folders = g_strdupv((char **)folders);
  g_set_object(&binaries->debug_files.cancellable, cancellable);
}

bool
tl_binaries_has_folders(const TlBinaries *binaries)
{
  return binaries->debug_files.folders != NULL;
}

/* Takes @file. */
static TlBinary *
adopt(TlBinaries *binaries, const char *key, TlElfFile *file)
{
  TlBinary *binary = tl_binary_new(file, &binaries->debug_files);

  g_hash_table_insert(binaries->known, g_strdup(key), binary);
  return binary;
}

static void
explain_absence(const char *path, GError **error)
{
  g_autoptr(TlElfFile) other = tl_elf_file_open(path);

  if (other)
    g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED,
                _("“%s” is not the build that ran, so its addresses have no names."), path);
  else
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                _("“%s” is missing or cannot be read, so its addresses have no names."), path);
}

static TlBinary *
find_build(TlBinaries *binaries, const TlWantedFile *wanted, GError **error)
{
  g_autofree char *id = tl_build_id_to_text(&wanted->build_id);
  g_autofree char *key = *id ? g_strdup(id) : g_strdup_printf("link %x", wanted->link.checksum);
  TlBinary *binary = g_hash_table_lookup(binaries->known, key);

  if (binary)
    return binary;

  g_autofree char *search = g_strjoin(" ", key, wanted->path, NULL);
  GError *failure = g_hash_table_lookup(binaries->failures, search);
  if (!failure) {
    TlElfFile *file = tl_debug_files_find_binary(&binaries->debug_files, wanted);

    if (file)
      return adopt(binaries, key, file);
    explain_absence(wanted->path, &failure);
    g_hash_table_insert(binaries->failures, g_steal_pointer(&search), failure);
  }
  g_propagate_error(error, g_error_copy(failure));
  return NULL;
}

/* The key changes when the file does. */
static TlBinary *
find_present(TlBinaries *binaries, const char *path, GError **error)
{
  g_autoptr(TlElfFile) file = tl_elf_file_open(path);
  struct stat status = {0};

  if (!file) {
    explain_absence(path, error);
    return NULL;
  }
  if (file->fd >= 0)
    fstat(file->fd, &status);

  g_autofree char *key =
      g_strdup_printf("file %jx %jx %jx.%lx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                      (uintmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  TlBinary *binary = g_hash_table_lookup(binaries->known, key);
  return binary ? binary : adopt(binaries, key, g_steal_pointer(&file));
}

TlBinary *
tl_binaries_find(TlBinaries *binaries, const char *path, const TlBuildId *build_id, GError **error)
{
  if (build_id && build_id->size)
    return find_build(binaries, &(TlWantedFile){path, *build_id}, error);
  return find_present(binaries, path, error);
}

TlBinary *
tl_binaries_find_traced(TlBinaries *binaries, const char *path, const TlBuildId *build_id,
                        const TlDebugLink *link, GError **error)
{
  if (build_id->size || link->name)
    return find_build(binaries, &(TlWantedFile){path, *build_id, *link}, error);
  g_set_error(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
              _("The trace gives no build id for “%s”, so its addresses have no names."), path);
  return NULL;
}

const char *
tl_binaries_problem_kind(const GError *error)
{
  if (error->domain != TL_ERROR)
    return "missing_binary";
  return error->code == TL_ERROR_DAMAGED ? "mismatched_binary" : "unknown_binary";
}
