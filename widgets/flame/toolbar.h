/* Parts of the bar that goes with a flame graph. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* Appends a line of small text. */
GtkLabel *tl_flame_add_caption(GtkWidget *box, PangoEllipsizeMode ellipsize);
/* Appends the buttons for the "flame." actions. */
void tl_flame_add_buttons(GtkWidget *box, bool timed);
