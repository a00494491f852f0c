/* ftrace as text: the kernel's own, and trace-cmd's report. */
#pragma once

#include "formats/format.h"

extern const TlFormat tl_format_ftrace;

/* Adds ftrace text that another format carries. It leaves the format's name alone, and fails if
 * the text holds no event. */
bool tl_ftrace_import_text(TlImport *import, GInputStream *stream, GError **error);
