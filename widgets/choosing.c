#include "choosing.h"

#include "telling.h"

#include <glib/gi18n-lib.h>

/* The owner holds the dialog, so that it closes with the owner and only one is open. */
#define DIALOG_KEY "tl-chooser"
#define PATHS_KEY "tl-shown-paths"

char *
tl_path_of_file(GFile *file)
{
  return g_file_is_native(file) ? g_file_get_path(file) : g_file_get_uri(file);
}

/* A portal's dialog holds a reference of its own while it is open. */
static void
close_dialog(gpointer dialog)
{
  gtk_native_dialog_destroy(dialog);
  g_object_unref(dialog);
}

static int
compare_paths(gconstpointer first, gconstpointer second)
{
  return strcmp(*(char *const *)first, *(char *const *)second);
}

static void
on_response(GtkFileChooser *chooser, int response, GtkWidget *owner)
{
  G_GNUC_UNUSED g_autoptr(GObject) held = g_object_steal_data(G_OBJECT(owner), DIALOG_KEY);
  TlChosen chosen = g_object_get_data(G_OBJECT(chooser), "chosen");
  if (response != GTK_RESPONSE_ACCEPT || !gtk_widget_get_realized(owner))
    return;

  g_autoptr(GListModel) files = gtk_file_chooser_get_files(chooser);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, TRUE);

  for (guint i = 0; i < g_list_model_get_n_items(files); i++) {
    g_autoptr(GFile) file = g_list_model_get_item(files, i);

    if (gtk_file_chooser_get_action(chooser) == GTK_FILE_CHOOSER_ACTION_SAVE &&
        !g_file_is_native(file))
      tl_alert(owner, _("Cannot Save"), _("Files can only be saved in a local folder."));
    else
      g_ptr_array_add(paths, tl_path_of_file(file));
  }
  /* GTK reverses what a portal's chooser gives. */
  g_ptr_array_sort(paths, compare_paths);
  if (paths->len > 0)
    chosen(owner, (const char *const *)paths->pdata);
}

void
tl_choose_files(GtkWidget *owner, const char *title, GtkFileChooserAction action, const char *name,
                TlChosen chosen)
{
  if (g_object_get_data(G_OBJECT(owner), DIALOG_KEY))
    return;

  GtkFileChooserNative *chooser = gtk_file_chooser_native_new(
      title, GTK_WINDOW(gtk_widget_get_root(owner)), action, NULL, NULL);

  g_object_set_data_full(G_OBJECT(owner), DIALOG_KEY, chooser, close_dialog);
  g_object_set_data(G_OBJECT(chooser), "chosen", chosen);
  gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(chooser),
                                       action != GTK_FILE_CHOOSER_ACTION_SAVE);
  if (name)
    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), name);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
  g_signal_connect_object(chooser, "response", G_CALLBACK(on_response), owner, 0);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void
tl_set_shown_paths(gpointer widget, const char *const *paths)
{
  g_object_set_data_full(widget, PATHS_KEY, g_strdupv((GStrv)paths), (GDestroyNotify)g_strfreev);
}

GStrv
tl_dup_shown_paths(gpointer widget)
{
  while (widget && !g_object_get_data(widget, PATHS_KEY))
    widget = gtk_widget_get_parent(widget);
  return widget ? g_strdupv(g_object_get_data(widget, PATHS_KEY)) : NULL;
}
