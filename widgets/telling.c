#include "telling.h"

#include "analysis/inspect/rows.h"

#include <glib/gi18n-lib.h>

#define MAX_LINE_BYTES 2000
#define MAX_WORD_LENGTH 60
#define ZERO_WIDTH_SPACE 0x200b

char *
tl_short_line_of(const char *text, gsize max_size)
{
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  GString *line = g_string_new(NULL);

  tl_append_shortened(line, valid, max_size);
  return g_string_free(line, FALSE);
}

char *
tl_line_of(const char *text)
{
  return tl_short_line_of(text, MAX_LINE_BYTES);
}

char *
tl_markup_of(const char *text)
{
  g_autofree char *line = tl_line_of(text);

  return g_markup_escape_text(line, -1);
}

char *
tl_break_long_words(const char *text)
{
  GString *broken = g_string_new(NULL);

  for (guint length = 0; *text; text = g_utf8_next_char(text)) {
    length = *text == ' ' ? 0 : length + 1;
    g_string_append_unichar(broken, g_utf8_get_char(text));
    if (length > 0 && length % MAX_WORD_LENGTH == 0)
      g_string_append_unichar(broken, ZERO_WIDTH_SPACE);
  }
  return g_string_free(broken, FALSE);
}

void
tl_label_set_line(GtkLabel *label, const char *text)
{
  g_autofree char *line = tl_line_of(text ? text : "");

  gtk_label_set_text(label, line);
}

void
tl_copy_text(gpointer widget, const char *text)
{
  g_autoptr(GString) lines = g_string_new(NULL);

  tl_append_printable_lines(lines, text);
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), lines->str);
}

void
tl_finish_copying(gpointer owner, gpointer text, const GError *error)
{
  tl_copy_text(owner, text);
  g_free(text);
}

void
tl_toast(gpointer widget, const char *text)
{
  GtkWidget *overlay = gtk_widget_get_ancestor(widget, ADW_TYPE_TOAST_OVERLAY);
  g_autofree char *markup = tl_markup_of(text);

  if (overlay)
    adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(overlay), adw_toast_new(markup));
}

static AdwMessageDialog *
dialog_new(GtkWidget *widget, const char *heading, const char *text, const char *close_label)
{
  GtkApplication *application = GTK_APPLICATION(g_application_get_default());
  GtkWindow *window = gtk_widget_get_realized(widget)
                          ? GTK_WINDOW(gtk_widget_get_root(widget))
                          : gtk_application_get_active_window(application);
  g_autofree char *title = tl_line_of(heading);
  g_autofree char *body = text ? tl_line_of(text) : NULL;
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(window, title, body));

  /* With no window left, the program would end before this could be read. */
  if (!window)
    gtk_window_set_application(GTK_WINDOW(dialog), application);
  adw_message_dialog_add_response(dialog, "close", close_label);
  return dialog;
}

AdwMessageDialog *
tl_alert_new(gpointer widget, const char *heading, const char *text)
{
  AdwMessageDialog *dialog = dialog_new(widget, heading, text, _("_Close"));

  adw_message_dialog_set_default_response(dialog, "close");
  return dialog;
}

void
tl_alert(gpointer widget, const char *heading, const char *text)
{
  gtk_window_present(GTK_WINDOW(tl_alert_new(widget, heading, text)));
}

AdwMessageDialog *
tl_question_new(gpointer widget, const char *heading, const char *text, const char *response,
                const char *label)
{
  AdwMessageDialog *dialog = dialog_new(widget, heading, text, _("_Cancel"));

  adw_message_dialog_add_response(dialog, response, label);
  adw_message_dialog_set_response_appearance(dialog, response, ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(dialog, response);
  return dialog;
}
