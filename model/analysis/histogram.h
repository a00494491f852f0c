/* How the durations of one name's slices are spread. */
#pragma once

#include "analysis/scope.h"

#include <gio/gio.h>

#define TL_HISTOGRAM_BARS 32

typedef struct {
  /* The least and greatest duration that it stands for. */
  gint64 from;
  gint64 to;
  guint32 count;
  /* The ids of its slices, beginning with the longest. */
  guint32 *slices;
} TlHistogramBar;

typedef struct {
  TlTrace *trace;
  TlStringId name;
  guint32 count;
  /* They run from the shortest slice to the longest, and widen on a logarithmic scale. */
  TlHistogramBar bars[TL_HISTOGRAM_BARS];
  guint n_bars;
  TlBuffer ids;
} TlHistogram;

/* Returns NULL if it was cancelled. */
TlHistogram *tl_histogram_new(const TlScope *scope, TlStringId name, GCancellable *cancellable);
void tl_histogram_free(TlHistogram *histogram);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlHistogram, tl_histogram_free)

static inline TlItem
tl_histogram_item(const TlHistogram *histogram, guint bar, guint32 index)
{
  return tl_trace_item(histogram->trace, TL_KIND_SLICE, histogram->bars[bar].slices[index]);
}
