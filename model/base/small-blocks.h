/* The blocks of base/memory.h that are too small to be mapped one by one. They come from malloc()
 * until there are so many that they must be cut from large blocks, which can go to disk. */
#pragma once

#include <glib.h>

/* Returns zeroed memory. */
gpointer tl_small_block_alloc(gsize size);
/* What it adds is not zeroed. */
gpointer tl_small_block_grow(gpointer block, gsize size, gsize new_size);
void tl_small_block_free(gpointer block, gsize size);
