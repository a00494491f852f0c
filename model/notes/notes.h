/* What a user adds to one trace, or to several on one axis: notes, and how it was last shown. */
#pragma once

#include "store/ids.h"

#include <gio/gio.h>
#include <stdbool.h>

#define TL_MAX_NOTES_SIZE (8 << 20)

typedef struct {
  char *id;
  /* The fingerprint of the trace that it is about. */
  char *trace;
  gint64 ts;
  /* 0 for a moment. */
  gint64 dur;
  char *text;
} TlNote;

TlNote *tl_note_copy(const TlNote *note);
void tl_note_free(TlNote *note);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlNote, tl_note_free)

/* A row of the timeline that is not as it was at first. */
typedef struct {
  char *track;
  bool folded;
  bool pinned;
  double stretch;
} TlTrackChoice;

typedef struct {
  gint64 start;
  /* 0 if the whole trace is in view. */
  gint64 span;
  gint64 scroll;
  /* TlTrackChoice items. */
  GArray *tracks;
} TlSavedView;

TlSavedView *tl_saved_view_new(void);
void tl_saved_view_free(TlSavedView *view);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSavedView, tl_saved_view_free)

typedef struct {
  char *fingerprint;
  /* Only to tell the reader which trace is meant. */
  char *name;
  bool aligned;
  gint64 shift;
} TlNotedTrace;

/* The content of one file. The notes' times are their own traces', with no shift. */
typedef struct {
  /* TlNotedTrace items. */
  GArray *traces;
  /* TlNote pointers. */
  GPtrArray *notes;
  /* Can be NULL. */
  TlSavedView *view;
} TlNotes;

TlNotes *tl_notes_new(void);
void tl_notes_free(TlNotes *notes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlNotes, tl_notes_free)

void tl_notes_add_trace(TlNotes *notes, const TlNotedTrace *trace);
/* The fingerprint of its traces together, in any order. */
char *tl_notes_key(const TlNotes *notes);
/* @view can be NULL. */
void tl_notes_set_view(TlNotes *notes, const TlSavedView *view);
/* Whether the user gave any of its traces a shift. */
bool tl_notes_are_aligned(const TlNotes *notes);

/* A note is known by its trace and its id. @more holds TlNote pointers, which are copied. */
void tl_notes_remove(TlNotes *notes, const TlNote *note);
/* Each takes the place of the one that it is a change of. */
void tl_notes_put(TlNotes *notes, const GPtrArray *more);
/* Adds those that say something new. One whose id is taken gets another, so that neither text is
 * lost. */
void tl_notes_merge(TlNotes *notes, const GPtrArray *more);
/* The TlNote pointers about one trace, which stay those of @notes. */
GPtrArray *tl_notes_of_trace(const TlNotes *notes, const char *fingerprint);

GBytes *tl_notes_to_json(const TlNotes *notes);
/* Fails with TL_ERROR_NOT_A_TRACE if it is no notes file at all. No message names the file. */
TlNotes *tl_notes_read(GInputStream *stream, GError **error);
TlNotes *tl_notes_read_file(const char *path, GError **error);
