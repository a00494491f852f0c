/* Samples that wait, in a temporary file. */
#pragma once

#include "base/memory.h"

/* All zeros is an empty queue. */
typedef struct {
  /* The file exists while these two differ. */
  gint64 n_read;
  gint64 n_written;
  int fd;
} TlSampleQueue;

void tl_sample_queue_clear(TlSampleQueue *queue);

static inline bool
tl_sample_queue_is_empty(const TlSampleQueue *queue)
{
  return queue->n_read == queue->n_written;
}

/* Returns false if there is no room. */
bool tl_sample_queue_push(TlSampleQueue *queue, gint64 time, const void *sample, gsize size);
/* Reads the first sample into @sample, and leaves it in the queue. */
bool tl_sample_queue_peek(TlSampleQueue *queue, gint64 *time, TlBuffer *sample);
/* Removes the sample that was read. */
void tl_sample_queue_pop(TlSampleQueue *queue, const TlBuffer *sample);
