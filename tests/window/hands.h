/* Quick input for whichever window is in front. Unlike driver.h, it waits for no outcome. */
#pragma once

#include "driver.h"

/* Gives a line to xdotool, and returns once the program has had its events. */
void send_input(const char *format, ...) G_GNUC_PRINTF(1, 2);
void run_main_loop(int milliseconds);

/* The windows on screen, oldest first. */
GPtrArray *list_windows(void);
/* The dialog that blocks the others, or else the active or the newest window, or NULL. */
GtkWindow *front_window(void);
/* GTK warns of a popover that points off the screen, as one can after its window was dragged. */
void return_to_screen(GtkWindow *window);
/* What takes input in the front window, or in its open menu. @type narrows that down. */
GPtrArray *list_targets(GType type);
