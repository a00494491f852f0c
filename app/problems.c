#include "problems.h"

#include "base/units.h"
#include "controls.h"
#include "telling.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define MAX_LIST_HEIGHT 420

GtkWidget *
tl_problems_list_new(const char *title, const TlProblem *problems, guint32 n_problems)
{
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 10, "column-spacing", 12, NULL);
  GtkWidget *heading = g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0F, NULL);

  gtk_widget_add_css_class(GTK_WIDGET(grid), "problems");
  gtk_widget_add_css_class(heading, "heading");
  gtk_grid_attach(grid, heading, 0, 0, 2, 1);
  for (guint32 i = 0; i < n_problems; i++) {
    GtkWidget *count =
        g_object_new(GTK_TYPE_LABEL, "label", tl_format_count(problems[i].count).text, "xalign",
                     1.0F, "yalign", 0.0F, NULL);
    g_autofree char *line = tl_line_of(problems[i].message);
    GtkWidget *message =
        g_object_new(GTK_TYPE_LABEL, "label", line, "xalign", 0.0F, "wrap", TRUE, "wrap-mode",
                     PANGO_WRAP_WORD_CHAR, "width-chars", 44, "max-width-chars", 44, "selectable",
                     TRUE, "focusable", FALSE, NULL);

    gtk_widget_add_css_class(count, "numeric");
    gtk_widget_add_css_class(count, "dim-label");
    gtk_grid_attach(grid, count, 0, (int)i + 1, 1, 1);
    gtk_grid_attach(grid, message, 1, (int)i + 1, 1, 1);
  }
  return tl_scroll_beyond(grid, MAX_LIST_HEIGHT);
}

void
tl_problems_button_update(GtkMenuButton *button, const TlTrace *trace)
{
  guint count = trace ? trace->n_problems : 0;

  gtk_widget_set_visible(GTK_WIDGET(button), count > 0);
  if (count == 0)
    return;

  g_autofree char *summary = g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%u problem in this trace", "%u problems in this trace", count),
      count);
  adw_button_content_set_label(ADW_BUTTON_CONTENT(gtk_menu_button_get_child(button)),
                               tl_format_count(count).text);
  gtk_widget_set_tooltip_text(GTK_WIDGET(button), summary);
  tl_set_accessible_name(button, summary);
  gtk_popover_set_child(
      gtk_menu_button_get_popover(button),
      tl_problems_list_new(_("Lost, skipped or repaired on loading"), trace->problems, count));
}
