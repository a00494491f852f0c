#pragma once

#include <glib.h>

/* How many bytes of large blocks are kept in memory: the MiB that TRACELANE_MEMORY gives, or else
 * half of what the machine, the control group and `ulimit -d` allow. */
gsize tl_memory_budget(void);
