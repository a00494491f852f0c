/* The two ways from a tab to a comparison. Each is the activation of an action of a TlWindow whose
 * tab shows a trace. */
#pragma once

#include <gio/gio.h>

/* Asks for another tab or a file. */
void tl_compare_with(GSimpleAction *action, GVariant *parameter, gpointer window);
/* Takes the selected range as the baseline, or compares it with the baseline that there is. */
void tl_compare_ranges(GSimpleAction *action, GVariant *parameter, gpointer window);
