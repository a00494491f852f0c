/* Buttons, input, focus and context menus. */
#pragma once

#include <gtk/gtk.h>

/* What a screen reader calls it. */
void tl_set_accessible_name(gpointer widget, const char *name);
/* A flat button of @type for a toolbar, which leaves the focus where it is. @name is its tooltip
 * and its accessible name. */
gpointer tl_icon_button_new(GType type, const char *icon, const char *name);
/* One whose search can be enabled. Takes @names, which can be NULL. */
GtkWidget *tl_drop_down_new(GtkStringList *names);

/* Rows in a rounded frame, of which none is selected. */
GtkListBox *tl_boxed_list_new(void);
/* Returns a new scrolled window that is as high as @child, up to @max_height. */
GtkWidget *tl_scroll_beyond(gpointer child, int max_height);
/* The same for a boxed list in an AdwMessageDialog, which never scrolls by itself. */
GtkWidget *tl_dialog_list_wrap(GtkListBox *list);

/* Gives @controller to @widget and returns it. @callback gets @widget first, and it last. */
gpointer tl_add_controller(gpointer widget, gpointer controller, const char *signal,
                           GCallback callback);

/* An item that is left out where no ancestor has its action. @accelerator can be NULL. */
void tl_menu_add(GMenu *menu, const char *label, const char *action, const char *accelerator);
/* Pop it up at a button's release: GTK 4.8 warns when a menu gets a release without its press. */
GtkPopover *tl_context_menu_new(GMenuModel *menu);

/* Shows @popover at a point of @widget, in place of any that is in @slot. The widget presents what
 * is in the slot when it is allocated, pops it down once unmapped, and unparents it when
 * disposed. */
void tl_pop_up(gpointer widget, GtkWidget **slot, GtkPopover *popover, double x, double y);
/* Left to itself, GTK 4.8 would keep the keyboard grabbed. @popover can be NULL. */
void tl_pop_down(GtkWidget *popover);
