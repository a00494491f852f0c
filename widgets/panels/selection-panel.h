/* The details of the selected item, moment or range. */
#pragma once

#include "panels/lazy-panel.h"

#define TL_TYPE_SELECTION_PANEL (tl_selection_panel_get_type())
G_DECLARE_FINAL_TYPE(TlSelectionPanel, tl_selection_panel, TL, SELECTION_PANEL, TlLazyPanel)

GtkWidget *tl_selection_panel_new(TlViewState *state);
/* Puts them on the clipboard as text, whether or not it is shown. */
void tl_selection_panel_copy(TlSelectionPanel *self);
