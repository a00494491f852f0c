/* Puts the records of many runs in time order. Equal times keep the order of the runs. */
#pragma once

#include "build/kernel/stream.h"

typedef struct TlMerge TlMerge;

typedef struct {
  gint64 ts;
  /* The index of a run, and of a row in it. */
  guint32 run;
  guint32 row;
} TlMerged;

/* No run is empty. The merge does not touch a run after it has given out its last row. */
TlMerge *tl_merge_new(TlRun *const *runs, guint32 n_runs);
void tl_merge_free(TlMerge *merge);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlMerge, tl_merge_free)

/* Gives the next records, and returns how many. That is less than @capacity only at the end. */
gsize tl_merge_next(TlMerge *merge, TlMerged *out, gsize capacity);
