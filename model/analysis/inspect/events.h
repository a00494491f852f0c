/* The tracer's records as the rows of a table. */
#pragma once

#include "analysis/inspect/rows.h"
#include "analysis/scope.h"

/* Rows of the trace's events that hold all those from @from to before @to, and maybe others. */
TlRowRange tl_events_between(const TlTrace *trace, gint64 from, gint64 to);

/* Those in the scope that pass @filter (see event-filter.h), in time order, with their time, CPU,
 * thread, name and fields. Returns NULL if it was cancelled. */
TlRowSource *tl_event_rows_new(TlScope *scope, const char *filter, GCancellable *cancellable);
/* Which of the trace's events a row is. */
guint32 tl_event_rows_event(const TlRowSource *rows, guint32 row);
/* The event's mark on the timeline, or no item. */
TlItem tl_event_mark(const TlTrace *trace, guint32 event);
TlOwner tl_event_owner(const TlTrace *trace, guint32 event);
