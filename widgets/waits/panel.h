/* Says why a thread was waiting. Unlike the other panels it does not follow the selection, since
 * its own rows change that. */
#pragma once

#include "panels/lazy-panel.h"

#define TL_TYPE_WAITS_PANEL (tl_waits_panel_get_type())
G_DECLARE_FINAL_TYPE(TlWaitsPanel, tl_waits_panel, TL, WAITS_PANEL, TlLazyPanel)

GtkWidget *tl_waits_panel_new(TlViewState *state);

/* Asks about the selected item, or else the selected range. */
void tl_waits_panel_ask(TlWaitsPanel *self);
