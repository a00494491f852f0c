#pragma once

#include "analysis/inspect/details.h"

#include <gtk/gtk.h>

/* Returns a new bar with a legend, for TlStateShare items. */
GtkWidget *tl_state_split_new(GArray *states);
