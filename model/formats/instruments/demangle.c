#include "formats/instruments/demangle.h"

#include "formats/text/span.h"
#include "symbols/demangle.h"

#define RUST_HASH_SIZE 16
/* The symbols of a bundle can all be parts of one long string. */
#define MAX_NAME_SIZE 16384

/* An export has decoded a legacy Rust name as if it were C++, which leaves its escapes and its hash
 * in. Returns the symbol that it came from, or NULL for any other name. */
static char *
restore_rust_symbol(TlSpan name)
{
  TlSpan part;
  TlSpan hash;

  if (!tl_span_split_last(name, "::h", &part, &hash) || hash.size != RUST_HASH_SIZE)
    return NULL;

  GString *symbol = g_string_new("_ZN");
  while (tl_span_next_field(&name, "::", &part))
    g_string_append_printf(symbol, "%" G_GSIZE_FORMAT "%.*s", part.size, (int)part.size, part.text);
  return g_string_free(g_string_append_c(symbol, 'E'), FALSE);
}

TlStringId
tl_xctrace_function_name(TlBuilder *builder, const char *symbol)
{
  if (!symbol || !*symbol)
    return 0;
  if (strnlen(symbol, MAX_NAME_SIZE + 1) > MAX_NAME_SIZE)
    return tl_builder_string(builder, symbol, MAX_NAME_SIZE);

  g_autofree char *restored = restore_rust_symbol(tl_span(symbol));
  g_autofree char *name = tl_demangle(restored ? restored : symbol, TL_DEMANGLE_PARAMETERS);
  return tl_builder_text(builder, name ? name : symbol);
}
