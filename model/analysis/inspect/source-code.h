#pragma once

#include "analysis/inspect/rows.h"

#define TL_MAX_SOURCE_SIZE (16 * 1000 * 1000)
#define TL_SOURCE_CONTEXT 100

/* The numbers and the text of the lines within TL_SOURCE_CONTEXT of @line, which is in the row
 * @row. @file is a path or a file: URI from a trace, so nothing but a regular file of text is read.
 */
TlRowSource *tl_read_source_code(const char *file, guint32 line, guint32 *row, GError **error);
