/* A hash map from 64-bit integers to ids, for look-ups that happen once an event: it is inlined,
 * and allocates nothing for an entry. All zeros is an empty map. */
#pragma once

#include "base/hash.h"

typedef struct {
  guint64 key;
  guint32 value;
  guint32 used;
} TlMapEntry;

typedef struct {
  TlMapEntry *entries;
  gsize capacity;
  gsize count;
  /* The count at which it grows. */
  gsize limit;
} TlMap;

void tl_map_grow(TlMap *map);
void tl_map_clear(TlMap *map);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlMap, tl_map_clear)

static inline guint64
tl_map_pair(guint32 high, guint32 low)
{
  return (guint64)high << 32 | low;
}

static inline TlMapEntry *
tl_map_probe(const TlMap *map, guint64 key)
{
  gsize mask = map->capacity - 1;
  gsize at = tl_hash_mix(key, 0) & mask;

  while (map->entries[at].used && map->entries[at].key != key)
    at = (at + 1) & mask;
  return &map->entries[at];
}

/* Returns 0 for a key that has no value. */
static inline guint32
tl_map_get(const TlMap *map, guint64 key)
{
  return map->entries ? tl_map_probe(map, key)->value : 0;
}

/* Returns the place of the key's value, which is 0 for a new key. It moves at the next call. */
static inline guint32 *
tl_map_slot(TlMap *map, guint64 key)
{
  if (G_UNLIKELY(!map->entries || map->count >= map->limit))
    tl_map_grow(map);

  TlMapEntry *entry = tl_map_probe(map, key);
  if (!entry->used) {
    *entry = (TlMapEntry){.key = key, .used = 1};
    map->count++;
  }
  return &entry->value;
}
