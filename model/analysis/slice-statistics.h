/* How long the slices of each name took. Every duration is clipped to the scope's range. */
#pragma once

#include "analysis/scope.h"

#include <gio/gio.h>

typedef struct {
  TlStringId name;
  guint32 count;
  /* Leaves out the slices that are inside another of the same name. Sums stop at G_MAXINT64. */
  gint64 total;
  /* The time in which no slice inside was open. */
  gint64 self;
  double mean;
  /* Each is the duration of an actual slice. */
  gint64 median;
  gint64 percentile_99;
  gint64 longest;
  TlItem longest_item;
} TlSliceStatistic;

/* Returns TlSliceStatistic items, with the most self time first, or NULL if it was cancelled. */
GArray *tl_slice_statistics(const TlScope *scope, GCancellable *cancellable);
