#pragma once

#include "base/memory.h"

/* Appends @text with U+FFFD for each NUL and invalid byte. g_utf8_make_valid() gives the same, but
 * from malloc(), where text of any length must not go. */
void tl_buffer_append_valid_utf8(TlBuffer *buffer, const char *text, gsize size);
