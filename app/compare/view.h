/* Two timelines, over what changed between their selected ranges. */
#pragma once

#include "analysis/compare/measure.h"
#include "view-state.h"

#include <gtk/gtk.h>

#define TL_TYPE_COMPARISON_VIEW (tl_comparison_view_get_type())
G_DECLARE_FINAL_TYPE(TlComparisonView, tl_comparison_view, TL, COMPARISON_VIEW, GtkBox)

/* No other view may have @states. */
GtkWidget *tl_comparison_view_new(TlViewState *const states[TL_N_SIDES],
                                  const char *const titles[TL_N_SIDES]);

TlViewState *tl_comparison_view_get_state(TlComparisonView *self, TlSide side);
