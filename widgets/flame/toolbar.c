#include "flame/toolbar.h"

#include "controls.h"

#include <glib/gi18n-lib.h>

GtkLabel *
tl_flame_add_caption(GtkWidget *box, PangoEllipsizeMode ellipsize)
{
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0F, "ellipsize", ellipsize,
                                  "single-line-mode", TRUE, NULL);

  gtk_widget_add_css_class(label, "caption");
  gtk_box_append(GTK_BOX(box), label);
  return GTK_LABEL(label);
}

void
tl_flame_update_actions(GtkWidget *owner, const TlFlameView *view, bool can_reveal)
{
  bool selected = view->selected != TL_NO_NODE;

  gtk_widget_action_set_enabled(owner, "flame.zoom-in", selected);
  gtk_widget_action_set_enabled(owner, "flame.zoom-out", view->tree && view->tree->zoomed > 0);
  gtk_widget_action_set_enabled(owner, "flame.copy", selected);
  gtk_widget_action_set_enabled(owner, "flame.reveal", can_reveal);
}

static GtkWidget *
add_button(GtkWidget *box, const char *icon, const char *label, const char *action)
{
  GtkWidget *button = tl_icon_button_new(GTK_TYPE_BUTTON, icon, label);

  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
  gtk_box_append(GTK_BOX(box), button);
  return button;
}

void
tl_flame_add_buttons(GtkWidget *box, bool timed)
{
  GtkWidget *unzoom = g_object_new(GTK_TYPE_BUTTON, "label", _("Zoom Out"), "action-name",
                                   "flame.zoom-out", "focus-on-click", FALSE, NULL);

  g_object_bind_property(unzoom, "sensitive", unzoom, "visible", G_BINDING_SYNC_CREATE);
  gtk_box_append(GTK_BOX(box), unzoom);
  gtk_widget_set_visible(
      add_button(box, "find-location-symbolic", _("Show on Timeline"), "flame.reveal"), timed);
  add_button(box, "edit-copy-symbolic", _("Copy"), "flame.copy");
}
