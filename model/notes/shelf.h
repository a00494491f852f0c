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

typedef void (*TlShelfChange)(TlNotes *notes, gconstpointer data);

/* Changes the notes of the traces that @about lists. With nothing left to keep, the file goes. */
bool tl_shelf_change(const TlNotes *about, TlShelfChange change, gconstpointer data,
                     GError **error);
/* Keeps the shifts of @about with it. @view can be NULL. */
bool tl_shelf_keep_view(const TlNotes *about, const TlSavedView *view, GError **error);
/* Adds a colleague's notes to those of their traces, and takes their view and shifts. */
bool tl_shelf_import(const TlNotes *notes, GError **error);
