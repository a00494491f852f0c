/* The sleeper, its waker and what held the CPU, side by side, for one step of an answer. */
#pragma once

#include "view-state.h"

#include <gtk/gtk.h>

#define TL_TYPE_STEP_PANES (tl_step_panes_get_type())
G_DECLARE_FINAL_TYPE(TlStepPanes, tl_step_panes, TL, STEP_PANES, GtkBox)

TlStepPanes *tl_step_panes_new(TlViewState *state);
void tl_step_panes_show(TlStepPanes *self, TlWaits *waits, guint32 index);
