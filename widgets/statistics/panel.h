#pragma once

#include "view-state.h"

#include <gtk/gtk.h>

GtkWidget *tl_statistics_panel_new(TlViewState *state);
