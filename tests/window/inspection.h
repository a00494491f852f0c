/* Checks that hold whatever the user did.
 *
 * In a program that has these, all text for Pango, a tooltip or the clipboard must also pass
 * assert_plain_text(). The linker sees to that; see meson.build. */
#pragma once

/* Every title, label and tooltip, on screen or not. */
void assert_windows_are_plain(void);
/* The text that was last put on the clipboard, or NULL. The caller takes it. */
char *take_copied_text(void);

/* From now on, notes each of the program's own widgets and view states that gets shown. */
void watch_widgets(void);
/* Fails the test, and names them, if any outlives its window. */
void wait_for_widgets_to_be_freed(void);
