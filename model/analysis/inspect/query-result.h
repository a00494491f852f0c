/* What the rows of a query mean on the timeline, judged by the names of their columns. */
#pragma once

#include "analysis/inspect/rows.h"
#include "store/trace.h"

/* Takes @result. Columns called ts and dur, or ending in _ts and _dur, are shown as times. */
TlRowSource *tl_query_rows_new(TlResult *result, const TlTrace *trace);

typedef struct {
  TlItem item;
  /* For a row that is no item; TL_NO_TIME if it is nowhere. */
  gint64 ts;
  TlOwner owner;
} TlRowPlace;

/* A row is an item if it has a slice_id, or an id whose item agrees with its other columns. Else it
 * is at its ts, on its utid, cpu or track_id. */
TlRowPlace tl_result_locate(const TlResult *result, gsize row, const TlTrace *trace);

/* It needs ts with dur, for slices, or with value, for a counter. */
bool tl_result_can_be_track(const TlResult *result);
/* Returns a trace of that one track. Slices are named by the column called name, or else by the
 * first that has text, and have the other columns as arguments. */
TlTrace *tl_result_to_track(const TlResult *result, const TlTrace *trace, const char *name,
                            GCancellable *cancellable, GError **error);
