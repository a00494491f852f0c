#include "recent.h"

#include "config.h"
#include "opening.h"
#include "telling.h"

#include <adwaita.h>

void
tl_recent_add(const char *path)
{
  g_autofree char *uri = tl_path_is_pipe(path) ? NULL : g_filename_to_uri(path, NULL, NULL);
  if (!uri)
    return;

  g_autofree char *type = g_file_test(path, G_FILE_TEST_IS_DIR)
                              ? g_strdup("inode/directory")
                              : g_content_type_guess(path, NULL, 0, NULL);
  g_autofree char *application = g_strdup(TL_APP_ID);
  g_autofree char *command = g_strdup("tracelane %u");
  gtk_recent_manager_add_full(
      gtk_recent_manager_get_default(), uri,
      &(GtkRecentData){.mime_type = type, .app_name = application, .app_exec = command});
}

static int
compare_newest_first(gconstpointer a, gconstpointer b)
{
  return g_date_time_compare(gtk_recent_info_get_modified((GtkRecentInfo *)b),
                             gtk_recent_info_get_modified((GtkRecentInfo *)a));
}

static GtkWidget *
make_label(const char *text, PangoEllipsizeMode ellipsize)
{
  g_autofree char *line = tl_line_of(text);

  return g_object_new(GTK_TYPE_LABEL, "label", line, "xalign", 0.0F, "ellipsize", ellipsize,
                      "single-line-mode", TRUE, "max-width-chars", 40, NULL);
}

static GtkWidget *
make_row(const char *path)
{
  g_autofree char *name = g_filename_display_basename(path);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *shown_folder = g_filename_display_name(folder);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
  GtkWidget *subtitle = make_label(shown_folder, PANGO_ELLIPSIZE_START);

  gtk_widget_add_css_class(subtitle, "caption");
  gtk_widget_add_css_class(subtitle, "dim-label");
  gtk_box_append(GTK_BOX(box), make_label(name, PANGO_ELLIPSIZE_MIDDLE));
  gtk_box_append(GTK_BOX(box), subtitle);
  return g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "action-target",
                      g_variant_new_bytestring(path), "action-name", "win.open-path", NULL);
}

bool
tl_recent_fill(GtkListBox *list, guint limit)
{
  GList *items = g_list_sort(gtk_recent_manager_get_items(gtk_recent_manager_get_default()),
                             compare_newest_first);
  guint count = 0;

  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(list, 0));)
    gtk_list_box_remove(list, GTK_WIDGET(row));

  for (GList *item = items; item && count < limit; item = item->next) {
    if (!gtk_recent_info_has_application(item->data, TL_APP_ID))
      continue;

    g_autofree char *path = g_filename_from_uri(gtk_recent_info_get_uri(item->data), NULL, NULL);
    if (path && g_file_test(path, G_FILE_TEST_EXISTS)) {
      gtk_list_box_append(list, make_row(path));
      count++;
    }
  }
  g_list_free_full(items, (GDestroyNotify)gtk_recent_info_unref);
  return count > 0;
}
