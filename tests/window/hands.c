#include "hands.h"

#include "painted.h"
#include "screen.h"
#include "table/table-view.h"

#include <gdk/x11/gdkx.h>

void
run_main_loop(int milliseconds)
{
  gint64 since = g_get_monotonic_time();

  gdk_display_sync(gdk_display_get_default());
  do
    keep_waiting(g_get_monotonic_time(), "the next event");
  while (g_get_monotonic_time() - since < milliseconds * G_TIME_SPAN_MILLISECOND);
  /* An animation never runs out of frames. */
  for (int i = 0; i < 8 && g_main_context_iteration(NULL, FALSE); i++)
    continue;
}

void
send_input(const char *format, ...)
{
  static GSubprocess *xdotool;
  va_list arguments;
  char reply = 0;

  if (!xdotool)
    xdotool = start_program(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE,
                            (const char *[]){"xdotool", "-", NULL});
  va_start(arguments, format);
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  g_test_message("  %s", line);
  /* The question is answered only after the input has reached the X server. */
  g_assert_true(g_output_stream_printf(g_subprocess_get_stdin_pipe(xdotool), NULL, NULL, NULL,
                                       "%s\nget_num_desktops\n", line));
  while (reply != '\n')
    g_assert_cmpint(
        g_input_stream_read(g_subprocess_get_stdout_pipe(xdotool), &reply, 1, NULL, NULL), ==, 1);
  run_main_loop(0);
}

GPtrArray *
list_windows(void)
{
  GListModel *all = gtk_window_get_toplevels();
  GPtrArray *shown = g_ptr_array_new();

  for (guint i = 0; i < g_list_model_get_n_items(all); i++) {
    g_autoptr(GtkWidget) window = g_list_model_get_item(all, i);

    if (gtk_widget_get_mapped(window))
      g_ptr_array_add(shown, window);
  }
  return shown;
}

static int
precedence(GtkWindow *window)
{
  return gtk_window_get_modal(window) ? 2 : gtk_window_is_active(window);
}

GtkWindow *
front_window(void)
{
  g_autoptr(GPtrArray) windows = list_windows();
  GtkWindow *front = NULL;

  for (guint i = 0; i < windows->len; i++) {
    if (!front || precedence(windows->pdata[i]) >= precedence(front))
      front = windows->pdata[i];
  }
  return front;
}

void
return_to_screen(GtkWindow *window)
{
  GdkSurface *surface = gtk_native_get_surface(GTK_NATIVE(window));

  XMoveWindow(GDK_SURFACE_XDISPLAY(surface), GDK_SURFACE_XID(surface), 0, 0);
}

static bool
takes_input(GtkWidget *widget)
{
  static const char *const private_types[] = {"AdwTab", "GtkListItemWidget", "GtkModelButton",
                                              "GtkPanedHandle", NULL};

  return GTK_IS_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) || GTK_IS_LIST_BOX_ROW(widget) ||
         GTK_IS_TEXT(widget) || GTK_IS_TEXT_VIEW(widget) || GTK_IS_RANGE(widget) ||
         GTK_IS_DRAWING_AREA(widget) || TL_IS_PAINTED(widget) || TL_IS_TABLE_VIEW(widget) ||
         g_strv_contains(private_types, G_OBJECT_TYPE_NAME(widget));
}

static void
add_targets(GtkWidget *widget, GType type, GPtrArray *targets)
{
  if (!gtk_widget_get_mapped(widget) || !gtk_widget_is_sensitive(widget) ||
      GTK_IS_WINDOW_CONTROLS(widget))
    return;
  if (takes_input(widget) && G_TYPE_CHECK_INSTANCE_TYPE(widget, type) &&
      gtk_widget_get_width(widget) > 0 && gtk_widget_get_height(widget) > 0)
    g_ptr_array_add(targets, widget);
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child))
    add_targets(child, type, targets);
}

GPtrArray *
list_targets(GType type)
{
  GPtrArray *targets = g_ptr_array_new();
  GtkWidget *window = GTK_WIDGET(front_window());
  GtkWidget *menu = window ? find_widget_in(window, GTK_TYPE_POPOVER) : NULL;

  if (window)
    add_targets(menu ? menu : window, type, targets);
  return targets;
}
