/* The tracer's records in the selected range and tracks, filtered as the user types. */
#pragma once

#include "panels/lazy-panel.h"

#define TL_TYPE_EVENTS_PANEL (tl_events_panel_get_type())
G_DECLARE_FINAL_TYPE(TlEventsPanel, tl_events_panel, TL, EVENTS_PANEL, TlLazyPanel)

GtkWidget *tl_events_panel_new(TlViewState *state);
