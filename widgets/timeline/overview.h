/* The whole trace in one strip, with the visible range marked. Above the names of the tracks, it
 * has the entry that filters them. */
#pragma once

#include "painted.h"
#include "view-state.h"

#define TL_TYPE_OVERVIEW (tl_overview_get_type())
G_DECLARE_FINAL_TYPE(TlOverview, tl_overview, TL, OVERVIEW, TlPainted)

GtkWidget *tl_overview_new(TlViewState *state);
GtkWidget *tl_overview_get_filter_entry(TlOverview *self);
void tl_overview_copy_filter(TlOverview *self, TlOverview *other);
