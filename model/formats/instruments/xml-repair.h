/* Mends, in place, the bytes of an export that would stop an XML parser for good. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The most bytes that are ever left for the next call. */
#define TL_XCTRACE_REPAIR_LOOKAHEAD 8

/* Turns XML declarations, which joined exports repeat, into processing instructions that mean
 * nothing, and renames the attribute resident-% of VM Tracker. Turns each byte that XML forbids,
 * as log messages can hold, into "?", and counts it.
 *
 * Returns how many bytes are done. Unless these are the @last, the others depend on what follows
 * and must be passed again. */
gsize tl_xctrace_repair(char *bytes, gsize size, bool last, guint64 *n_replaced);
