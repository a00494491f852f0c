/* Decides whether an event is what the user typed: words, all of which must hold.
 *
 * A word is looked for in the event's name, thread, field names and values, whatever its case.
 * "key=value" looks in one field, or in the CPU for "cpu"; there, a number must be the whole value.
 * A leading "-" turns a word round. */
#pragma once

#include "store/trace.h"

/* It belongs to one thread at a time. */
typedef struct TlEventFilter TlEventFilter;

/* Returns NULL if @text has no words. */
TlEventFilter *tl_event_filter_new(const TlTrace *trace, const char *text);
void tl_event_filter_free(TlEventFilter *filter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlEventFilter, tl_event_filter_free)

bool tl_event_filter_test(TlEventFilter *filter, guint32 event);
