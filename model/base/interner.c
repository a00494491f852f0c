#include "base/interner.h"

#include "base/hash.h"

/* A slot holds the hash above the id, so that most mismatches never touch the bytes. */
#define SLOT_HASH(slot) ((guint32)((slot) >> 32))
#define SLOT_ID(slot) ((guint32)(slot))

void
tl_interner_init(TlInterner *interner)
{
  *interner = (TlInterner){.arena = tl_arena_new(), .n_slots = 16};
  interner->slots = tl_memory_alloc(interner->n_slots * sizeof(guint64));
  *tl_buffer_push(&interner->entries, TlInterned) = (TlInterned){0};
}

void
tl_interner_clear(TlInterner *interner)
{
  g_clear_pointer(&interner->arena, tl_arena_free);
  tl_buffer_clear(&interner->entries);
  tl_memory_free(interner->slots, interner->n_slots * sizeof(guint64));
  *interner = (TlInterner){0};
}

static inline guint64 *
probe(const TlInterner *interner, guint32 hash, const void *bytes, gsize size)
{
  gsize mask = interner->n_slots - 1;

  for (gsize at = hash & mask;; at = (at + 1) & mask) {
    guint64 *slot = &interner->slots[at];
    if (!*slot)
      return slot;
    if (SLOT_HASH(*slot) != hash)
      continue;

    TlInterned entry = tl_interner_get(interner, SLOT_ID(*slot));
    if (entry.size == size && tl_bytes_equal(entry.bytes, bytes, size))
      return slot;
  }
}

static void
grow(TlInterner *interner)
{
  gsize n_slots = interner->n_slots * 2;
  guint64 *slots = tl_memory_alloc(n_slots * sizeof(guint64));

  for (gsize i = 0; i < interner->n_slots; i++) {
    guint64 slot = interner->slots[i];
    if (!slot)
      continue;

    gsize at = SLOT_HASH(slot) & (n_slots - 1);
    while (slots[at])
      at = (at + 1) & (n_slots - 1);
    slots[at] = slot;
  }
  tl_memory_free(interner->slots, interner->n_slots * sizeof(guint64));
  interner->slots = slots;
  interner->n_slots = n_slots;
}

guint32
tl_interner_add(TlInterner *interner, const void *bytes, gsize size)
{
  guint32 hash = tl_hash_bytes(bytes, size);
  guint64 *slot = probe(interner, hash, bytes, size);
  if (*slot)
    return SLOT_ID(*slot);

  guint32 id = tl_interner_limit(interner);
  char *copy = tl_arena_alloc(interner->arena, size + 1);
  if (size)
    memcpy(copy, bytes, size);
  *tl_buffer_push(&interner->entries, TlInterned) = (TlInterned){copy, size};
  *slot = (guint64)hash << 32 | id;
  if (id >= interner->n_slots / 2)
    grow(interner);
  return id;
}

guint32
tl_interner_find(const TlInterner *interner, const void *bytes, gsize size)
{
  return SLOT_ID(*probe(interner, tl_hash_bytes(bytes, size), bytes, size));
}
