/* Between a file of notes, where each is on its own trace's clock, and the axis of a loaded trace,
 * which must have fingerprints. */
#pragma once

#include "notes/notes.h"
#include "store/trace.h"

/* A file with no notes, about the inputs of @trace. */
TlNotes *tl_notes_about(const TlTrace *trace);
/* Whether any trace of @notes is an input of @trace. */
bool tl_notes_concern(const TlNotes *notes, const TlTrace *trace);

/* TlNote pointers in time order, on the axis of @trace. They are those about its inputs, or all of
 * them if the file does not concern it. */
GPtrArray *tl_notes_place(const TlNotes *notes, const TlTrace *trace);
/* The way back: a copy of @note, with an id, on the clock of the TlInput that it belongs to. */
TlNote *tl_note_file(const TlNote *note, const GArray *inputs);
