/* The names of the common kernel events and of their fields, which a trace does not hold. */
#pragma once

#include <glib.h>

/* For the field of FtraceEvent that holds a common event, its layout: the event's name, and then
 * the names of its fields from number 1, with a space between. "-" is a number that is not used. A
 * name that ends in "[]" is repeated, and one that ends in "()" holds the id of a kernel symbol.
 * Returns NULL for any other number. */
const char *tl_pf_ftrace_layout(guint64 number);
