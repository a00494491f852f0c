#include "panels/summary.h"

#include "controls.h"
#include "panels/state-split.h"
#include "telling.h"

#include <glib/gi18n-lib.h>

/* A tooltip is worth having for text that is longer than this, since it may be cut. */
#define SHORT_TEXT_BYTES 28

static GtkWidget *
make_label(const char *text, const char *style)
{
  g_autofree char *line = tl_line_of(text);
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "label", line, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                   "css-classes", (const char *[]){style, NULL}, NULL);

  if (strlen(line) > SHORT_TEXT_BYTES) {
    g_autofree char *tooltip = tl_break_long_words(line);
    gtk_widget_set_tooltip_text(label, tooltip);
  }
  return label;
}

static GtkWidget *
make_heading(const TlDetails *details)
{
  GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
  GtkWidget *title = make_label(details->title, "heading");
  GtkWidget *copy = tl_icon_button_new(GTK_TYPE_BUTTON, "edit-copy-symbolic", _("Copy Details"));

  g_object_set(title, "hexpand", TRUE, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", 2,
               NULL);
  g_object_set(copy, "action-name", "selection.copy", "valign", GTK_ALIGN_START, NULL);
  gtk_box_append(GTK_BOX(row), title);
  gtk_box_append(GTK_BOX(row), copy);
  return row;
}

static GtkWidget *
make_link(void)
{
  GtkWidget *link = g_object_new(GTK_TYPE_BUTTON, "has-frame", FALSE, "halign", GTK_ALIGN_START,
                                 "focus-on-click", FALSE, NULL);

  gtk_widget_add_css_class(link, "link");
  gtk_widget_set_cursor_from_name(link, "pointer");
  return link;
}

static GtkWidget *
make_value(const TlFact *fact, guint index)
{
  GtkWidget *label = make_label(fact->value, NULL);
  if (!fact->target.lane)
    return label;

  GtkWidget *link = make_link();
  g_autofree char *name =
      g_strdup_printf("%s: %s", fact->label, gtk_label_get_text(GTK_LABEL(label)));

  gtk_button_set_child(GTK_BUTTON(link), label);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(link), "u", index);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(link), "selection.follow");
  tl_set_accessible_name(link, name);
  return link;
}

static GtkWidget *
make_why_button(void)
{
  GtkWidget *button = make_link();

  g_object_set(button, "label", _("Why Was It Waiting?"), "action-name", "panels.explain-waits",
               NULL);
  return button;
}

GtkWidget *
tl_summary_new(const TlDetails *details, bool can_ask_why)
{
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "css-classes",
                             (const char *[]){"selection-summary", "numeric", NULL}, NULL);
  GtkGrid *facts =
      g_object_new(GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 1, "margin-top", 6, NULL);

  for (guint i = 0; i < details->facts->len; i++) {
    const TlFact *fact = &g_array_index(details->facts, TlFact, i);
    GtkWidget *label = make_label(fact->label, "dim-label");

    gtk_label_set_ellipsize(GTK_LABEL(label), PANGO_ELLIPSIZE_NONE);
    gtk_grid_attach(facts, label, 0, (int)i, 1, 1);
    gtk_grid_attach(facts, make_value(fact, i), 1, (int)i, 1, 1);
  }
  gtk_box_append(box, make_heading(details));
  if (*details->subtitle)
    gtk_box_append(box, make_label(details->subtitle, "dim-label"));
  if (can_ask_why)
    gtk_box_append(box, make_why_button());
  gtk_box_append(box, GTK_WIDGET(facts));
  if (details->states->len > 0)
    gtk_box_append(box, tl_state_split_new(details->states));
  return GTK_WIDGET(box);
}

static GtkWidget *
make_keys(const char *keys)
{
  GtkWidget *row = g_object_new(GTK_TYPE_BOX, "spacing", 3, "halign", GTK_ALIGN_END, NULL);
  g_auto(GStrv) names = g_strsplit(keys, " ", -1);

  for (char **name = names; *name; name++) {
    GtkWidget *key = gtk_label_new(*name);

    gtk_widget_add_css_class(key, "key-hint");
    gtk_box_append(GTK_BOX(row), key);
  }
  return row;
}

GtkWidget *
tl_hints_new(void)
{
  const char *const hints[][2] = {
      {"W S", _("Zoom in and out")},
      {"← ↑ ↓ →", _("Select a neighbour")},
      {"A D", _("Pan")},
      {"[ ]", _("Follow a flow or wakeup")},
      {"F", _("Zoom to the selection")},
      {"/", _("Search")},
      {"0", _("Show the whole trace")},
      {"Esc", _("Deselect")},
  };
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 12,
                             "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, NULL);
  GtkWidget *advice = gtk_label_new(_("Click an item, or drag across tracks to select a range"));
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 10, "row-spacing", 5, NULL);

  for (int i = 0; i < (int)G_N_ELEMENTS(hints); i++) {
    GtkWidget *label = make_label(hints[i][1], "dim-label");

    gtk_widget_set_margin_end(label, i % 2 ? 0 : 24);
    gtk_grid_attach(grid, make_keys(hints[i][0]), i % 2 * 2, i / 2, 1, 1);
    gtk_grid_attach(grid, label, i % 2 * 2 + 1, i / 2, 1, 1);
  }
  gtk_widget_add_css_class(advice, "heading");
  gtk_box_append(box, advice);
  gtk_box_append(box, GTK_WIDGET(grid));

  GtkWidget *scrolled = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", box, "accessible-role",
                                     GTK_ACCESSIBLE_ROLE_GROUP, NULL);
  tl_set_accessible_name(scrolled, _("Selection"));
  return scrolled;
}
