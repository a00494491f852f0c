#include "base/map.h"

#include "base/memory.h"

#define SMALL_CAPACITY 4096

void
tl_map_grow(TlMap *map)
{
  TlMap grown = {.capacity = MAX(map->capacity * 2, 16), .count = map->count};

  /* Each collision is a mispredicted branch, so a map that is small anyway is kept sparse. */
  grown.limit = grown.capacity <= SMALL_CAPACITY ? grown.capacity / 4 : grown.capacity / 4 * 3;
  grown.entries = tl_memory_alloc(grown.capacity * sizeof(TlMapEntry));
  for (gsize i = 0; i < map->capacity; i++) {
    if (map->entries[i].used)
      *tl_map_probe(&grown, map->entries[i].key) = map->entries[i];
  }
  tl_map_clear(map);
  *map = grown;
}

void
tl_map_clear(TlMap *map)
{
  tl_memory_free(map->entries, map->capacity * sizeof(TlMapEntry));
  *map = (TlMap){0};
}
