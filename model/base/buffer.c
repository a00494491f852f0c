#include "base/memory-private.h"
#include "base/small-blocks.h"

#include <sys/mman.h>

#define LARGEST_SPARE_BITS 20
#define SPARES_OF_A_SIZE 3

/* Each piece of an input grows a few buffers and drops them. Fresh pages for each would have to be
 * faulted in and zeroed, so some are kept, by the number of bits in their size. */
static gpointer spare_buffers[LARGEST_SPARE_BITS + 1][SPARES_OF_A_SIZE];
static GMutex spare_lock;

/* Takes a spare for a NULL @replacement, or else keeps @replacement as one. Returns what is left
 * over, which can be NULL. */
static gpointer
exchange_spare(gsize capacity, gpointer replacement)
{
  if (capacity < LARGE_BLOCK || capacity > (gsize)1 << LARGEST_SPARE_BITS)
    return replacement;

  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&spare_lock);
  gpointer *spares = spare_buffers[g_bit_storage(capacity - 1)];
  for (guint i = 0; i < SPARES_OF_A_SIZE; i++) {
    gpointer spare = spares[i];
    if (!spare != !replacement) {
      spares[i] = replacement;
      return spare;
    }
  }
  return replacement;
}

void
tl_buffer_grow(TlBuffer *buffer, gsize extra)
{
  gsize capacity = MAX(buffer->capacity * 2, buffer->size + extra + 1);

  if (capacity < LARGE_BLOCK) {
    buffer->data = tl_small_block_grow(buffer->data, buffer->capacity, capacity);
    buffer->capacity = capacity;
    return;
  }

  gpointer moved = buffer->capacity >= HUGE_PAGE_BLOCK
                       ? tl_memory_remap(buffer->data, buffer->capacity, capacity)
                       : NULL;
  if (moved) {
    *buffer = (TlBuffer){moved, buffer->size, capacity};
    return;
  }
  if (capacity < (gsize)1 << LARGEST_SPARE_BITS)
    capacity = (gsize)1 << g_bit_storage(capacity - 1);

  TlBuffer grown = {exchange_spare(capacity, NULL), buffer->size, capacity};
  if (!grown.data)
    grown.data = tl_memory_alloc(capacity);
  if (buffer->size)
    memcpy(grown.data, buffer->data, buffer->size);
  tl_buffer_clear(buffer);
  *buffer = grown;
}

void
tl_buffer_discard(TlBuffer *buffer, gsize size)
{
  if (buffer->capacity >= LARGE_BLOCK)
    madvise(buffer->data, size - size % HUGE_PAGE_BLOCK, MADV_DONTNEED);
}

void
tl_buffer_clear(TlBuffer *buffer)
{
  tl_memory_free(exchange_spare(buffer->capacity, buffer->data), buffer->capacity);
  *buffer = (TlBuffer){0};
}
