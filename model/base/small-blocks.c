#include "base/small-blocks.h"

#include "base/budget.h"
#include "base/memory-watch.h"
#include "base/memory.h"

#include <stdatomic.h>

/* Of the budget, for malloc(). */
#define MALLOC_DIVISOR 4
/* The budget is looked at again whenever the total passes a multiple of this. */
#define TOTAL_STEP ((gsize)1 << 20)
#define FIRST_SLAB ((gsize)4 << 20)
#define SMALLEST_BLOCK 16
#define SIZE_BITS (8 * sizeof(gsize))

static atomic_size_t total;
static atomic_bool pooling;

/* Each slab is twice as large as the last, so that few need be searched for a block. */
static struct {
  GMutex lock;
  atomic_uint n_slabs;
  guint8 *slabs[SIZE_BITS];
  gsize left;
  gsize n_blocks;
  /* By the bits of their size. A free block starts with a pointer to the next. */
  gpointer free_blocks[SIZE_BITS];
} pool;

/* A decrease is given negated, and wraps. */
static void
add_to_total(gsize change)
{
  gsize before = atomic_fetch_add_explicit(&total, change, memory_order_relaxed);
  gsize after = before + change;

  if (after / TOTAL_STEP == before / TOTAL_STEP)
    return;

  bool fits = tl_memory_watches_expect(after > before ? TOTAL_STEP : 0);
  pooling = after >= TOTAL_STEP && (!fits || after > tl_memory_budget() / MALLOC_DIVISOR);
}

static guint
bits_of(gsize size)
{
  return g_bit_storage(MAX(size, SMALLEST_BLOCK) - 1);
}

static gpointer
take_from_pool(gsize size)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.lock);
  guint bits = bits_of(size);
  gpointer *reused = pool.free_blocks[bits];

  pool.n_blocks++;
  if (reused) {
    pool.free_blocks[bits] = *reused;
    return memset(reused, 0, size);
  }
  if (pool.left < (gsize)1 << bits) {
    pool.left = FIRST_SLAB << pool.n_slabs;
    pool.slabs[pool.n_slabs] = tl_memory_alloc(pool.left);
    pool.n_slabs++;
  }
  pool.left -= (gsize)1 << bits;
  return pool.slabs[pool.n_slabs - 1] + pool.left;
}

static bool
is_in_pool(gconstpointer block)
{
  for (guint i = 0; i < pool.n_slabs; i++) {
    if ((guintptr)block - (guintptr)pool.slabs[i] < FIRST_SLAB << i)
      return true;
  }
  return false;
}

static void
empty_pool(void)
{
  for (guint i = 0; i < pool.n_slabs; i++)
    tl_memory_free(pool.slabs[i], FIRST_SLAB << i);
  pool.n_slabs = 0;
  pool.left = 0;
  memset(pool.free_blocks, 0, sizeof pool.free_blocks);
}

/* Returns false if the block is from malloc(). */
static bool
return_to_pool(gpointer block, gsize size)
{
  if (pool.n_slabs == 0)
    return false;

  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.lock);
  if (!is_in_pool(block))
    return false;
  *(gpointer *)block = pool.free_blocks[bits_of(size)];
  pool.free_blocks[bits_of(size)] = block;
  if (--pool.n_blocks == 0)
    empty_pool();
  return true;
}

gpointer
tl_small_block_alloc(gsize size)
{
  add_to_total(size);
  return pooling ? take_from_pool(size) : g_malloc0(size);
}

gpointer
tl_small_block_grow(gpointer block, gsize size, gsize new_size)
{
  if (!pooling && pool.n_slabs == 0) {
    add_to_total(new_size - size);
    return g_realloc(block, new_size);
  }

  gpointer grown = tl_small_block_alloc(new_size);
  if (block)
    memcpy(grown, block, size);
  tl_small_block_free(block, size);
  return grown;
}

void
tl_small_block_free(gpointer block, gsize size)
{
  if (!block)
    return;
  add_to_total(-size);
  if (!return_to_pool(block, size))
    g_free(block);
}
