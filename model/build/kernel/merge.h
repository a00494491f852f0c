/* Cuts the records of many runs into batches that follow each other in time. */
#pragma once

#include "build/kernel/stream.h"

typedef struct TlMerge TlMerge;

/* No run is empty. The merge does not touch a run after it has given out its last row. */
TlMerge *tl_merge_new(TlRun *const *runs, guint32 n_runs);
void tl_merge_free(TlMerge *merge);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlMerge, tl_merge_free)

/* Replaces the content of @batch with TlRunRows items, or returns false at the end. A stable sort
 * of their records by time continues the order of all, in which equal times keep the order of the
 * runs. */
bool tl_merge_next(TlMerge *merge, TlBuffer *batch);
