/* Keeps a test inside the program. The linker puts these in place of the calls that ask for files
 * and start a recording; see meson.build. A recording is always refused. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* Whether the program waits for a file to be chosen. Nothing appears on the screen for that. */
bool is_choosing(GtkFileChooserAction *action);
/* A NULL @path cancels. */
void answer_chooser(const char *path);
