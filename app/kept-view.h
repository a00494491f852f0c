/* Brings back how a trace was shown, and keeps that up to date in the user's data folder. */
#pragma once

#include "view-state.h"

#include <gtk/gtk.h>

/* The folds, pins, zoom and scrolling. NULL if all are as at first. */
TlSavedView *tl_view_save(TlViewState *state, GtkAdjustment *scroll);
void tl_view_restore(TlViewState *state, GtkAdjustment *scroll, const TlSavedView *view);

typedef struct TlViewKeeper TlViewKeeper;

/* It writes soon after the view has come to rest. @state has a notebook. */
TlViewKeeper *tl_view_keeper_new(TlViewState *state, GtkAdjustment *scroll);
/* Writes what is still to be written. */
void tl_view_keeper_free(TlViewKeeper *keeper);
