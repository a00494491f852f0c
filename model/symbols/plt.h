/* The stubs through which a binary calls other libraries. They have no symbols. Only those of
 * x86-64 are known. All zeros is an empty table. */
#pragma once

#include "symbols/symbol-table.h"

typedef struct {
  TlBuffer targets;
  TlRangeIndex index;
} TlPlt;

/* The names stay in @file, and in the files of @symbols. */
void tl_plt_read(TlPlt *plt, const TlElfFile *file, const TlSymbolTable *symbols);
void tl_plt_clear(TlPlt *plt);

/* The linker's name for the function that the stub at @address jumps to, or NULL. */
const char *tl_plt_find(const TlPlt *plt, guint64 address);
