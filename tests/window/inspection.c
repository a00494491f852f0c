#include "inspection.h"

#include "driver.h"
#include "hostile.h"

#define FREEING_TIME (10 * G_TIME_SPAN_SECOND)

static char *copied_text;
static GHashTable *living;

void lay_out(PangoLayout *layout, const char *text,
             int size) __asm__("__real_pango_layout_set_text");
void check_layout(PangoLayout *layout, const char *text,
                  int size) __asm__("__wrap_pango_layout_set_text");
void set_tooltip(GtkTooltip *tooltip, const char *text) __asm__("__real_gtk_tooltip_set_text");
void check_tooltip(GtkTooltip *tooltip, const char *text) __asm__("__wrap_gtk_tooltip_set_text");
void copy(GdkClipboard *clipboard, const char *text) __asm__("__real_gdk_clipboard_set_text");
void check_copy(GdkClipboard *clipboard, const char *text) __asm__("__wrap_gdk_clipboard_set_text");

/* Text */

void
check_layout(PangoLayout *layout, const char *text, int size)
{
  g_autofree char *part = size < 0 ? g_strdup(text) : g_strndup(text, size);

  /* Characters are measured one by one, before those that are not drawn are taken out. */
  if (g_utf8_strlen(part, -1) > 1)
    assert_plain_text("drawn text", part);
  lay_out(layout, text, size);
}

void
check_tooltip(GtkTooltip *tooltip, const char *text)
{
  assert_plain_text("a tooltip", text ? text : "");
  set_tooltip(tooltip, text);
}

void
check_copy(GdkClipboard *clipboard, const char *text)
{
  assert_no_controls("the clipboard", text);
  g_free(copied_text);
  copied_text = g_strdup(text);
  copy(clipboard, text);
}

char *
take_copied_text(void)
{
  return g_steal_pointer(&copied_text);
}

/* @owner is the type of the nearest widget of the program's own. */
static void
assert_widget_is_plain(GtkWidget *widget, const char *owner)
{
  if (g_str_has_prefix(G_OBJECT_TYPE_NAME(widget), "Tl"))
    owner = G_OBJECT_TYPE_NAME(widget);
  if (GTK_IS_WINDOW(widget) && gtk_window_get_title(GTK_WINDOW(widget)))
    assert_plain_text(owner, gtk_window_get_title(GTK_WINDOW(widget)));
  if (GTK_IS_LABEL(widget))
    assert_plain_text(owner, gtk_label_get_text(GTK_LABEL(widget)));
  if (gtk_widget_get_tooltip_text(widget))
    assert_plain_text(owner, gtk_widget_get_tooltip_text(widget));
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child))
    assert_widget_is_plain(child, owner);
}

void
assert_windows_are_plain(void)
{
  g_autoptr(GList) windows = gtk_window_list_toplevels();

  for (const GList *window = windows; window; window = window->next)
    assert_widget_is_plain(window->data, G_OBJECT_TYPE_NAME(window->data));
}

/* Lives */

static void
forget_object(gpointer object)
{
  g_hash_table_remove(living, object);
}

static void
note_object(gpointer object)
{
  if (g_hash_table_add(living, object))
    g_object_set_data_full(object, "watched", object, forget_object);
}

static gboolean
note_widget(GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer data)
{
  gpointer widget = g_value_get_object(values);

  /* The test's own window stays open, and the driver checks it. */
  if (g_str_has_prefix(G_OBJECT_TYPE_NAME(widget), "Tl") && widget != the_window())
    note_object(widget);
  if (TL_IS_TRACE_VIEW(widget))
    note_object(tl_trace_view_get_state(widget));
  return TRUE;
}

void
watch_widgets(void)
{
  if (!living) {
    living = g_hash_table_new(NULL, NULL);
    g_signal_add_emission_hook(g_signal_lookup("realize", GTK_TYPE_WIDGET), 0, note_widget, NULL,
                               NULL);
  }
}

static void
tell_of_survivor(gpointer object, gpointer value, gpointer data)
{
  GtkWidget *top = GTK_IS_WIDGET(object) ? object : NULL;

  while (top && gtk_widget_get_parent(top))
    top = gtk_widget_get_parent(top);
  g_test_message("A %s lives on with %u references, in %s", G_OBJECT_TYPE_NAME(object),
                 G_OBJECT(object)->ref_count, top ? G_OBJECT_TYPE_NAME(top) : "nothing");
}

void
wait_for_widgets_to_be_freed(void)
{
  gint64 since = g_get_monotonic_time();

  wait_until(g_hash_table_size(living) == 0 || g_get_monotonic_time() - since > FREEING_TIME);
  g_hash_table_foreach(living, tell_of_survivor, NULL);
  g_assert_cmpuint(g_hash_table_size(living), ==, 0);
}
