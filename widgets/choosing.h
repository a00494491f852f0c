/* Asks for files through the desktop's own dialog. */
#pragma once

#include <gtk/gtk.h>

/* A file with no local path gets its URI, by which it is then refused. */
char *tl_path_of_file(GFile *file);

/* Not called if the user cancels, or if the owner is no longer shown in a window. */
typedef void (*TlChosen)(GtkWidget *owner, const char *const *paths);

/* Several can be chosen, unless it is to save. @name is the one to suggest for that, or NULL. */
void tl_choose_files(GtkWidget *owner, const char *title, GtkFileChooserAction action,
                     const char *name, TlChosen chosen);

/* Notes the paths of the traces that are shown in @widget, which nothing saved there may replace.
 */
void tl_set_shown_paths(gpointer widget, const char *const *paths);
/* Those of the nearest ancestor that has any, or NULL. */
GStrv tl_dup_shown_paths(gpointer widget);
