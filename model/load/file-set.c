#include "load/file-set.h"

#include "base/error.h"
#include "load/content.h"
#include "load/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

/* Well under the usual limit of 1024. Further files are opened for each read. */
#define MAX_OPEN_FILES 200

struct TlFileSet {
  TlMonitor *monitor;
  /* Either the folder, or the file that holds them all. */
  char *root;
  int descriptor;
  GHashTable *entries;
  GPtrArray *listed;
  GPtrArray *skipped;
  TlFolder folder;
  /* Guards the entries' descriptors. */
  GMutex mutex;
  guint n_open;
};

typedef struct {
  TlFile file;
  TlFileSet *set;
  char *full_path;
  guint64 offset;
  int descriptor;
} Entry;

static void
free_entry(gpointer data)
{
  Entry *entry = data;

  if (entry->descriptor >= 0)
    close(entry->descriptor);
  g_free(entry->full_path);
  g_free(entry);
}

TlFileSet *
tl_file_set_new_packed(int descriptor, TlMonitor *monitor)
{
  TlFileSet *set = g_new0(TlFileSet, 1);

  set->monitor = monitor;
  set->descriptor = descriptor;
  set->entries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_entry);
  set->listed = g_ptr_array_new();
  set->skipped = g_ptr_array_new_with_free_func(g_free);
  g_mutex_init(&set->mutex);
  return set;
}

TlFileSet *
tl_file_set_new_on_disk(const char *root, TlMonitor *monitor)
{
  TlFileSet *set = tl_file_set_new_packed(-1, monitor);

  set->root = g_strdup(root);
  return set;
}

void
tl_file_set_free(TlFileSet *set)
{
  if (set->descriptor >= 0)
    close(set->descriptor);
  g_mutex_clear(&set->mutex);
  g_ptr_array_unref(set->listed);
  g_ptr_array_unref(set->skipped);
  g_hash_table_unref(set->entries);
  g_free(set->root);
  g_free(set);
}

static gssize
read_fully(int descriptor, guint64 offset, guint8 *buffer, gsize size, GError **error)
{
  gsize done = 0;

  while (done < size) {
    gssize n_read =
        TEMP_FAILURE_RETRY(pread(descriptor, buffer + done, size - done, offset + done));
    if (n_read < 0) {
      tl_set_error_from_errno(error);
      return -1;
    }
    if (n_read == 0)
      break;
    done += n_read;
  }
  return done;
}

static gssize
read_packed(const TlFile *file, guint64 offset, void *buffer, gsize size, GError **error)
{
  const Entry *entry = (const Entry *)file;

  if (!tl_monitor_count_extracted(entry->set->monitor, size, error))
    return -1;
  return read_fully(entry->set->descriptor, entry->offset + offset, buffer, size, error);
}

static int
open_entry(Entry *entry, bool *stays_open, GError **error)
{
  TlFileSet *set = entry->set;
  G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&set->mutex);
  int descriptor = entry->descriptor;

  if (descriptor < 0) {
    g_autofree char *path = g_build_filename(set->root, entry->full_path, NULL);

    descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
      tl_set_error_from_errno(error);
    } else if (set->n_open < MAX_OPEN_FILES) {
      entry->descriptor = descriptor;
      set->n_open++;
    }
  }
  *stays_open = descriptor == entry->descriptor;
  return descriptor;
}

static gssize
read_on_disk(const TlFile *file, guint64 offset, void *buffer, gsize size, GError **error)
{
  Entry *entry = (Entry *)file;
  bool stays_open;

  if (!tl_monitor_count_input(entry->set->monitor, size, error))
    return -1;

  int descriptor = open_entry(entry, &stays_open, error);
  gssize n_read = descriptor < 0 ? -1 : read_fully(descriptor, offset, buffer, size, error);
  if (!stays_open)
    close(descriptor);
  if (n_read < 0 || (gsize)n_read == size)
    return n_read;
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT, _("the file shrank while it was read"));
  return -1;
}

static GBytes *
decode(const TlFile *file, GBytes *bytes, GError **error)
{
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(bytes);
  g_autoptr(TlContent) content = tl_content_open(stream, 0, ((Entry *)file)->set->monitor, error);

  return content ? tl_content_load(content, G_MAXSIZE, error) : NULL;
}

bool
tl_name_is_hidden(const char *name)
{
  return name[0] == '.' ||
         g_strv_contains((const char *[]){"__MACOSX", "Thumbs.db", "desktop.ini", NULL}, name);
}

/* With no ".", "..", or slash to spare. */
static char *
normalise(const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename(path, "/");
  return g_strdup(g_path_skip_root(absolute));
}

