/* The notes of one loaded trace, as the shelf has them. A note belongs to one of the trace's
 * inputs, so it shows whether that is opened alone or with others, and moves with its shift.
 *
 * Signals:
 *   "changed"  here or in another window, while the main loop runs
 *   "failed"   with the message, when a change could not be written */
#pragma once

#include "notes/placing.h"

#define TL_TYPE_NOTEBOOK (tl_notebook_get_type())
G_DECLARE_FINAL_TYPE(TlNotebook, tl_notebook, TL, NOTEBOOK, GObject)

/* @trace has fingerprints. @unreadable is as for tl_shelf_read(). */
TlNotebook *tl_notebook_new(TlTrace *trace, GError **unreadable);

/* TlNote pointers in time order, on the trace's axis. A change replaces the array. */
GPtrArray *tl_notebook_get_notes(TlNotebook *self);
/* A note with no id is new. One with the id of another takes its place. */
void tl_notebook_put(TlNotebook *self, const TlNote *note);
void tl_notebook_remove(TlNotebook *self, const TlNote *note);

/* NULL is the view that a trace has at first. The shifts are kept with it. */
void tl_notebook_keep_view(TlNotebook *self, const TlSavedView *view);
/* All of it, for a colleague. */
TlNotes *tl_notebook_export(TlNotebook *self, const TlSavedView *view);
/* Adds those that tl_notes_place() gives. */
void tl_notebook_adopt(TlNotebook *self, const TlNotes *notes);

/* The view that the shelf has for the inputs of @trace together, and the shift of each, in their
 * order. Never NULL. */
TlNotes *tl_notes_read_kept(const TlTrace *trace);
