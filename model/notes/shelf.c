#include "notes/shelf.h"

#include "base/error.h"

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

static void
take_traces(TlNotes *notes, const TlNotes *other)
{
  g_array_unref(notes->traces);
  notes->traces = g_array_ref(other->traces);
}

static bool
is_absence(const GError *error)
{
  return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND) ||
         g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_DIRECTORY);
}

/* Joins the files that can be read, since one that could not may have been mended. @usable gets
 * their paths, and those that are free. */
static TlNotes *
read_files(const char *key, GPtrArray *usable, GError **unreadable)
{
  TlNotes *all = tl_notes_new();

  for (int number = 1; number <= MAX_FILES; number++) {
    g_autofree char *path = path_of(key, number);
    g_autoptr(GError) error = NULL;
    g_autoptr(TlNotes) notes = tl_notes_read_file(path, &error);

    if (notes || is_absence(error))
      g_ptr_array_add(usable, g_steal_pointer(&path));
    else if (unreadable && !*unreadable)
      g_propagate_prefixed_error(unreadable, g_steal_pointer(&error), "%s: ", path);
    if (!notes)
      continue;

    tl_notes_merge(all, notes->notes);
    if (!tl_notes_are_aligned(all))
      take_traces(all, notes);
    if (!all->view)
      tl_notes_set_view(all, notes->view);
  }
  return all;
}

TlNotes *
tl_shelf_read(const char *key, GError **unreadable)
{
  g_autoptr(GPtrArray) usable = g_ptr_array_new_with_free_func(g_free);

  return read_files(key, usable, unreadable);
}

/* Past a limit of the reader, one change would take every earlier note out of reach. */
static bool
check_readable(GBytes *json, GError **error)
{
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(json);
  g_autoptr(TlNotes) notes = tl_notes_read(stream, error);

  return notes != NULL;
}

static bool
write_files(const TlNotes *notes, const GPtrArray *paths, GError **error)
{
  g_autoptr(GBytes) json = tl_notes_to_json(notes);
  bool keep = notes->notes->len > 0 || notes->view || tl_notes_are_aligned(notes);

  if (paths->len == 0) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                        _("none of this trace’s notes files can be read"));
    return false;
  }
  if (!check_readable(json, error))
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

typedef void (*Change)(TlNotes *notes, gconstpointer data);

/* Changes the file of the traces that @about lists. With nothing left to keep, it goes. */
static bool
change_files(const TlNotes *about, Change change, gconstpointer data, GError **error)
{
  int lock = lock_folder(error);
  if (lock < 0)
    return false;

  g_autofree char *key = tl_notes_key(about);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(TlNotes) notes = read_files(key, paths, NULL);

  if (tl_notes_are_aligned(about) || notes->traces->len == 0)
    take_traces(notes, about);
  change(notes, data);

  bool written = write_files(notes, paths, error);
  close(lock);
  return written;
}

static bool
change_trace(const TlNotedTrace *trace, Change change, gconstpointer data, GError **error)
{
  g_autoptr(TlNotes) about = tl_notes_new();

  tl_notes_add_trace(about, &(TlNotedTrace){trace->fingerprint, trace->name});
  return change_files(about, change, data, error);
}

/* Changes the file of each trace, with the notes that are about it. */
static bool
distribute(const TlNotes *notes, Change change, GError **error)
{
  for (guint i = 0; i < notes->traces->len; i++) {
    const TlNotedTrace *trace = &g_array_index(notes->traces, TlNotedTrace, i);
    g_autoptr(GPtrArray) own = tl_notes_of_trace(notes, trace->fingerprint);

    if (own->len > 0 && !change_trace(trace, change, own, error))
      return false;
  }
  return true;
}

bool
tl_shelf_put(const TlNotes *notes, GError **error)
{
  return distribute(notes, (Change)tl_notes_put, error);
}

bool
tl_shelf_remove(const TlNote *note, GError **error)
{
  return change_trace(&(TlNotedTrace){note->trace, (char *)""}, (Change)tl_notes_remove, note,
                      error);
}

bool
tl_shelf_keep_view(const TlNotes *about, const TlSavedView *view, GError **error)
{
  return change_files(about, (Change)tl_notes_set_view, view, error);
}

static void
offer_view(TlNotes *notes, gconstpointer view)
{
  if (view)
    tl_notes_set_view(notes, view);
}

bool
tl_shelf_import(const TlNotes *notes, GError **error)
{
  return distribute(notes, (Change)tl_notes_merge, error) &&
         change_files(notes, offer_view, notes->view, error);
}
