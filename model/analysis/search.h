/* Finds text, whatever its case, in the names, categories, arguments and frames of what the
 * timeline draws, and in the names of scheduled threads. The result never changes. */
#pragma once

#include "store/trace.h"

#include <gio/gio.h>

typedef struct TlSearch TlSearch;

/* Blocks. Returns NULL if it was cancelled. */
TlSearch *tl_search_run(TlTrace *trace, const char *text, GCancellable *cancellable);
TlSearch *tl_search_ref(TlSearch *search);
void tl_search_unref(TlSearch *search);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSearch, tl_search_unref)

const char *tl_search_text(const TlSearch *search);
guint64 tl_search_count(const TlSearch *search);

/* The rows of @lane that match, as a lane of the same kind with the shared columns and a zoom
 * index, so that drawing them costs pixels too. NULL if there are none, or for another trace's. */
const TlLane *tl_search_lane(const TlSearch *search, const TlLane *lane);

#define TL_SEARCH_BUCKETS 2048
/* For each of TL_SEARCH_BUCKETS equal parts of the trace, whether a match starts in it. */
const bool *tl_search_buckets(const TlSearch *search);

/* Matches are in the order of their starts, and then of their lanes. Returns the one after or
 * before @item, which need not match; with no item, after or before @ts. It wraps around. */
TlItem tl_search_step(const TlSearch *search, TlItem item, gint64 ts, bool forward);
/* The item's place in that order from 1, or 0 if it does not match. */
guint64 tl_search_position(const TlSearch *search, TlItem item);
