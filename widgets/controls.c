#include "controls.h"

/* Room for a boxed list's outline, which is drawn outside it. */
#define LIST_SHADOW 4
#define MAX_DIALOG_LIST_HEIGHT 300

void
tl_set_accessible_name(gpointer widget, const char *name)
{
  gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

gpointer
tl_icon_button_new(GType type, const char *icon, const char *name)
{
  gpointer button = g_object_new(type, "icon-name", icon, "tooltip-text", name, "has-frame", FALSE,
                                 "focus-on-click", FALSE, NULL);

  tl_set_accessible_name(button, name);
  return button;
}

GtkWidget *
tl_drop_down_new(GtkStringList *names)
{
  GtkWidget *drop_down = gtk_drop_down_new(
      G_LIST_MODEL(names), gtk_property_expression_new(GTK_TYPE_STRING_OBJECT, NULL, "string"));

  /* Before GTK 4.12, a search matches only the start of a name, and so never a thread's id. */
  if (g_object_class_find_property(G_OBJECT_GET_CLASS(drop_down), "search-match-mode"))
    g_object_set(drop_down, "search-match-mode", GTK_STRING_FILTER_MATCH_MODE_SUBSTRING, NULL);
  return drop_down;
}

GtkListBox *
tl_boxed_list_new(void)
{
  return g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "css-classes",
                      (const char *[]){"boxed-list", NULL}, NULL);
}

GtkWidget *
tl_scroll_beyond(gpointer child, int max_height)
{
  return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", child, "hscrollbar-policy",
                      GTK_POLICY_NEVER, "propagate-natural-height", TRUE, "max-content-height",
                      max_height, NULL);
}

GtkWidget *
tl_dialog_list_wrap(GtkListBox *list)
{
  g_object_set(list, "margin-start", LIST_SHADOW, "margin-end", LIST_SHADOW, "margin-top",
               LIST_SHADOW, "margin-bottom", LIST_SHADOW, NULL);
  return tl_scroll_beyond(list, MAX_DIALOG_LIST_HEIGHT);
}

gpointer
tl_add_controller(gpointer widget, gpointer controller, const char *signal, GCallback callback)
{
  g_signal_connect_swapped(controller, signal, callback, widget);
  gtk_widget_add_controller(widget, controller);
  /* A gesture holds the pressed widget until the release, which a hidden one never gets. */
  if (GTK_IS_GESTURE(controller))
    g_signal_connect_object(widget, "unmap", G_CALLBACK(gtk_event_controller_reset), controller,
                            G_CONNECT_SWAPPED);
  return controller;
}

void
tl_menu_add(GMenu *menu, const char *label, const char *action, const char *accelerator)
{
  g_autoptr(GMenuItem) item = g_menu_item_new(label, action);

  if (accelerator)
    g_menu_item_set_attribute(item, "accel", "s", accelerator);
  g_menu_item_set_attribute(item, "hidden-when", "s", "action-missing");
  g_menu_append_item(menu, item);
}

GtkPopover *
tl_context_menu_new(GMenuModel *menu)
{
  return g_object_new(GTK_TYPE_POPOVER_MENU, "menu-model", menu, "has-arrow", FALSE, "halign",
                      GTK_ALIGN_START, NULL);
}

void
tl_pop_up(gpointer widget, GtkWidget **slot, GtkPopover *popover, double x, double y)
{
  g_clear_pointer(slot, gtk_widget_unparent);
  *slot = GTK_WIDGET(popover);
  gtk_widget_set_parent(*slot, widget);
  gtk_popover_set_pointing_to(popover, &(GdkRectangle){(int)x, (int)y, 1, 1});
  gtk_popover_popup(popover);
}

void
tl_pop_down(GtkWidget *popover)
{
  if (popover)
    gtk_popover_popdown(GTK_POPOVER(popover));
}
