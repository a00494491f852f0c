/* The differential flame graph, over a line about what is selected in it.
 *
 * Signal:
 *   "reveal" (const TlItem items[TL_N_SIDES])  the user wants to see these on the timelines */
#pragma once

#include "analysis/compare/comparison.h"

#include <gtk/gtk.h>

#define TL_TYPE_CHANGE_GRAPH (tl_change_graph_get_type())
G_DECLARE_FINAL_TYPE(TlChangeGraph, tl_change_graph, TL, CHANGE_GRAPH, GtkGrid)

/* Shows the stacks of one @side, and dims the names that do not have @filter in them. */
void tl_change_graph_show(TlChangeGraph *self, TlComparison *comparison, TlSide side,
                          const char *filter);
