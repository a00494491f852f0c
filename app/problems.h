#pragma once

#include "store/trace.h"

#include <gtk/gtk.h>

/* Makes @button count and list what was lost or repaired in @trace. It is hidden if there is
 * nothing, or no trace. */
void tl_problems_button_update(GtkMenuButton *button, const TlTrace *trace);
