#include "stacks.h"

char *
stack_of_slice(const TlTrace *trace, TlItem slice)
{
  GString *stack = g_string_new(NULL);

  for (; slice.lane; slice = tl_item_parent(slice)) {
    const char *name = tl_trace_string(trace, tl_item_get(slice, TL_COLUMN_LABEL));
    g_string_prepend_c(g_string_prepend(stack, name ? name : "(no name)"), ';');
  }
  return g_string_free(stack, FALSE);
}
