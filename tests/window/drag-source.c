/* Stands in for a file manager: a window from which the files that it is given can be dragged.
 * It prints a line once it is on screen, and ends with the drag. It fails if it is told to delete
 * the files, as it would be after a move. */
#include <gtk/gtk.h>
#include <stdbool.h>
#include <stdio.h>

static bool ended;
static bool told_to_delete;

static void
on_drag_end(GtkDragSource *source, GdkDrag *drag, gboolean delete_data)
{
  ended = true;
  told_to_delete = delete_data;
}

static GdkContentProvider *
offer_files(char **paths)
{
  g_autoslist(GFile) files = NULL;

  for (; *paths; paths++)
    files = g_slist_append(files, g_file_new_for_path(*paths));
  return gdk_content_provider_new_typed(GDK_TYPE_FILE_LIST, files);
}

int
main(int argc, char **argv)
{
  gtk_init();

  g_autoptr(GdkContentProvider) content = offer_files(argv + 1);
  GtkDragSource *source = g_object_new(GTK_TYPE_DRAG_SOURCE, "content", content, "actions",
                                       GDK_ACTION_COPY | GDK_ACTION_MOVE, NULL);
  GtkWidget *window = g_object_new(GTK_TYPE_WINDOW, "title", "Drag Source", "decorated", FALSE,
                                   "default-width", 100, "default-height", 100, NULL);

  g_signal_connect(source, "drag-end", G_CALLBACK(on_drag_end), NULL);
  gtk_widget_add_controller(window, GTK_EVENT_CONTROLLER(source));
  gtk_widget_show(window);
  while (!gdk_surface_get_mapped(gtk_native_get_surface(GTK_NATIVE(window))) ||
         gtk_widget_get_width(window) == 0)
    g_main_context_iteration(NULL, TRUE);
  puts("ready");
  fflush(stdout);

  while (!ended)
    g_main_context_iteration(NULL, TRUE);
  gtk_window_destroy(GTK_WINDOW(window));
  return told_to_delete;
}
