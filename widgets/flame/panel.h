#pragma once

#include "view-state.h"

#include <gtk/gtk.h>

GtkWidget *tl_flame_panel_new(TlViewState *state);
