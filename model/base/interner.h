/* Numbers byte strings from 1, in the order in which they are first seen. One thread adds. */
#pragma once

#include "base/memory.h"

typedef struct {
  const char *bytes;
  gsize size;
} TlInterned;

typedef struct {
  TlArena *arena;
  TlBuffer entries;
  guint64 *slots;
  gsize n_slots;
} TlInterner;

void tl_interner_init(TlInterner *interner);
void tl_interner_clear(TlInterner *interner);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlInterner, tl_interner_clear)

guint32 tl_interner_add(TlInterner *interner, const void *bytes, gsize size);
/* Returns 0 for bytes that were never added. */
guint32 tl_interner_find(const TlInterner *interner, const void *bytes, gsize size);

/* The copy ends in a NUL and never moves. Id 0 has NULL bytes. */
static inline TlInterned
tl_interner_get(const TlInterner *interner, guint32 id)
{
  return tl_buffer_items(&interner->entries, TlInterned)[id];
}

/* One more than the highest id. */
static inline guint32
tl_interner_limit(const TlInterner *interner)
{
  return tl_buffer_count(&interner->entries, TlInterned);
}
