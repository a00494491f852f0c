/* How much memory the process may use, and how much of that is left. */
#pragma once

#include <glib.h>

/* How many bytes of large blocks are kept in memory: the MiB that TRACELANE_MEMORY gives, or else
 * half of what the machine, the control group and `ulimit -d` allow. */
gsize tl_memory_budget(void);

typedef enum {
  /* `ulimit -v`. A file on disk is a way round the others, but not round this. */
  TL_CAP_ADDRESS_SPACE,
  /* `ulimit -d` */
  TL_CAP_DATA,
  TL_CAP_CONTROL_GROUP,
  TL_N_CAPS,
} TlMemoryCap;

#define TL_UNCAPPED G_MAXUINT64

/* The bytes that are left under @cap now, or TL_UNCAPPED. */
guint64 tl_memory_room(TlMemoryCap cap);
/* Under the tightest of them. */
guint64 tl_memory_least_room(void);
