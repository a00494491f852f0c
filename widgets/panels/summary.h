/* The parts of the Selection panel that are no tables. Each returns a new widget. */
#pragma once

#include "analysis/inspect/details.h"

#include <gtk/gtk.h>

/* The title, facts and states. Its buttons activate "selection.copy", "panels.explain-waits", and
 * "selection.follow" with the index of a fact. */
GtkWidget *tl_summary_new(const TlDetails *details, bool can_ask_why);
/* For when nothing is selected: the main keys. */
GtkWidget *tl_hints_new(void);
