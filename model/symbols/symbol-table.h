/* The functions that ELF symbol tables list. All zeros is an empty table. */
#pragma once

#include "symbols/elf-file.h"
#include "symbols/range-index.h"

typedef struct {
  TlBuffer functions;
  TlRangeIndex index;
} TlSymbolTable;

void tl_symbol_table_clear(TlSymbolTable *table);

/* The names stay in @file. */
void tl_symbol_table_add_file(TlSymbolTable *table, const TlElfFile *file);
/* Call it between adding and finding. */
void tl_symbol_table_sort(TlSymbolTable *table);
/* The linker's name for the function that holds @address, or NULL. */
const char *tl_symbol_table_find(const TlSymbolTable *table, guint64 address);

/* A defined symbol of any type. */
bool tl_elf_file_find_symbol(const TlElfFile *file, const char *name, GElf_Sym *symbol);
