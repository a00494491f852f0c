#include "analysis/compare/names.h"

#include <glib/gi18n-lib.h>

static bool
is_address(const char *text)
{
  return g_str_has_prefix(text, "0x") && text[2] &&
         !text[2 + strspn(text + 2, "0123456789abcdefABCDEF")];
}

gsize
tl_lasting_name_length(const char *name)
{
  const char *plus = strrchr(name, '+');

  if (is_address(name))
    return 0;
  return plus && is_address(plus + 1) ? (gsize)(plus - name) : strlen(name);
}

/* A module's folder is left out, since each build can have its own. */
static char *
name_without_symbol(const TlCalls *calls, TlFunction function)
{
  const TlFrame *frame = tl_calls_frame(calls, function);
  const char *place =
      tl_trace_string(calls->scope->trace, frame->module ? frame->module : frame->file);

  if (!place || !*place)
    return g_strdup(_("(no symbol)"));

  g_autofree char *module = g_path_get_basename(place);
  /* Translators: %s is a program or a library. */
  return g_strdup_printf(_("(no symbol in %s)"), module);
}

static TlFunction
add_name(TlInterner *names, const TlCalls *calls, TlFunction function, guint32 *n_addresses)
{
  const char *name = tl_calls_name(calls, function);
  gsize length = tl_lasting_name_length(name);

  if (length > 0 || !*name)
    return tl_interner_add(names, name, length);

  g_autofree char *pooled = name_without_symbol(calls, function);
  ++*n_addresses;
  return tl_interner_add(names, pooled, strlen(pooled));
}

guint32
tl_calls_renumber(TlCalls *calls, TlInterner *names)
{
  gsize size = calls->function_limit * sizeof(TlFunction);
  TlFunction *numbers = tl_memory_alloc(size);
  TlCallWalk walk = {calls};
  guint32 n_addresses = 0;

  while (tl_call_walk_next(&walk, true)) {
    TlFunction function = walk.call->function;

    if (function && !numbers[function])
      numbers[function] = add_name(names, calls, function, &n_addresses);
    ((TlCall *)walk.call)->function = numbers[function];
  }
  tl_memory_free(numbers, size);
  return n_addresses;
}

void
tl_calls_adopt_names(TlCalls *calls, const TlInterner *names)
{
  calls->function_limit = tl_interner_limit(names);
  calls->names = tl_arena_alloc(calls->arena, calls->function_limit * sizeof *calls->names);
  for (TlFunction function = 1; function < calls->function_limit; function++) {
    TlInterned name = tl_interner_get(names, function);
    calls->names[function] =
        memcpy(tl_arena_alloc(calls->arena, name.size + 1), name.bytes, name.size);
  }
}
