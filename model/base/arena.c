#include "base/memory.h"

#define FIRST_SLAB ((gsize)1 << 10)
#define LARGEST_SLAB ((gsize)16 << 20)

typedef struct Slab {
  struct Slab *previous;
  gsize size;
} Slab;

struct TlArena {
  GMutex lock;
  Slab *last;
  gsize total;
  guint8 *next;
  gsize left;
};

TlArena *
tl_arena_new(void)
{
  TlArena *arena = g_new0(TlArena, 1);
  g_mutex_init(&arena->lock);
  return arena;
}

void
tl_arena_free(TlArena *arena)
{
  while (arena->last) {
    Slab *slab = arena->last;
    arena->last = slab->previous;
    tl_memory_free(slab, slab->size);
  }
  g_mutex_clear(&arena->lock);
  g_free(arena);
}

static guint8 *
add_slab(TlArena *arena, gsize size)
{
  Slab *slab = tl_memory_alloc(size);

  *slab = (Slab){arena->last, size};
  arena->last = slab;
  arena->total += size;
  return (guint8 *)(slab + 1);
}

gpointer
tl_arena_alloc(TlArena *arena, gsize size)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&arena->lock);

  size = MAX((size + 7) & ~(gsize)7, 8);
  if (size > arena->left) {
    /* A fraction of what is held, so that the unused end of the last slab stays small. */
    gsize slab_size = CLAMP((gsize)1 << g_bit_storage(arena->total / 4), FIRST_SLAB, LARGEST_SLAB);
    if (size > slab_size / 8)
      return add_slab(arena, sizeof(Slab) + size);
    arena->next = add_slab(arena, slab_size);
    arena->left = slab_size - sizeof(Slab);
  }
  arena->next += size;
  arena->left -= size;
  return arena->next - size;
}
