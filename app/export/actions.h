/* Each is the activation of an action of a TlWindow whose tab shows a trace. */
#pragma once

#include <gio/gio.h>

void tl_export_trace(GSimpleAction *action, GVariant *parameter, gpointer window);
void tl_export_picture(GSimpleAction *action, GVariant *parameter, gpointer window);
void tl_copy_picture(GSimpleAction *action, GVariant *parameter, gpointer window);
