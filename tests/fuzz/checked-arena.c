/* AddressSanitizer cannot see where one block of an arena ends and the next begins, so the linker
 * puts this in its place, which takes each from malloc(). */
#include "base/memory.h"

TlArena *__wrap_tl_arena_new(void);
void __wrap_tl_arena_free(TlArena *arena);
gpointer __wrap_tl_arena_alloc(TlArena *arena, gsize size);

TlArena *
__wrap_tl_arena_new(void)
{
  return (TlArena *)g_ptr_array_new_with_free_func(g_free);
}

void
__wrap_tl_arena_free(TlArena *arena)
{
  g_ptr_array_unref((GPtrArray *)arena);
}

gpointer
__wrap_tl_arena_alloc(TlArena *arena, gsize size)
{
  gpointer block = g_malloc0(MAX(size, 1));

  g_ptr_array_add((GPtrArray *)arena, block);
  return block;
}
