#include "notes/shelf.h"

#include "load/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

/* For one key: as many as may be unreadable, and one more. */
#define MAX_FILES 16

char *
tl_shelf_folder(void)
{
  return g_build_filename(g_get_user_data_dir(), "tracelane", "notes", NULL);
}

bool
tl_shelf_file_has_key(const char *name, const char *key)
{
  return g_str_has_prefix(name, key) && g_str_has_suffix(name, ".json");
}

static char *
path_of(const char *key, int number)
{
  g_autofree char *folder = tl_shelf_folder();

  return number == 1 ? g_strdup_printf("%s/%s.json", folder, key)
                     : g_strdup_printf("%s/%s-%d.json", folder, key, number);
}

/* Joins the files that can be read, since one that could not may have been mended. @usable gets
 * their paths, and those that are free. */
static TlNotes *
read_files(const char *key, GPtrArray *usable, GError **unreadable)
{
  TlNotes *all = NULL;

  for (int number = 1; number <= MAX_FILES; number++) {
    g_autofree char *path = path_of(key, number);
    g_autoptr(GError) error = NULL;
    g_autoptr(TlNotes) notes =
        g_file_test(path, G_FILE_TEST_EXISTS) ? tl_notes_read_file(path, &error) : NULL;

    if (error) {
      if (unreadable && !*unreadable)
        g_propagate_prefixed_error(unreadable, g_steal_pointer(&error), "%s: ", path);
      continue;
    }
    g_ptr_array_add(usable, g_steal_pointer(&path));
    if (notes && all)
      tl_notes_merge(all, notes->notes);
    else if (notes)
      all = g_steal_pointer(&notes);
  }
  return all ? all : tl_notes_new();
}

TlNotes *
tl_shelf_read(const char *key, GError **unreadable)
{
  g_autoptr(GPtrArray) usable = g_ptr_array_new_with_free_func(g_free);

  return read_files(key, usable, unreadable);
}

static bool
holds_anything(const TlNotes *notes)
{
  bool aligned = false;

  for (guint i = 0; i < notes->traces->len; i++)
    aligned |= g_array_index(notes->traces, TlNotedTrace, i).aligned;
  return aligned || notes->notes->len > 0 || notes->view;
}

static bool
write_files(const TlNotes *notes, const GPtrArray *paths, GError **error)
{
  g_autoptr(GBytes) json = tl_notes_to_json(notes);
  bool keep = holds_anything(notes);

  if (paths->len == 0) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                        _("none of this trace’s notes files can be read"));
    return false;
  }
  if (!tl_notes_check_size(json, error))
    return false;
  if (keep && !g_file_set_contents_full(paths->pdata[0], g_bytes_get_data(json, NULL),
                                        (gssize)g_bytes_get_size(json),
                                        G_FILE_SET_CONTENTS_CONSISTENT, 0600, error))
    return false;
  for (guint i = keep; i < paths->len; i++)
    g_unlink(paths->pdata[i]);
  return true;
}

/* Returns a descriptor whose closing ends the lock, or -1. */
static int
lock_folder(GError **error)
{
  g_autofree char *folder = tl_shelf_folder();
  g_autofree char *path = g_build_filename(folder, "lock", NULL);
  int descriptor =
      g_mkdir_with_parents(folder, 0700) == 0 ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;

  if (descriptor >= 0 && TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX)) == 0)
    return descriptor;
  tl_set_error_from_errno(error);
  g_prefix_error(error, "%s: ", folder);
  if (descriptor >= 0)
    close(descriptor);
  return -1;
}

bool
tl_shelf_change(const TlNotes *about, TlShelfChange change, gconstpointer data, GError **error)
{
  int lock = lock_folder(error);
  if (lock < 0)
    return false;

  g_autofree char *key = tl_notes_key(about);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(TlNotes) notes = read_files(key, paths, NULL);

  g_array_unref(notes->traces);
  notes->traces = g_array_ref(about->traces);
  change(notes, data);

  bool written = write_files(notes, paths, error);
  close(lock);
  return written;
}

static void
merge_notes(TlNotes *notes, gconstpointer more)
{
  tl_notes_merge(notes, more);
}

static void
set_view(TlNotes *notes, gconstpointer view)
{
  tl_notes_set_view(notes, view);
}

bool
tl_shelf_keep_view(const TlNotes *about, const TlSavedView *view, GError **error)
{
  return tl_shelf_change(about, set_view, view, error);
}

static bool
import_trace(const TlNotes *notes, const TlNotedTrace *trace, GError **error)
{
  g_autoptr(TlNotes) about = tl_notes_new();
  g_autoptr(GPtrArray) own = g_ptr_array_new();

  tl_notes_add_trace(about, &(TlNotedTrace){trace->fingerprint, trace->name});
  for (guint i = 0; i < notes->notes->len; i++) {
    if (g_str_equal(((TlNote *)notes->notes->pdata[i])->trace, trace->fingerprint))
      g_ptr_array_add(own, notes->notes->pdata[i]);
  }
  return own->len == 0 || tl_shelf_change(about, merge_notes, own, error);
}

bool
tl_shelf_import(const TlNotes *notes, GError **error)
{
  for (guint i = 0; i < notes->traces->len; i++) {
    if (!import_trace(notes, &g_array_index(notes->traces, TlNotedTrace, i), error))
      return false;
  }
  return (!notes->view && notes->traces->len == 1) || tl_shelf_keep_view(notes, notes->view, error);
}
