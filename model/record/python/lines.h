/* Decodes the line tables of code objects. */
#pragma once

#include "record/python/layout.h"

#include <glib.h>

/* The line of the instruction at @position, or 0 if it has none. The position is as frames give it:
 * in bytes for TL_LINES_STEPS, and otherwise in units of two. Any bytes are safe as a table. */
guint32 tl_python_find_line(TlLineFormat format, const guint8 *table, gsize size, gint32 first_line,
                            gint64 position);
