#include "load/hold-back.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/expansion.h"
#include "load/read-ahead.h"
#include "load/stream.h"

#define BLOCK_SIZE ((gsize)4 << 20)
/* Enough to reach the limit at a ratio of 700 or more. */
#define MAX_BLOCKS (4 * TL_EXPANSION_ALLOWANCE / BLOCK_SIZE)
/* A file that is opened only to be recognised is never unpacked further than this. */
#define NEVER_HELD (TL_READ_AHEAD_SIZE + ((gsize)1 << 20))

typedef struct {
  gsize size;
  gsize taken;
  guint8 bytes[BLOCK_SIZE - 2 * sizeof(gsize)];
} Block;

typedef struct {
  GInputStream *source;
  const guint64 *n_packed;
  guint64 n_unpacked;
  GQueue blocks;
} HoldBack;

static void
free_block(gpointer block)
{
  tl_memory_free(block, sizeof(Block));
}

static bool
is_on_course_for_limit(const HoldBack *held)
{
  return held->n_unpacked > NEVER_HELD && held->n_unpacked > *held->n_packed * TL_EXPANSION_RATIO;
}

/* Damage is no error here: the source reports it again, after the bytes that came before it. */
static bool
fill_blocks(HoldBack *held, GCancellable *cancellable, GError **error)
{
  g_autoptr(GError) failure = NULL;

  for (bool more = true;
       more && is_on_course_for_limit(held) && held->blocks.length < MAX_BLOCKS;) {
    Block *block = tl_memory_alloc(sizeof *block);

    g_input_stream_read_all(held->source, block->bytes, sizeof block->bytes, &block->size,
                            cancellable, &failure);
    held->n_unpacked += block->size;
    more = block->size == sizeof block->bytes;
    if (block->size > 0)
      g_queue_push_tail(&held->blocks, block);
    else
      free_block(block);
  }
  if (!failure || g_error_matches(failure, TL_ERROR, TL_ERROR_DAMAGED))
    return true;
  g_propagate_error(error, g_steal_pointer(&failure));
  return false;
}

static gssize
read_held(gpointer state, guint8 *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  HoldBack *held = state;

  if (g_queue_is_empty(&held->blocks) && !fill_blocks(held, cancellable, error))
    return -1;

  Block *block = g_queue_peek_head(&held->blocks);
  if (!block) {
    gssize n_read = g_input_stream_read(held->source, buffer, size, cancellable, error);

    held->n_unpacked += MAX(n_read, 0);
    return n_read;
  }

  size = MIN(size, block->size - block->taken);
  memcpy(buffer, block->bytes + block->taken, size);
  block->taken += size;
  if (block->taken == block->size)
    free_block(g_queue_pop_head(&held->blocks));
  return (gssize)size;
}

static void
free_hold_back(gpointer state)
{
  HoldBack *held = state;

  g_queue_clear_full(&held->blocks, free_block);
  g_object_unref(held->source);
  g_free(held);
}

GInputStream *
tl_hold_back_new(GInputStream *unpacked, const guint64 *n_packed)
{
  HoldBack *held = g_new(HoldBack, 1);

  *held = (HoldBack){g_object_ref(unpacked), n_packed};
  return tl_stream_new(read_held, held, free_hold_back);
}
