/* What makes a call in one trace the same as a call in another: its name, without any address. */
#pragma once

#include "analysis/calls.h"

/* The length of the part of @name that the next run will have too: none of "0x7f12", and the
 * "read" of "read+0x1c". */
gsize tl_lasting_name_length(const char *name);

/* Renumbers the functions of @calls, which no one else may hold yet, by their names in @names, and
 * adds the new ones to that. Those that have only an address become one for each module.
 * Returns how many of those there were. */
guint32 tl_calls_renumber(TlCalls *calls, TlInterner *names);
/* Gives renumbered calls their own copy of @names, once all are known. */
void tl_calls_adopt_names(TlCalls *calls, const TlInterner *names);
