#include "base/map.h"
#include "symbols/binary-private.h"
#include "symbols/debug-info.h"
#include "symbols/demangle.h"
#include "symbols/plt.h"

struct TlBinary {
  TlElfFile *file;
  /* GElf_Phdr for each loaded one. */
  TlBuffer segments;

  TlDebugFiles *debug_files;
  bool has_sought_debug_file;
  TlElfFile *debug_file;

  /* These are read for the first address. */
  bool has_tables;
  TlSymbolTable symbols;
  TlPlt plt;
  TlDebugInfo *debug_info;
  Dwarf_CFI *call_frames;

  /* From an address to the number of its TlSourceFrames, counted from 1. */
  TlMap answer_numbers;
  TlBuffer answers;
  TlArena *arena;
  GStringChunk *texts;
};

TlBinary *
tl_binary_new(TlElfFile *file, TlDebugFiles *debug_files)
{
  TlBinary *binary = g_new(TlBinary, 1);
  GElf_Phdr segment;

  *binary = (TlBinary){.file = file,
                       .debug_files = debug_files,
                       .arena = tl_arena_new(),
                       .texts = g_string_chunk_new(4096)};
  for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
    if (segment.p_type == PT_LOAD)
      *tl_buffer_push(&binary->segments, GElf_Phdr) = segment;
  return binary;
}

void
tl_binary_free(TlBinary *binary)
{
  g_string_chunk_free(binary->texts);
  tl_arena_free(binary->arena);
  tl_buffer_clear(&binary->answers);
  tl_map_clear(&binary->answer_numbers);
  dwarf_cfi_end(binary->call_frames);
  g_clear_pointer(&binary->debug_info, tl_debug_info_free);
  tl_plt_clear(&binary->plt);
  tl_symbol_table_clear(&binary->symbols);
  g_clear_pointer(&binary->debug_file, tl_elf_file_free);
  tl_buffer_clear(&binary->segments);
  tl_elf_file_free(binary->file);
  g_free(binary);
}

const TlBuildId *
tl_binary_get_build_id(TlBinary *binary)
{
  return &binary->file->build_id;
}

bool
tl_binary_address_of_offset(TlBinary *binary, guint64 offset, guint64 *address)
{
  const GElf_Phdr *segments = tl_buffer_items(&binary->segments, GElf_Phdr);

  for (gsize i = 0; i < tl_buffer_count(&binary->segments, GElf_Phdr); i++) {
    if (offset - segments[i].p_offset < segments[i].p_filesz) {
      *address = offset - segments[i].p_offset + segments[i].p_vaddr;
      return true;
    }
  }
  return false;
}

guint64
tl_binary_get_base(TlBinary *binary)
{
  const GElf_Phdr *first = tl_buffer_items(&binary->segments, GElf_Phdr);

  return binary->segments.size ? first->p_vaddr - first->p_offset : 0;
}

/* Returns NULL if the binary needs none, or has none. */
static TlElfFile *
get_debug_file(TlBinary *binary)
{
  const TlElfFile *file = binary->file;

  if (binary->has_sought_debug_file || tl_elf_file_has_dwarf(file))
    return binary->debug_file;
  binary->has_sought_debug_file = true;
  binary->debug_file = tl_debug_files_find_debug(
      binary->debug_files,
      &(TlWantedFile){file->path, file->build_id, tl_elf_file_get_debug_link(file)});
  if (!binary->debug_file)
    binary->debug_file = tl_elf_file_open_embedded(file);
  return binary->debug_file;
}

bool
tl_binary_find_symbol(TlBinary *binary, const char *name, guint64 *address)
{
  GElf_Sym symbol;

  if (!tl_elf_file_find_symbol(binary->file, name, &symbol) &&
      !(get_debug_file(binary) && tl_elf_file_find_symbol(binary->debug_file, name, &symbol)))
    return false;
  *address = symbol.st_value;
  return true;
}

/* Without that section libdw reads the whole file, and libelf then leaks the sections it has read.
 */
