/* What buffers know about the blocks that they are made of. */
#pragma once

#include "base/memory.h"

/* From this size a block is mapped, so that freeing it returns it to the system. */
#define LARGE_BLOCK ((gsize)128 << 10)
#define HUGE_PAGE_BLOCK ((gsize)2 << 20)

/* Grows a large block by moving its pages, where a copy would have to fault in as many new. Returns
 * NULL, and leaves the block, if it is on disk or would have to be. */
gpointer tl_memory_remap(gpointer block, gsize size, gsize new_size);
