/* Empties the kernel's buffers, one for each CPU, and puts their records in time order. It has a
 * thread of its own, since loading a large binary's symbols takes longer than a buffer lasts. */
#pragma once

#include "record/native/records.h"

typedef struct TlRings TlRings;

/* Maps a buffer of @size bytes, a power of two, for each event. Sets errno if it returns NULL. */
TlRings *tl_rings_new(const int *events, guint count, gsize size);
void tl_rings_free(TlRings *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlRings, tl_rings_free)

/* Readable when there is much to read. */
int tl_rings_get_descriptor(TlRings *self);

typedef void (*TlTakeRecord)(const TlPerfRecord *record, gpointer data);

/* Passes on the records that wait, and returns the time up to which all have been passed on. */
gint64 tl_rings_read(TlRings *self, TlTakeRecord take, gpointer data);
/* Passes on all that is left. Afterwards the rings can only be freed. */
void tl_rings_finish(TlRings *self, TlTakeRecord take, gpointer data);
