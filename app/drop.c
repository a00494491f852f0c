/* A drop is read as a list of URIs and not as GDK's file list. That goes through the document
 * portal, which before 1.19 fails on folders, and gives a file away from the rest of its trace. */
#include "drop.h"

#include "choosing.h"
#include "opening.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define URI_LIST "text/uri-list"

typedef struct {
  TlWindow *window;
  GdkDrop *drop;
  GPtrArray *paths;
} Dropped;

/* A source that is told that its data was moved deletes it, so this only ever copies. */
static void
finish(Dropped *dropped)
{
  gdk_drop_finish(dropped->drop, dropped->paths->len > 0 ? GDK_ACTION_COPY : 0);
  if (gtk_window_get_application(GTK_WINDOW(dropped->window)))
    tl_window_open_each(dropped->window, (const char *const *)dropped->paths->pdata);
  g_object_unref(dropped->window);
  g_object_unref(dropped->drop);
  g_ptr_array_unref(dropped->paths);
  g_free(dropped);
}

static void
on_file_list_read(GObject *drop, GAsyncResult *result, gpointer data)
{
  Dropped *dropped = data;
  const GValue *value = gdk_drop_read_value_finish(GDK_DROP(drop), result, NULL);

  if (value) {
    g_ptr_array_set_size(dropped->paths, 0);
    for (const GSList *file = g_value_get_boxed(value); file; file = file->next)
      g_ptr_array_add(dropped->paths, tl_path_of_file(file->data));
  }
  finish(dropped);
}

/* In a sandbox, only the portal can give what is outside it. */
static void
ask_portal(Dropped *dropped)
{
  gdk_drop_read_value_async(dropped->drop, GDK_TYPE_FILE_LIST, G_PRIORITY_DEFAULT, NULL,
                            on_file_list_read, dropped);
}

static void
on_uris_read(GObject *output, GAsyncResult *result, gpointer data)
{
  Dropped *dropped = data;
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM(output);
  gssize size = g_output_stream_splice_finish(G_OUTPUT_STREAM(output), result, NULL);
  g_autofree char *text =
      size > 0 ? g_strndup(g_memory_output_stream_get_data(memory), size) : g_strdup("");
  g_auto(GStrv) uris = g_uri_list_extract_uris(text);
  bool readable = uris[0] != NULL;

  for (gsize i = 0; uris[i]; i++) {
    g_autoptr(GFile) file = g_file_new_for_uri(uris[i]);
    char *path = tl_path_of_file(file);

    readable &= g_access(path, R_OK) == 0;
    g_ptr_array_add(dropped->paths, path);
  }
  if (readable)
    finish(dropped);
  else
    ask_portal(dropped);
}

static void
on_stream_opened(GObject *drop, GAsyncResult *result, gpointer dropped)
{
  g_autoptr(GInputStream) input = gdk_drop_read_finish(GDK_DROP(drop), result, NULL, NULL);
  g_autoptr(GOutputStream) output = g_memory_output_stream_new_resizable();

  if (input)
    g_output_stream_splice_async(output, input, G_OUTPUT_STREAM_SPLICE_CLOSE_SOURCE,
                                 G_PRIORITY_DEFAULT, NULL, on_uris_read, dropped);
  else
    ask_portal(dropped);
}

static gboolean
on_drop(GtkEventController *target, GdkDrop *drop, double x, double y, TlWindow *window)
{
  Dropped *dropped = g_new(Dropped, 1);

  /* GTK clears this only for a drag that leaves. */
  gtk_widget_unset_state_flags(gtk_event_controller_get_widget(target), GTK_STATE_FLAG_DROP_ACTIVE);
  *dropped = (Dropped){g_object_ref(window), g_object_ref(drop),
                       g_ptr_array_new_null_terminated(1, g_free, TRUE)};
  gdk_drop_read_async(drop, (const char *[]){URI_LIST, NULL}, G_PRIORITY_DEFAULT, NULL,
                      on_stream_opened, dropped);
  return TRUE;
}

static void
update_hint(GtkWidget *area, GtkStateFlags before, GtkWidget *hint)
{
  gtk_widget_set_visible(hint,
                         (gtk_widget_get_state_flags(area) & GTK_STATE_FLAG_DROP_ACTIVE) != 0);
}

void
tl_accept_drops(TlWindow *window, GtkWidget *area, GtkWidget *hint)
{
  GdkContentFormats *formats = gdk_content_formats_union_deserialize_mime_types(
      gdk_content_formats_new_for_gtype(GDK_TYPE_FILE_LIST));
  GtkDropTargetAsync *target = gtk_drop_target_async_new(formats, GDK_ACTION_COPY);

  /* Before the entries inside, which would take a URI as text. */
  gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(target), GTK_PHASE_CAPTURE);
  g_signal_connect(target, "drop", G_CALLBACK(on_drop), window);
  gtk_widget_add_controller(area, GTK_EVENT_CONTROLLER(target));
  g_signal_connect_object(area, "state-flags-changed", G_CALLBACK(update_hint), hint,
                          G_CONNECT_DEFAULT);
}
