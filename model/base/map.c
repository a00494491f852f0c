#include "base/map.h"

#include "base/memory.h"

void
tl_map_grow(TlMap *map)
{
  TlMap grown = {.capacity = MAX(map->capacity * 2, 16), .count = map->count};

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
