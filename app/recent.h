/* Recent traces, kept in the desktop's own list, so that its privacy setting applies. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

void tl_recent_add(const char *path);

/* Fills @list with rows that activate win.open-path. Returns false if there are none. */
bool tl_recent_fill(GtkListBox *list, guint limit);
