#include "load/directory.h"

#include "base/error.h"

#include <dirent.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
  const char *root;
  TlMonitor *monitor;
  TlFileSet *files;
  /* The paths, from the root, of the folders that are still to be read. */
  GQueue pending;
  /* Their devices and inodes, and those of the folders that are done. */
  GHashTable *seen;
} Walk;

static bool
is_first_visit(Walk *walk, const struct stat *status)
{
  return g_hash_table_add(
      walk->seen, g_strdup_printf("%jx:%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino));
}

/* A link to a folder above the root would bring in all that lies beside the root. */
static void
avoid_root_and_above(Walk *walk)
{
  g_autoptr(GString) path = g_string_new(walk->root);
  struct stat status;

  while (stat(path->str, &status) == 0 && is_first_visit(walk, &status))
    g_string_append(path, "/..");
}

static bool
visit(Walk *walk, const char *folder, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autofree char *full_path = g_build_filename(walk->root, path, NULL);
  struct stat status;

  if (stat(full_path, &status) != 0)
    return tl_file_set_skip(walk->files, path, g_strerror(errno), error);
  if (S_ISREG(status.st_mode))
    return tl_file_set_add(walk->files, path, 0, status.st_size, error);
  if (S_ISDIR(status.st_mode) && is_first_visit(walk, &status))
    g_queue_push_tail(&walk->pending, g_steal_pointer(&path));
  return true;
}

static int
is_visible(const struct dirent *entry)
{
  return !tl_name_is_hidden(entry->d_name);
}

/* Real folders go before links to them, and the order is the same on every file system. */
static int
compare_entries(const struct dirent **a, const struct dirent **b)
{
  int order = ((*a)->d_type == DT_LNK) - ((*b)->d_type == DT_LNK);
  return order ? order : strcmp((*a)->d_name, (*b)->d_name);
}

static bool
read_folder(Walk *walk, const char *folder, GError **error)
{
  g_autofree char *full_path = g_build_filename(walk->root, folder, NULL);
  struct dirent **entries;
  int n_entries = scandir(full_path, &entries, is_visible, compare_entries);

  if (n_entries < 0 && *folder)
    return tl_file_set_skip(walk->files, folder, g_strerror(errno), error);
  if (n_entries < 0) {
    tl_set_error_from_errno(error);
    return false;
  }

  bool going = tl_monitor_check(walk->monitor, error);
  for (int i = 0; i < n_entries; i++) {
    going = going && visit(walk, folder, entries[i]->d_name, error);
    free(entries[i]);
  }
  free(entries);
  return going;
}

TlFileSet *
tl_directory_list(const char *root, TlMonitor *monitor, GError **error)
{
  g_autoptr(TlFileSet) files = tl_file_set_new_on_disk(root, monitor);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Walk walk = {root, monitor, files, G_QUEUE_INIT, seen};

  avoid_root_and_above(&walk);
  bool going = read_folder(&walk, "", error);
  while (going && !g_queue_is_empty(&walk.pending)) {
    g_autofree char *folder = g_queue_pop_head(&walk.pending);
    going = read_folder(&walk, folder, error);
  }
  g_queue_clear_full(&walk.pending, g_free);
  return going ? g_steal_pointer(&files) : NULL;
}
