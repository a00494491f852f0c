/* Reads what follows the time on a line: the event's name and its fields. */
#pragma once

#include "formats/text/span.h"
#include "store/args.h"

/* Adds the fields to the current set of @args, under the kernel's names for them, and returns the
 * event's name. That points into @body, or into @scratch. */
TlSpan tl_ftrace_payload_read(TlSpan body, TlArgsWriter *args, GString *scratch);

/* For a last line with no newline: whether it visibly stops short. */
bool tl_ftrace_payload_is_cut(TlSpan body);
