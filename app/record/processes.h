/* The processes that the user could record. */
#pragma once

#include <gio/gio.h>

/* The run() of a TlJob with no input. It returns a GStrv of lines, each a pid and a command, with
 * the highest pid first. */
gpointer tl_list_processes(gpointer input, GCancellable *cancellable, GError **error);
