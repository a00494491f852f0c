/* Notes outside the timeline: their list in the header, and the files that colleagues exchange. */
#pragma once

#include "window.h"

/* Shows the button while @state, which can be NULL, has notes. */
void tl_notes_button_update(GtkMenuButton *button, TlViewState *state);

/* Asks where to save the notes and view of the selected tab. */
void tl_window_save_notes(TlWindow *window);
/* Returns false, and does nothing, unless @path is a file of notes. */
bool tl_window_open_notes(TlWindow *window, const char *path);
