#pragma once

#include <glib.h>

/* For the field of FtraceEvent that holds a common event: the event's name, and then the names of
 * its fields from number 1, with a space between. "-" is a number that is not used, and a name that
 * ends in "[]" is repeated. Returns NULL for any other number. */
const char *tl_pf_ftrace_layout(guint64 number);
