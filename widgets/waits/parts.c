/* The widgets of the Waits panel. */
#include "controls.h"
#include "waits/panel-private.h"

#include <glib/gi18n-lib.h>

/* The two sides also share the room in this proportion. */
#define MIN_STEPS_WIDTH 220
#define MIN_PANES_WIDTH 180

static GtkLabel *
add_label(GtkBox *box, const char *style)
{
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                                  "wrap", TRUE, "lines", 2, "margin-start", 4, NULL);

  gtk_widget_add_css_class(label, style);
  gtk_box_append(box, label);
  return GTK_LABEL(label);
}

static gpointer
add_button(GtkBox *toolbar, GType type, const char *icon, const char *name)
{
  GtkWidget *button = tl_icon_button_new(type, icon, name);

  gtk_box_append(toolbar, button);
  return button;
}

static GtkWidget *
make_toolbar(TlWaitsPanel *self)
{
  GtkBox *toolbar = g_object_new(GTK_TYPE_BOX, "spacing", 6, NULL);
  GtkWidget *chooser = tl_drop_down_new(NULL);

  self->chooser = GTK_DROP_DOWN(chooser);
  tl_set_accessible_name(chooser, _("Thread"));
  gtk_box_append(toolbar, chooser);
  self->thread = add_label(toolbar, "heading");
  gtk_label_set_wrap(self->thread, FALSE);
  self->sentence = add_label(toolbar, "numeric");
  g_object_set(self->sentence, "hexpand", TRUE, "max-width-chars", 1, "selectable", TRUE,
               "can-focus", FALSE, NULL);

  self->pin_button = add_button(toolbar, GTK_TYPE_TOGGLE_BUTTON, "view-pin-symbolic",
                                _("Pin the Threads That Matter Most"));
  gtk_box_append(toolbar, tl_table_view_new_save_button(self->steps));
  gtk_actionable_set_action_name(
      add_button(toolbar, GTK_TYPE_BUTTON, "window-close-symbolic", _("Clear the Answer")),
      "waits.clear");
  return GTK_WIDGET(toolbar);
}

static GtkWidget *
make_summary(TlWaitsPanel *self)
{
  GtkBox *box =
      g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 3, NULL);

  self->bar =
      g_object_new(ADW_TYPE_BIN, "margin-start", 4, "margin-end", 4, "margin-bottom", 3, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(box), "panel-bar");
  gtk_box_append(box, make_toolbar(self));
  gtk_box_append(box, GTK_WIDGET(self->bar));
  self->caveat = add_label(box, "warning");
  gtk_widget_add_css_class(GTK_WIDGET(self->caveat), "caption");
  return GTK_WIDGET(box);
}

static GtkWidget *
make_answer_page(TlWaitsPanel *self)
{
  GtkBox *page = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->steps = tl_table_view_new(_("Waits"));
  self->panes = tl_step_panes_new(tl_lazy_panel_get_state(self));

  GtkWidget *steps = tl_table_view_wrap(self->steps);
  GtkWidget *panes = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->panes,
                                  "vscrollbar-policy", GTK_POLICY_NEVER, "overlay-scrolling", FALSE,
                                  "width-request", MIN_PANES_WIDTH, NULL);
  gtk_widget_set_size_request(steps, MIN_STEPS_WIDTH, -1);
  gtk_box_append(page, make_summary(self));
  gtk_box_append(page, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
  gtk_box_append(page, g_object_new(GTK_TYPE_PANED, "start-child", steps, "end-child", panes,
                                    "shrink-start-child", FALSE, "shrink-end-child", FALSE, NULL));
  return GTK_WIDGET(page);
}

static GtkWidget *
make_hint_page(TlWaitsPanel *self)
{
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6,
                             "valign", GTK_ALIGN_CENTER, "halign", GTK_ALIGN_CENTER, NULL);

  self->hint_title = add_label(box, "heading");
  self->hint = add_label(box, "dim-label");
  gtk_label_set_xalign(self->hint_title, 0.5F);
  g_object_set(self->hint, "xalign", 0.5, "justify", GTK_JUSTIFY_CENTER, "lines", 4,
               "max-width-chars", 70, NULL);
  return GTK_WIDGET(box);
}

void
tl_waits_panel_add_parts(TlWaitsPanel *self)
{
  self->pages = g_object_new(GTK_TYPE_STACK, "vexpand", TRUE, NULL);
  gtk_stack_add_named(self->pages, make_hint_page(self), "hint");
  gtk_stack_add_named(self->pages, make_answer_page(self), "answer");
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->pages));
}
