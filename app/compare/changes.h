/* The table and the flame graph of what changed between the scopes of two view states.
 *
 * Signal:
 *   "reveal" (const TlItem items[TL_N_SIDES])  the user wants to see these on the timelines */
#pragma once

#include "analysis/compare/measure.h"
#include "view-state.h"

#include <gtk/gtk.h>

#define TL_TYPE_CHANGES_PANEL (tl_changes_panel_get_type())
G_DECLARE_FINAL_TYPE(TlChangesPanel, tl_changes_panel, TL, CHANGES_PANEL, GtkBox)

GtkWidget *tl_changes_panel_new(TlViewState *const states[TL_N_SIDES],
                                const char *const titles[TL_N_SIDES]);
