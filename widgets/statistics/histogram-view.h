/* A histogram of durations. Choosing a bar shows its longest slice on the timeline, and choosing it
 * again shows the next of its slices. */
#pragma once

#include "analysis/histogram.h"
#include "painted.h"
#include "view-state.h"

#define TL_TYPE_HISTOGRAM_VIEW (tl_histogram_view_get_type())
G_DECLARE_FINAL_TYPE(TlHistogramView, tl_histogram_view, TL, HISTOGRAM_VIEW, TlPainted)

TlHistogramView *tl_histogram_view_new(TlViewState *state);
/* Takes @histogram, which can be NULL. */
void tl_histogram_view_set_histogram(TlHistogramView *self, TlHistogram *histogram);
