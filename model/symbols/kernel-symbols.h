/* The names of the running kernel's functions. */
#pragma once

#include <glib.h>

typedef struct TlKernelSymbols TlKernelSymbols;

/* Reads a file such as /proc/kallsyms. One that cannot be read, or that hides its addresses, gives
 * a table that names nothing. */
TlKernelSymbols *tl_kernel_symbols_new(const char *path);
void tl_kernel_symbols_free(TlKernelSymbols *symbols);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlKernelSymbols, tl_kernel_symbols_free)

/* Returns NULL if no function holds @address. @module is set to "[kernel]" or the like of "[ext4]".
 * Both live as long as the table. */
const char *tl_kernel_symbols_find(TlKernelSymbols *symbols, guint64 address, const char **module);
