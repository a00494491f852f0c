#include "symbols/symbol-table.h"

#include <stdlib.h>

typedef struct {
  guint64 start;
  /* That of its section, if it has no size. */
  guint64 end;
  const char *name;
  bool has_size;
  guint8 binding;
} Function;

/* Goes through the defined symbols of a file's full table, and then of its dynamic one. */
typedef struct {
  const TlElfFile *file;
  gsize n_tables_begun;
  Elf_Data *symbols;
  GElf_Word names;
  int index;

  GElf_Sym symbol;
  const char *name;
} Walk;

static bool
begin_next_table(Walk *walk)
{
  static const GElf_Word types[] = {SHT_SYMTAB, SHT_DYNSYM};
  GElf_Shdr header = {0};

  if (walk->n_tables_begun == G_N_ELEMENTS(types))
    return false;
  walk->symbols = elf_getdata(
      tl_elf_file_next_section(walk->file, NULL, types[walk->n_tables_begun++], &header), NULL);
  walk->names = header.sh_link;
  walk->index = 0;
  return true;
}

static bool
next_symbol(Walk *walk)
{
  do {
    while (gelf_getsym(walk->symbols, walk->index++, &walk->symbol)) {
      walk->name = elf_strptr(walk->file->elf, walk->names, walk->symbol.st_name);
      if (walk->name && *walk->name && walk->symbol.st_shndx != SHN_UNDEF)
        return true;
    }
  } while (begin_next_table(walk));
  return false;
}

bool
tl_elf_file_find_symbol(const TlElfFile *file, const char *name, GElf_Sym *symbol)
{
  for (Walk walk = {file}; next_symbol(&walk);) {
    if (g_str_equal(walk.name, name)) {
      *symbol = walk.symbol;
      return true;
    }
  }
  return false;
}

void
tl_symbol_table_clear(TlSymbolTable *table)
{
  tl_buffer_clear(&table->functions);
  tl_range_index_clear(&table->index);
}

/* Assembly code often gives its functions no type. Arm's "$x" and the like only mark code. */
static bool
can_be_function(const Walk *walk)
{
  guint type = GELF_ST_TYPE(walk->symbol.st_info);

  return type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && *walk->name != '$');
}

void
tl_symbol_table_add_file(TlSymbolTable *table, const TlElfFile *file)
{
  GElf_Ehdr file_header;
  /* On 32-bit Arm, the lowest bit of an address selects the instruction set. */
  guint64 mode_bit = gelf_getehdr(file->elf, &file_header) && file_header.e_machine == EM_ARM;

  for (Walk walk = {file}; next_symbol(&walk);) {
    const GElf_Sym *symbol = &walk.symbol;
    guint64 start = symbol->st_value & ~mode_bit;
    GElf_Shdr section;

    if (!can_be_function(&walk) ||
        !gelf_getshdr(elf_getscn(file->elf, symbol->st_shndx), &section) ||
        !(section.sh_flags & SHF_EXECINSTR) || start < section.sh_addr)
      continue;
    *tl_buffer_push(&table->functions, Function) = (Function){
        start, symbol->st_size ? start + symbol->st_size : section.sh_addr + section.sh_size,
        walk.name, symbol->st_size != 0, GELF_ST_BIND(symbol->st_info)};
  }
}

/* Of several names for one address, the one that perf shows comes first. */
static int
compare_functions(const void *first, const void *second)
{
  static const int binding_ranks[1 << 4] = {[STB_GLOBAL] = -1, [STB_WEAK] = 1};
  const Function *a = first;
  const Function *b = second;

  if (a->start != b->start)
    return a->start < b->start ? -1 : 1;

  gssize differences[] = {
      b->has_size - a->has_size,
      binding_ranks[a->binding] - binding_ranks[b->binding],
      (gssize)strspn(a->name, "_") - (gssize)strspn(b->name, "_"),
      (gssize)strlen(b->name) - (gssize)strlen(a->name),
  };
  for (gsize i = 0; i < G_N_ELEMENTS(differences); i++)
    if (differences[i])
      return differences[i] < 0 ? -1 : 1;
  return strcmp(a->name, b->name);
}

void
tl_symbol_table_sort(TlSymbolTable *table)
{
  Function *functions = tl_buffer_items(&table->functions, Function);
  gsize count = tl_buffer_count(&table->functions, Function);
  guint64 covered = 0;

  if (count)
    qsort(functions, count, sizeof *functions, compare_functions);
  for (gsize i = 0, next = 0; i < count; i = next) {
    const Function *function = &functions[i];
    guint64 end = function->end;

    while (next < count && functions[next].start == function->start)
      next++;
    if (function->has_size)
      covered = MAX(covered, end);
    else if (function->start < covered)
      continue; /* It is a label within a function. */
    else if (next < count)
      end = MIN(end, functions[next].start);
    tl_range_index_add(&table->index, function->start, end, i);
  }
  tl_range_index_sort(&table->index);
}

const char *
tl_symbol_table_find(const TlSymbolTable *table, guint64 address)
{
  const TlIndexedRange *range = tl_range_index_find(&table->index, address);

  return range ? tl_buffer_items(&table->functions, Function)[range->value].name : NULL;
}
