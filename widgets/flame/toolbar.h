/* Parts of the bar that goes with a flame graph. */
#pragma once

#include "flame/view.h"

/* Appends a line of small text. */
GtkLabel *tl_flame_add_caption(GtkWidget *box, PangoEllipsizeMode ellipsize);
/* Enables the "flame." actions of @owner that @view's selection and zoom allow. */
void tl_flame_update_actions(GtkWidget *owner, const TlFlameView *view, bool can_reveal);
/* Appends the buttons for the "flame." actions. */
void tl_flame_add_buttons(GtkWidget *box, bool timed);