static Dwarf_CFI *
read_call_frames(const TlElfFile *file)
{
  GElf_Shdr header;

  if (elf_nextscn(file->elf, NULL) && !tl_elf_file_find_section(file, ".eh_frame", &header))
    return NULL;
  return dwarf_getcfi_elf(file->elf);
}

/* It then closes the files, since a recording can meet more binaries than may be open at once. */
static void
read_tables(TlBinary *binary)
{
  TlElfFile *debug_file = get_debug_file(binary);

  tl_symbol_table_add_file(&binary->symbols, binary->file);
  if (debug_file)
    tl_symbol_table_add_file(&binary->symbols, debug_file);
  tl_symbol_table_sort(&binary->symbols);
  tl_plt_read(&binary->plt, binary->file, &binary->symbols);
  binary->debug_info =
      tl_debug_info_new(debug_file ? debug_file : binary->file, binary->debug_files);
  binary->call_frames = read_call_frames(binary->file);

  tl_elf_file_finish_reading(binary->file);
  if (debug_file)
    tl_elf_file_finish_reading(debug_file);
  binary->has_tables = true;
}

Dwarf_Frame *
tl_binary_find_call_frame(TlBinary *binary, guint64 address)
{
  Dwarf_Frame *frame;

  if (!binary->has_tables)
    read_tables(binary);
  if (dwarf_cfi_addrframe(binary->call_frames, address, &frame) == 0 ||
      (binary->debug_info &&
       dwarf_cfi_addrframe(tl_debug_info_call_frames(binary->debug_info), address, &frame) == 0))
    return frame;
  return NULL;
}

/* A symbol can end in a version, as in "memcpy@@GLIBC_2.14". */
static const char *
keep_name(TlBinary *binary, const char *symbol, const char *suffix)
{
  g_autofree char *bare = g_strndup(symbol, strcspn(symbol, "@"));
  g_autofree char *demangled = tl_demangle(bare, TL_DEMANGLE_NAME);
  g_autofree char *name = g_strconcat(demangled ? demangled : bare, suffix, NULL);

  return g_string_chunk_insert_const(binary->texts, name);
}

/* A relative folder, as in a reproducible build, is already part of the name that libdw gives. */
static const char *
keep_path(TlBinary *binary, const TlDebugFrame *frame)
{
  if (!frame->file || !frame->folder || !g_path_is_absolute(frame->folder))
    return frame->file;

  g_autofree char *path = g_canonicalize_filename(frame->file, frame->folder);
  return g_string_chunk_insert_const(binary->texts, path);
}

static TlSourceFrames
work_out(TlBinary *binary, guint64 address)
{
  TlDebugFrame found[TL_MAX_SOURCE_FRAMES];
  const char *stub = tl_plt_find(&binary->plt, address);
  const char *symbol = stub ? stub : tl_symbol_table_find(&binary->symbols, address);
  guint n_found = 1;

  found[0] = (TlDebugFrame){0};
  if (binary->debug_info)
    n_found = tl_debug_info_find(binary->debug_info, address, found);
  if (symbol)
    found[0].function = symbol;
  if (!found[0].function)
    return (TlSourceFrames){0};

  TlSourceFrame *frames = tl_arena_alloc(binary->arena, n_found * sizeof *frames);
  guint count = 0;
  for (guint i = 0; i < n_found; i++)
    if (found[i].function)
      frames[count++] = (TlSourceFrame){keep_name(binary, found[i].function, stub ? "@plt" : ""),
                                        keep_path(binary, &found[i]), found[i].line};
  return (TlSourceFrames){frames, count};
}

TlSourceFrames
tl_binary_resolve(TlBinary *binary, guint64 address)
{
  guint32 *number = tl_map_slot(&binary->answer_numbers, address);

  if (!binary->has_tables)
    read_tables(binary);
  if (!*number) {
    TlSourceFrames answer = work_out(binary, address);

    *tl_buffer_push(&binary->answers, TlSourceFrames) = answer;
    *number = tl_buffer_count(&binary->answers, TlSourceFrames);
  }
  return tl_buffer_items(&binary->answers, TlSourceFrames)[*number - 1];
}
