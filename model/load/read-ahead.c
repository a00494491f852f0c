#include "load/read-ahead.h"

#include "load/stream.h"

#include <stdbool.h>

#define BLOCK_SIZE ((gsize)256 << 10)
#define N_BLOCKS (TL_READ_AHEAD_SIZE / BLOCK_SIZE)

typedef struct {
  gsize size;
  gsize taken;
  bool is_last;
  GError *error;
  guint8 bytes[BLOCK_SIZE];
} Block;

typedef struct {
  GInputStream *source;
  GThread *thread;
  GAsyncQueue *empty;
  GAsyncQueue *full;
  Block *current;
  /* Wakes the thread from a pipe when the user cancels, or when nobody wants the rest. */
  GCancellable *stop;
  GCancellable *cancellable;
  gulong cancel_handler;
} ReadAhead;

static void
free_block(gpointer data)
{
  Block *block = data;

  g_clear_error(&block->error);
  g_free(block);
}

static gpointer
fill_blocks(gpointer data)
{
  ReadAhead *ahead = data;
  bool is_last = false;

  for (guint n_filled = 0; !is_last; n_filled = MIN(n_filled + 1, N_BLOCKS)) {
    Block *block = n_filled < N_BLOCKS ? g_new(Block, 1) : g_async_queue_pop(ahead->empty);

    block->size = 0;
    block->taken = 0;
    block->error = NULL;
    if (!g_cancellable_set_error_if_cancelled(ahead->stop, &block->error))
      g_input_stream_read_all(ahead->source, block->bytes, BLOCK_SIZE, &block->size, ahead->stop,
                              &block->error);
    is_last = block->is_last = block->size < BLOCK_SIZE;
    g_async_queue_push(ahead->full, block);
  }
  return NULL;
}

static void
next_block(ReadAhead *ahead)
{
  if (ahead->current)
    g_async_queue_push(ahead->empty, ahead->current);
  ahead->current = g_async_queue_pop(ahead->full);
}

static gssize
read_blocks(gpointer state, guint8 *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  ReadAhead *ahead = state;

  if (!ahead->current || (ahead->current->taken == BLOCK_SIZE))
    next_block(ahead);

  Block *block = ahead->current;
  if (block->taken == block->size && block->error) {
    g_propagate_error(error, g_error_copy(block->error));
    return -1;
  }
  size = MIN(size, block->size - block->taken);
  memcpy(buffer, block->bytes + block->taken, size);
  block->taken += size;
  return size;
}

static void
free_read_ahead(gpointer state)
{
  ReadAhead *ahead = state;

  g_cancellable_disconnect(ahead->cancellable, ahead->cancel_handler);
  g_cancellable_cancel(ahead->stop);
  if (ahead->thread) {
    while (!ahead->current || !ahead->current->is_last)
      next_block(ahead);
    g_thread_join(ahead->thread);
    free_block(ahead->current);
  }
  g_async_queue_unref(ahead->empty);
  g_async_queue_unref(ahead->full);
  g_object_unref(ahead->stop);
  g_object_unref(ahead->source);
  g_free(ahead);
}

GInputStream *
tl_read_ahead_new(GInputStream *source, GCancellable *cancellable, GError **error)
{
  ReadAhead *ahead = g_new0(ReadAhead, 1);
  g_autoptr(GInputStream) stream = tl_stream_new(read_blocks, ahead, free_read_ahead);

  ahead->source = g_object_ref(source);
  ahead->empty = g_async_queue_new_full(free_block);
  ahead->full = g_async_queue_new_full(free_block);
  ahead->stop = g_cancellable_new();
  ahead->cancellable = cancellable;
  ahead->cancel_handler = tl_cancel_along(cancellable, ahead->stop);
  ahead->thread = g_thread_try_new("read-ahead", fill_blocks, ahead, error);
  return ahead->thread ? g_steal_pointer(&stream) : NULL;
}
