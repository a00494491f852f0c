#pragma once

#include <adwaita.h>

/* The focus() of an AdwBin that has a grab_focus() of its own. GTK's default would call that for
 * Tab too, which skips the first controls and keeps Shift+Tab from ever leaving. */
static inline gboolean
tl_bin_focus(GtkWidget *bin, GtkDirectionType direction)
{
  return gtk_widget_child_focus(adw_bin_get_child(ADW_BIN(bin)), direction);
}
