#pragma once

#include "analysis/inspect/details.h"

#include <gtk/gtk.h>

/* Returns a new bar alone. */
GtkWidget *tl_state_bar_new(const TlStateShare *shares, guint count);
/* Returns a new bar with a legend, for TlStateShare items. */
GtkWidget *tl_state_split_new(GArray *states);