static bool
check_room(const TlFileSet *set, GError **error)
{
  if (g_hash_table_size(set->entries) + set->skipped->len < TL_MAX_FILES)
    return true;
  g_set_error(error, TL_ERROR, TL_ERROR_LIMIT, _("it holds more than %d files, which is the limit"),
              TL_MAX_FILES);
  return false;
}

bool
tl_file_set_skip(TlFileSet *set, const char *path, const char *reason, GError **error)
{
  g_ptr_array_add(set->skipped, g_strdup_printf("%s: %s", path, reason));
  return check_room(set, error);
}

const GPtrArray *
tl_file_set_get_skipped(const TlFileSet *set)
{
  return set->skipped;
}

bool
tl_file_set_add(TlFileSet *set, const char *path, guint64 offset, guint64 size, GError **error)
{
  if (!check_room(set, error))
    return false;

  Entry *entry = g_new(Entry, 1);
  char *full_path = normalise(path);
  const char *slash = strrchr(full_path, '/');

  *entry = (Entry){
      .file = {full_path, slash ? slash + 1 : full_path, size,
               set->root ? read_on_disk : read_packed, decode},
      .set = set,
      .full_path = full_path,
      .offset = offset,
      .descriptor = -1,
  };
  g_hash_table_replace(set->entries, full_path, entry);
  return true;
}

bool
tl_file_set_add_link(TlFileSet *set, const char *path, const char *target, GError **error)
{
  g_autofree char *target_path = normalise(target);
  const Entry *entry = g_hash_table_lookup(set->entries, target_path);

  if (!entry)
    return tl_file_set_skip(set, path, _("it is a link; unpack the archive to follow it"), error);
  return tl_monitor_count_growth(set->monitor, entry->file.size, error) &&
         tl_file_set_add(set, path, entry->offset, entry->file.size, error);
}

static bool
is_desktop_clutter(const TlFile *file)
{
  return tl_name_is_hidden(file->name) || g_str_has_prefix(file->path, "__MACOSX/") ||
         strstr(file->path, "/__MACOSX/");
}

static int
compare_paths(gconstpointer a, gconstpointer b)
{
  return strcmp((*(const TlFile *const *)a)->path, (*(const TlFile *const *)b)->path);
}

static gsize
common_folder_length(const char *a, const char *b)
{
  gsize length = 0;

  for (gsize i = 0; a[i] && a[i] == b[i]; i++) {
    if (a[i] == '/')
      length = i + 1;
  }
  return length;
}

const TlFolder *
tl_file_set_finish(TlFileSet *set)
{
  g_autoptr(GPtrArray) sorted = g_ptr_array_new();
  GHashTableIter iterator;
  TlFile *file;

  g_hash_table_iter_init(&iterator, set->entries);
  while (g_hash_table_iter_next(&iterator, NULL, (gpointer *)&file)) {
    if (!is_desktop_clutter(file))
      g_ptr_array_add(sorted, file);
  }
  if (sorted->len == 0)
    return &set->folder;
  g_ptr_array_sort(sorted, compare_paths);

  /* The wrapping may itself be hidden, as in "home/.cache/trace/". */
  const TlFile *first = sorted->pdata[0];
  const TlFile *last = sorted->pdata[sorted->len - 1];
  gsize wrapping = common_folder_length(first->path, last->path);
  guint64 total_size = 0;

  for (guint i = 0; i < sorted->len; i++) {
    file = sorted->pdata[i];
    file->path += wrapping;
    if (file->path[0] != '.' && !strstr(file->path, "/.")) {
      g_ptr_array_add(set->listed, file);
      total_size += file->size;
    }
  }
  tl_monitor_expect(set->monitor, MIN(total_size, G_MAXINT64));
  set->folder = (TlFolder){(const TlFile *const *)set->listed->pdata, set->listed->len};
  return &set->folder;
}

const char *
tl_file_get_full_path(const TlFile *file)
{
  return ((const Entry *)file)->full_path;
}

typedef struct {
  const TlFile *file;
  guint64 offset;
} Cursor;

static gssize
read_at_cursor(gpointer state, guint8 *buffer, gsize size, GCancellable *cancellable,
               GError **error)
{
  Cursor *cursor = state;
  gssize n_read = tl_file_read(cursor->file, cursor->offset, buffer, size, error);

  cursor->offset += MAX(n_read, 0);
  return n_read;
}

GInputStream *
tl_file_open_stream(const TlFile *file)
{
  Cursor *cursor = g_new0(Cursor, 1);

  cursor->file = file;
  return tl_stream_new(read_at_cursor, cursor, g_free);
}
