#include "symbols/kernel-symbols.h"

#include "symbols/range-index.h"

/* The list gives no sizes, so a function ends at the next symbol. Past this distance, an address is
 * in code that the list leaves out. */
#define MAX_FUNCTION_SIZE ((guint64)256 << 10)

typedef struct {
  /* NULL for data. */
  const char *function;
  const char *module;
} Symbol;

struct TlKernelSymbols {
  char *text;
  TlBuffer symbols;
  TlRangeIndex index;
};

/* A line is "ADDRESS TYPE NAME", and for a module a tab and "[MODULE]". */
static void
add_line(TlKernelSymbols *symbols, char *line)
{
  guint64 address = g_ascii_strtoull(strsep(&line, " "), NULL, 16);
  const char *type = strsep(&line, " ");
  const char *name = strsep(&line, "\t");

  if (!address || !name)
    return;
  tl_range_index_add(&symbols->index, address,
                     address + MIN(MAX_FUNCTION_SIZE, G_MAXUINT64 - address),
                     tl_buffer_count(&symbols->symbols, Symbol));
  *tl_buffer_push(&symbols->symbols, Symbol) = (Symbol){strpbrk(type, "TtWw") ? name : NULL, line};
}

TlKernelSymbols *
tl_kernel_symbols_new(const char *path)
{
  TlKernelSymbols *symbols = g_new0(TlKernelSymbols, 1);

  g_file_get_contents(path, &symbols->text, NULL, NULL);
  for (char *rest = symbols->text; rest;)
    add_line(symbols, strsep(&rest, "\n"));
  tl_range_index_sort(&symbols->index);
  return symbols;
}

void
tl_kernel_symbols_free(TlKernelSymbols *symbols)
{
  tl_range_index_clear(&symbols->index);
  tl_buffer_clear(&symbols->symbols);
  g_free(symbols->text);
  g_free(symbols);
}

const char *
tl_kernel_symbols_find(TlKernelSymbols *symbols, guint64 address, const char **module)
{
  const TlIndexedRange *range = tl_range_index_find(&symbols->index, address);
  Symbol symbol = range ? tl_buffer_items(&symbols->symbols, Symbol)[range->value] : (Symbol){0};

  *module = symbol.module ? symbol.module : "[kernel]";
  return symbol.function;
}
