#pragma once

#include "store/trace.h"

#include <gtk/gtk.h>

/* Makes @button count and list what was lost or repaired in @trace. It is hidden if there is
 * nothing, or no trace. */
void tl_problems_button_update(GtkMenuButton *button, const TlTrace *trace);
/* A heading, and under it each count with its message. */
GtkWidget *tl_problems_list_new(const char *title, const TlProblem *problems, guint32 n_problems);
