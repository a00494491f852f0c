/* The notes in the user's data folder, filed under the fingerprints of their traces.
 *
 * Each change reads, alters and atomically rewrites a file under a lock, so that no window loses
 * what another wrote. A file that cannot be read stays as it is, and a further one is started. */
#pragma once

#include "notes/notes.h"

char *tl_shelf_folder(void);
/* Whether a file of that folder is one of @key's. */
bool tl_shelf_file_has_key(const char *name, const char *key);

/* Never NULL. @unreadable is set, with its path, if a file had to be passed over. */
TlNotes *tl_shelf_read(const char *key, GError **unreadable);

/* These two do to the file of each trace what tl_notes_put() and tl_notes_remove() do. */
bool tl_shelf_put(const TlNotes *notes, GError **error);
bool tl_shelf_remove(const TlNote *note, GError **error);
/* Keeps the shifts of @about with it, if it has any. @view can be NULL. */
bool tl_shelf_keep_view(const TlNotes *about, const TlSavedView *view, GError **error);
/* Adds a colleague's notes to those of their traces, and takes their view and shifts, if any. */
bool tl_shelf_import(const TlNotes *notes, GError **error);
