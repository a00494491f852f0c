#include "symbols/plt.h"

#include "base/map.h"

#define USUAL_STUB_SIZE 16
/* "jmp *DISTANCE(%rip)" is these bytes, and then the distance from its own end to a slot. */
#define JUMP "\xff\x25"
#define JUMP_SIZE 6

static const char *
target_name(const TlElfFile *file, const GElf_Shdr *relocations, const GElf_Rela *relocation,
            const TlSymbolTable *symbols)
{
  Elf_Scn *table = elf_getscn(file->elf, relocations->sh_link);
  guint64 type = GELF_R_TYPE(relocation->r_info);
  GElf_Shdr header;
  GElf_Sym symbol;

  if (type == R_X86_64_IRELATIVE)
    return tl_symbol_table_find(symbols, relocation->r_addend);
  if ((type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT) || !gelf_getshdr(table, &header) ||
      !gelf_getsym(elf_getdata(table, NULL), (int)GELF_R_SYM(relocation->r_info), &symbol))
    return NULL;
  return elf_strptr(file->elf, header.sh_link, symbol.st_name);
}

/* Fills @slots, from the address of each slot to the number of its target, counted from 1. */
static void
read_slots(TlPlt *plt, const TlElfFile *file, const TlSymbolTable *symbols, TlMap *slots)
{
  GElf_Shdr header;
  GElf_Rela relocation;

  for (Elf_Scn *section = NULL;
       (section = tl_elf_file_next_section(file, section, SHT_RELA, &header));) {
    Elf_Data *relocations = header.sh_flags & SHF_ALLOC ? elf_getdata(section, NULL) : NULL;

    for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
      const char *name = target_name(file, &header, &relocation, symbols);

      if (name && *name) {
        *tl_buffer_push(&plt->targets, const char *) = name;
        *tl_map_slot(slots, relocation.r_offset) = tl_buffer_count(&plt->targets, const char *);
      }
    }
  }
}

static void
read_stubs(TlPlt *plt, const TlElfFile *file, const char *section, const TlMap *slots)
{
  GElf_Shdr header;
  Elf_Data *code = elf_getdata(tl_elf_file_find_section(file, section, &header), NULL);

  if (!code || !code->d_buf)
    return;

  gsize size = header.sh_entsize == USUAL_STUB_SIZE / 2 ? header.sh_entsize : USUAL_STUB_SIZE;
  for (gsize offset = 0; offset + size <= code->d_size; offset += size) {
    const char *stub = (const char *)code->d_buf + offset;
    const char *jump = memmem(stub, size - sizeof(gint32), JUMP, strlen(JUMP));
    guint64 address = header.sh_addr + offset;
    gint32 distance;

    if (!jump)
      continue;
    memcpy(&distance, jump + strlen(JUMP), sizeof distance);

    guint32 target =
        tl_map_get(slots, address + (jump - stub) + JUMP_SIZE + GINT32_FROM_LE(distance));
    if (target)
      tl_range_index_add(&plt->index, address, address + size, target - 1);
  }
}

void
tl_plt_read(TlPlt *plt, const TlElfFile *file, const TlSymbolTable *symbols)
{
  static const char *const sections[] = {".plt", ".plt.sec", ".plt.got"};
  g_auto(TlMap) slots = {0};
  GElf_Ehdr header;

  if (!gelf_getehdr(file->elf, &header) || header.e_machine != EM_X86_64)
    return;
  read_slots(plt, file, symbols, &slots);
  for (gsize i = 0; i < G_N_ELEMENTS(sections); i++)
    read_stubs(plt, file, sections[i], &slots);
  tl_range_index_sort(&plt->index);
}

void
tl_plt_clear(TlPlt *plt)
{
  tl_buffer_clear(&plt->targets);
  tl_range_index_clear(&plt->index);
}

const char *
tl_plt_find(const TlPlt *plt, guint64 address)
{
  const TlIndexedRange *range = tl_range_index_find(&plt->index, address);

  return range ? tl_buffer_items(&plt->targets, const char *)[range->value] : NULL;
}
