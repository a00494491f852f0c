/* The printf-like formats that describe the fields of a marker. */
#pragma once

#include "formats/ltt/schema.h"

/* Returns a struct. Any text is a format, since the tracer stores nothing for a conversion that it
 * does not know. */
const TlLttType *tl_ltt_parse_marker_format(TlLttSchema *schema, const char *format);
