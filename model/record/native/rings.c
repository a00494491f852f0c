#include "record/native/rings.h"

#include "record/clock.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#define POLL_INTERVAL_MS 50
/* A record gets its time before it becomes visible, so the newest wait for the next round. */
#define SETTLING_NS 1000000
#define BATCH_SIZE (1 << 20)
/* With this many waiting, the buffers are left to fill, and the kernel counts what it loses. */
#define MAX_BATCHES 64
#define NO_RECORD G_MAXINT64

typedef struct {
  struct perf_event_mmap_page *control;
  const guint8 *data;
  guint64 head;
  guint64 tail;
  /* Of the record at the tail. */
  gint64 time;
} Ring;

typedef struct {
  gint64 complete_until;
  gsize size;
  guint8 records[BATCH_SIZE];
} Batch;

struct TlRings {
  Ring *rings;
  guint count;
  gsize size;

  /* The events, then @stop. */
  struct pollfd *watched;
  int stop;
  int ready;
  GThread *thread;
  GAsyncQueue *full;
  GAsyncQueue *empty;
  guint n_batches;

  gint64 complete_until;
};

static void
copy_out(const TlRings *self, const Ring *ring, gsize offset, void *to, gsize size)
{
  gsize start = (ring->tail + offset) & (self->size - 1);
  gsize before_wrap = MIN(size, self->size - start);

  memcpy(to, ring->data + start, before_wrap);
  memcpy((guint8 *)to + before_wrap, ring->data, size - before_wrap);
}

/* Records are aligned to eight bytes, so a header never wraps. */
static const TlPerfRecord *
next_header(const TlRings *self, const Ring *ring)
{
  return (const TlPerfRecord *)(ring->data + (ring->tail & (self->size - 1)));
}

static void
peek(const TlRings *self, Ring *ring)
{
  ring->time = NO_RECORD;
  if (ring->tail == ring->head)
    return;

  const TlPerfRecord *header = next_header(self, ring);
  gsize common =
      header->type == PERF_RECORD_SAMPLE ? sizeof *header : header->size - sizeof(TlPerfCommon);
  copy_out(self, ring, common + offsetof(TlPerfCommon, time), &ring->time, sizeof ring->time);
}

static Ring *
find_earliest(const TlRings *self)
{
  Ring *earliest = self->rings;

  for (Ring *ring = self->rings + 1; ring < self->rings + self->count; ring++)
    if (ring->time < earliest->time)
      earliest = ring;
  return earliest;
}

/* Returns whether all the records up to @until fit. */
static bool
fill(TlRings *self, Batch *batch, gint64 until)
{
  for (Ring *ring = self->rings; ring < self->rings + self->count; ring++) {
    ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
    peek(self, ring);
  }

  batch->size = 0;
  batch->complete_until = until;
  for (Ring *ring; (ring = find_earliest(self))->time <= until;) {
    gsize size = next_header(self, ring)->size;

    if (batch->size + size > BATCH_SIZE) {
      batch->complete_until = ring->time - 1;
      return false;
    }
    copy_out(self, ring, 0, batch->records + batch->size, size);
    batch->size += size;
    ring->tail += size;
    __atomic_store_n(&ring->control->data_tail, ring->tail, __ATOMIC_RELEASE);
    peek(self, ring);
  }
  return true;
}

static Batch *
take_empty_batch(TlRings *self)
{
  Batch *batch = g_async_queue_try_pop(self->empty);

  if (batch || self->n_batches == MAX_BATCHES)
    return batch;
  self->n_batches++;
  return g_new(Batch, 1);
}

static gpointer
keep_emptying(gpointer data)
{
  TlRings *self = data;

  while (poll(self->watched, self->count + 1, POLL_INTERVAL_MS) < 0 ||
         !self->watched[self->count].revents) {
    gint64 until = tl_recording_now() - SETTLING_NS;
    bool done = false;

    for (Batch *batch; !done && (batch = take_empty_batch(self));) {
      done = fill(self, batch, until);
      g_async_queue_push(self->full, batch);
      eventfd_write(self->ready, 1);
    }
  }
  return NULL;
}

static bool
map_ring(TlRings *self, int event)
{
  gsize page = getpagesize();
  guint8 *pages = mmap(NULL, page + self->size, PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);

  if (pages == MAP_FAILED)
    return false;
  self->watched[self->count] = (struct pollfd){event, POLLIN};
  self->rings[self->count++] = (Ring){(struct perf_event_mmap_page *)pages, pages + page};
  return true;
}

TlRings *
tl_rings_new(const int *events, guint count, gsize size)
{
  TlRings *self = g_new(TlRings, 1);

  *self = (TlRings){
      .rings = g_new(Ring, count),
      .size = size,
      .watched = g_new(struct pollfd, count + 1),
      .full = g_async_queue_new_full(g_free),
      .empty = g_async_queue_new_full(g_free),
      .stop = eventfd(0, EFD_CLOEXEC),
      .ready = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
  };
  while (self->count < count) {
    if (self->stop < 0 || self->ready < 0 || !map_ring(self, events[self->count])) {
      int cause = errno;

      tl_rings_free(self);
      errno = cause;
      return NULL;
    }
  }
  self->watched[count] = (struct pollfd){self->stop, POLLIN};
  self->thread = g_thread_new("rings", keep_emptying, self);
  return self;
}

static void
stop_thread(TlRings *self)
{
  eventfd_write(self->stop, 1);
  g_clear_pointer(&self->thread, g_thread_join);
}

void
tl_rings_free(TlRings *self)
{
  stop_thread(self);
  for (guint i = 0; i < self->count; i++)
    munmap(self->rings[i].control, getpagesize() + self->size);
  close(self->stop);
  close(self->ready);
  g_async_queue_unref(self->full);
  g_async_queue_unref(self->empty);
  g_free(self->rings);
  g_free(self->watched);
  g_free(self);
}

int
tl_rings_get_descriptor(TlRings *self)
{
  return self->ready;
}

static void
pass_on(const Batch *batch, TlTakeRecord take, gpointer data)
{
  for (gsize at = 0; at < batch->size;) {
    const TlPerfRecord *record = (const TlPerfRecord *)(batch->records + at);

    take(record, data);
    at += record->size;
  }
}

gint64
tl_rings_read(TlRings *self, TlTakeRecord take, gpointer data)
{
  eventfd_read(self->ready, &(eventfd_t){0});
  /* Only those that are there now, so that the caller gets its turn however fast more come. */
  for (int n_left = g_async_queue_length(self->full); n_left > 0; n_left--) {
    Batch *batch = g_async_queue_pop(self->full);

    pass_on(batch, take, data);
    self->complete_until = batch->complete_until;
    g_async_queue_push(self->empty, batch);
  }
  return self->complete_until;
}

void
tl_rings_finish(TlRings *self, TlTakeRecord take, gpointer data)
{
  g_autofree Batch *batch = g_new(Batch, 1);
  gint64 until = tl_recording_now();

  stop_thread(self);
  tl_rings_read(self, take, data);
  for (bool done = false; !done;) {
    done = fill(self, batch, until);
    pass_on(batch, take, data);
  }
}
