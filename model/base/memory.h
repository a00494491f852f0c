/* Memory for whatever grows with the trace.
 *
 * Past the budget of base/budget.h, large blocks come from unlinked temporary files instead, which
 * the kernel can page out. An allocation that finds the disk full still succeeds, from memory,
 * and stops the jobs that base/memory-watch.h watches. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

/* Returns zeroed memory. @size must be passed again to free it. */
gpointer tl_memory_alloc(gsize size);
void tl_memory_free(gpointer memory, gsize size);

/* Opens an empty file on disk that has no name, so that it vanishes even after a crash. Returns
 * -1 on failure. */
int tl_memory_open_temporary(GError **error);

/* Many small blocks that are freed together. Any thread can allocate. */
typedef struct TlArena TlArena;

TlArena *tl_arena_new(void);
void tl_arena_free(TlArena *arena);
/* Returns zeroed memory, aligned on 8. */
gpointer tl_arena_alloc(TlArena *arena, gsize size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlArena, tl_arena_free)

/* A growing array whose append is inlined. All zeros is an empty one. */
typedef struct {
  guint8 *data;
  gsize size;
  gsize capacity;
} TlBuffer;

void tl_buffer_grow(TlBuffer *buffer, gsize extra);
/* Returns to the system what it can of the first @size bytes, which must not be read again. */
void tl_buffer_discard(TlBuffer *buffer, gsize size);
void tl_buffer_clear(TlBuffer *buffer);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlBuffer, tl_buffer_clear)

/* Makes room for @extra bytes after the last one, and returns where they start. */
static inline gpointer
tl_buffer_reserve(TlBuffer *buffer, gsize extra)
{
  if (G_UNLIKELY(buffer->capacity - buffer->size <= extra))
    tl_buffer_grow(buffer, extra);
  return buffer->data + buffer->size;
}

/* Adds @size bytes for the caller to fill. */
static inline gpointer
tl_buffer_extend(TlBuffer *buffer, gsize size)
{
  gpointer room = tl_buffer_reserve(buffer, size);
  buffer->size += size;
  return room;
}

static inline void
tl_buffer_append(TlBuffer *buffer, const void *bytes, gsize size)
{
  memcpy(tl_buffer_extend(buffer, size), bytes, size);
}

#define tl_buffer_push(buffer, Type) ((Type *)tl_buffer_extend((buffer), sizeof(Type)))
#define tl_buffer_items(buffer, Type) ((Type *)(gpointer)(buffer)->data)
#define tl_buffer_count(buffer, Type) ((buffer)->size / sizeof(Type))
