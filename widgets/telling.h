/* Text for the user. What is passed in may come from a trace or a file's name, and hold any bytes.
 */
#pragma once

#include <adwaita.h>

/* One line of UTF-8, short enough for a label, with an escape for each control character. */
char *tl_line_of(const char *text);
char *tl_short_line_of(const char *text, gsize max_size);
/* The same for a title, subtitle or tooltip that libadwaita reads as markup. */
char *tl_markup_of(const char *text);
/* Returns new text in which no word of a line is too long for a tooltip, which wraps only between
 * words. */
char *tl_break_long_words(const char *text);
/* @text can be NULL. */
void tl_label_set_line(GtkLabel *label, const char *text);

/* With only newlines and tabs for controls, since it may be pasted in a terminal. */
void tl_copy_text(gpointer widget, const char *text);
/* The done() of a TlJob whose owner is a widget and whose result is text for the clipboard. */
void tl_finish_copying(gpointer owner, gpointer text, const GError *error);

/* In the nearest AdwToastOverlay at or above @widget, if it still has one. */
void tl_toast(gpointer widget, const char *text);

/* Over @widget's window or, once that has closed, over the active one. */
void tl_alert(gpointer widget, const char *heading, const char *text);
/* The same dialog, with only the response "close", to add to and then present. @text can be NULL.
 */
AdwMessageDialog *tl_alert_new(gpointer widget, const char *heading, const char *text);
/* Likewise, with Cancel as "close" and a default response. */
AdwMessageDialog *tl_question_new(gpointer widget, const char *heading, const char *text,
                                  const char *response, const char *label);
