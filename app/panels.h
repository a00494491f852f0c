/* A drawer of panels under another widget. Closed, it is only its row of buttons. */
#pragma once

#include "view-state.h"

#include <adwaita.h>

typedef enum {
  TL_PANEL_NONE = -1,
  TL_PANEL_SELECTION,
  TL_PANEL_FLAME_GRAPH,
  TL_PANEL_STATISTICS,
  TL_PANEL_EVENTS,
  TL_PANEL_SQL,
  TL_PANEL_WAITS,
  TL_N_PANELS,
} TlPanel;

#define TL_TYPE_PANELS (tl_panels_get_type())
G_DECLARE_FINAL_TYPE(TlPanels, tl_panels, TL, PANELS, AdwBin)

/* While @above is hidden, the drawer has all the room and does not close. */
TlPanels *tl_panels_new(TlViewState *state, GtkWidget *above);

TlPanel tl_panels_get_shown(TlPanels *self);
void tl_panels_show(TlPanels *self, TlPanel panel);
/* Shows and focuses a panel, or closes the drawer if it is the one shown. */
void tl_panels_toggle(TlPanels *self, TlPanel panel);
void tl_panels_copy_choices(TlPanels *self, TlPanels *other);

/* Puts the selection's details on the clipboard. */
void tl_panels_copy_selection(TlPanels *self);
