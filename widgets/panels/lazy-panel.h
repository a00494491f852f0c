/* A panel that brings itself up to date only while it is shown. */
#pragma once

#include "job.h"
#include "view-state.h"

#include <gtk/gtk.h>

#define TL_TYPE_LAZY_PANEL (tl_lazy_panel_get_type())
G_DECLARE_DERIVABLE_TYPE(TlLazyPanel, tl_lazy_panel, TL, LAZY_PANEL, GtkBox)

struct _TlLazyPanelClass {
  GtkBoxClass parent_class;

  void (*refresh)(TlLazyPanel *self);
};

/* For a subclass's constructor. It is refreshed when first shown, and at each @signal of @state. */
void tl_lazy_panel_follow(TlLazyPanel *self, TlViewState *state, const char *signal);
TlViewState *tl_lazy_panel_get_state(gpointer self);
void tl_lazy_panel_invalidate(TlLazyPanel *self);

/* For refresh(), with the panel as owner. Hiding it cancels the job, and leaves it out of date. */
void tl_lazy_panel_start_job(TlLazyPanel *self, const TlJob *job, gpointer input);
void tl_lazy_panel_cancel_job(TlLazyPanel *self);
bool tl_lazy_panel_is_working(TlLazyPanel *self);

/* Call it before hiding or removing parts, so that the keys go on working. */
void tl_lazy_panel_give_up_focus(TlLazyPanel *self);

/* Adds a row for its controls. */
GtkBox *tl_lazy_panel_add_toolbar(TlLazyPanel *self);
/* Adds a label that takes the toolbar's spare room. */
GtkLabel *tl_toolbar_add_status(GtkBox *toolbar);
