/* Asks for files through the desktop's own dialog. */
#pragma once

#include <gtk/gtk.h>

/* Not called if the user cancels, or if the owner's window has closed. */
typedef void (*TlChosen)(GtkWidget *owner, const char *const *paths);

/* Several can be chosen, unless it is to save. @name is the one to suggest for that, or NULL. */
void tl_choose_files(GtkWidget *owner, const char *title, GtkFileChooserAction action,
                     const char *name, TlChosen chosen);
