#pragma once

#include <glib.h>
#include <stdbool.h>

/* How many bytes of large blocks are kept in memory: the MiB that TRACELANE_MEMORY gives, or else
 * half of what the machine, the control group and `ulimit -d` allow. */
gsize tl_memory_budget(void);

/* Whether `ulimit -v` leaves less than @size bytes. A file on disk is no way round that limit. */
bool tl_address_space_is_below(gsize size);
