#include "record/jit/sample-queue.h"

#include <sys/uio.h>
#include <unistd.h>

typedef struct {
  gint64 time;
  guint64 size;
} Header;

void
tl_sample_queue_clear(TlSampleQueue *queue)
{
  if (queue->n_written)
    close(queue->fd);
  *queue = (TlSampleQueue){0};
}

bool
tl_sample_queue_push(TlSampleQueue *queue, gint64 time, const void *sample, gsize size)
{
  Header header = {time, size};
  struct iovec parts[] = {{&header, sizeof header}, {(void *)sample, size}};
  ssize_t total = (ssize_t)(sizeof header + size);

  if (!queue->n_written)
    queue->fd = tl_memory_open_temporary(NULL);
  if (queue->fd < 0)
    return false;
  if (pwritev(queue->fd, parts, G_N_ELEMENTS(parts), queue->n_written) == total) {
    queue->n_written += total;
    return true;
  }
  if (!queue->n_written)
    close(queue->fd);
  return false;
}

bool
tl_sample_queue_peek(TlSampleQueue *queue, gint64 *time, TlBuffer *sample)
{
  Header header;

  if (tl_sample_queue_is_empty(queue) ||
      pread(queue->fd, &header, sizeof header, queue->n_read) != sizeof header)
    return false;
  *time = header.time;
  sample->size = 0;
  return pread(queue->fd, tl_buffer_extend(sample, header.size), header.size,
               queue->n_read + (off_t)sizeof header) == (ssize_t)header.size;
}

void
tl_sample_queue_pop(TlSampleQueue *queue, const TlBuffer *sample)
{
  queue->n_read += (gint64)(sizeof(Header) + sample->size);
  if (tl_sample_queue_is_empty(queue))
    tl_sample_queue_clear(queue);
}
