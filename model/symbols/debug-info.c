#include "symbols/debug-info.h"

#include "symbols/range-index.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

#define MAX_NESTING 256
/* Linkers give the code that they discard the address 0 or 1. */
#define LOWEST_ADDRESS 2

typedef struct {
  Dwarf_Die die;
  /* The values are the offsets of DIEs. It is made when first needed. */
  TlRangeIndex functions;
  bool is_indexed;
} Unit;

struct TlDebugInfo {
  Dwarf *dwarf;
  /* The part that dwz has moved into a file for several binaries. */
  TlElfFile *shared_file;
  Dwarf *shared;

  TlBuffer units;
  /* libdw's own index needs .debug_aranges, which Clang leaves out. */
  TlRangeIndex unit_index;
};

/* libdw 0.188 reads past a section of strings that does not end in NUL. */
static Dwarf *
begin_dwarf(const TlElfFile *file)
{
  static const char *const names[] = {".debug_str", ".debug_line_str", ".zdebug_str",
                                      ".zdebug_line_str"};
  GElf_Shdr header;

  /* Without a section of a usual name, it would turn to those of split or link-time DWARF. */
  if (!tl_elf_file_has_dwarf(file) && !tl_elf_file_find_section(file, ".debug_str", &header) &&
      !tl_elf_file_find_section(file, ".debug_frame", &header))
    return NULL;

  Dwarf *dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
  for (gsize i = 0; dwarf && i < G_N_ELEMENTS(names); i++) {
    const Elf_Data *strings = elf_getdata(tl_elf_file_find_section(file, names[i], &header), NULL);

    if (strings && strings->d_buf && strings->d_size &&
        ((const char *)strings->d_buf)[strings->d_size - 1] != '\0')
      g_clear_pointer(&dwarf, dwarf_end);
  }
  return dwarf;
}

/* Left to itself, libdw would open whatever path the file names, and check no build id. */
static bool
attach_shared_part(TlDebugInfo *info, const TlElfFile *file, TlDebugFiles *files)
{
  const char *name;
  const void *id;
  ssize_t id_size = dwelf_dwarf_gnu_debugaltlink(info->dwarf, &name, &id);

  if (id_size <= 0)
    return id_size == 0;

  g_autofree char *real_path = realpath(file->path, NULL);
  g_autofree char *folder = g_path_get_dirname(real_path ? real_path : file->path);
  g_autofree char *path =
      g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
  info->shared_file =
      tl_debug_files_find_debug(files, &(TlWantedFile){path, tl_build_id(id, id_size)});
  if (!info->shared_file)
    return false;

  info->shared = begin_dwarf(info->shared_file);
  tl_elf_file_finish_reading(info->shared_file);
  if (!info->shared || dwelf_dwarf_gnu_debugaltlink(info->shared, &name, &id) != 0)
    return false;
  dwarf_setalt(info->dwarf, info->shared);
  return true;
}

static void
add_ranges(TlRangeIndex *index, Dwarf_Die *die, guint64 value)
{
  Dwarf_Addr base;
  Dwarf_Addr start;
  Dwarf_Addr end;

  for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
    if (start >= LOWEST_ADDRESS)
      tl_range_index_add(index, start, end, value);
}

/* It does not ask for split units, for which libdw would again open any path. */
static void
index_units(TlDebugInfo *info)
{
  Dwarf_CU *unit = NULL;
  Dwarf_Die die;
  guint8 type;

  while (dwarf_get_units(info->dwarf, unit, &unit, NULL, &type, &die, NULL) == 0) {
    if (type != DW_UT_compile && type != DW_UT_skeleton)
      continue;
    add_ranges(&info->unit_index, &die, tl_buffer_count(&info->units, Unit));
    *tl_buffer_push(&info->units, Unit) = (Unit){die};
  }
  tl_range_index_sort(&info->unit_index);
}

TlDebugInfo *
tl_debug_info_new(const TlElfFile *file, TlDebugFiles *files)
{
  TlDebugInfo *info = g_new0(TlDebugInfo, 1);

  info->dwarf = begin_dwarf(file);
  if (!info->dwarf || !attach_shared_part(info, file, files)) {
    tl_debug_info_free(info);
    return NULL;
  }
  index_units(info);
  return info;
}

void
tl_debug_info_free(TlDebugInfo *info)
{
  for (gsize i = 0; i < tl_buffer_count(&info->units, Unit); i++)
    tl_range_index_clear(&tl_buffer_items(&info->units, Unit)[i].functions);
  tl_buffer_clear(&info->units);
  tl_range_index_clear(&info->unit_index);
  dwarf_end(info->dwarf);
  dwarf_end(info->shared);
  g_clear_pointer(&info->shared_file, tl_elf_file_free);
  g_free(info);
}

Dwarf_CFI *
tl_debug_info_call_frames(TlDebugInfo *info)
{
  return dwarf_getcfi(info->dwarf);
}

/* A function can be anywhere in the tree: in a namespace, a class or another function. Offsets only
 * grow in a sound file, which bounds the work in any other. */
static void
index_functions(Unit *unit)
{
  Dwarf_Die path[MAX_NESTING];
  gsize depth = dwarf_child(&unit->die, &path[0]) == 0;

  for (Dwarf_Off last = 0; depth && dwarf_dieoffset(&path[depth - 1]) > last;) {
    Dwarf_Die *die = &path[depth - 1];

    last = dwarf_dieoffset(die);
    if (dwarf_tag(die) == DW_TAG_subprogram)
      add_ranges(&unit->functions, die, last);
    if (depth < MAX_NESTING && dwarf_child(die, &path[depth]) == 0) {
      depth++;
      continue;
    }
    while (depth && dwarf_siblingof(&path[depth - 1], &path[depth - 1]) != 0)
      depth--;
  }
  tl_range_index_sort(&unit->functions);
  unit->is_indexed = true;
}

static const char *
function_name(Dwarf_Die *die)
{
  static const guint best_first[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
  const char *name = NULL;
  Dwarf_Attribute attribute;

  for (gsize i = 0; !name && i < G_N_ELEMENTS(best_first); i++)
    name = dwarf_formstring(dwarf_attr_integrate(die, best_first[i], &attribute));
  return name;
}

/* Moves @scope to the block or inlined call directly inside it that holds @address. */
static bool
enter_scope(Dwarf_Die *scope, guint64 address)
{
  for (int status = dwarf_child(scope, scope); status == 0; status = dwarf_siblingof(scope, scope))
    if (dwarf_tag(scope) != DW_TAG_subprogram && dwarf_haspc(scope, address) > 0)
      return true;
  return false;
}

/* Before DWARF 5, file 0 means none, for which libdw makes up a name. */
static const char *
real_file(const char *name)
{
  return g_strcmp0(name, "???") == 0 ? NULL : name;
}

static void
place_at_call(TlDebugFrame *caller, Unit *unit, Dwarf_Die *call)
{
  Dwarf_Attribute attribute;
  Dwarf_Files *files;
  Dwarf_Word number;

  if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &number) == 0 &&
      dwarf_getsrcfiles(&unit->die, &files, NULL) == 0)
    caller->file = real_file(dwarf_filesrc(files, number, NULL, NULL));
  if (dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &number) == 0)
    caller->line = number;
}

static void
place_at_address(TlDebugFrame *frame, Unit *unit, guint64 address)
{
  Dwarf_Line *row = dwarf_getsrc_die(&unit->die, address);
  int line;

  if (dwarf_lineno(row, &line) == 0) {
    frame->file = real_file(dwarf_linesrc(row, NULL, NULL));
    frame->line = MAX(line, 0);
  }
}

static guint
find_calls(TlDebugInfo *info, Unit *unit, guint64 address, TlDebugFrame *frames)
{
  const TlIndexedRange *function = tl_range_index_find(&unit->functions, address);
  Dwarf_Die scope;
  guint count = 1;

  if (!function || !dwarf_offdie(info->dwarf, function->value, &scope))
    return count;
  frames[0].function = function_name(&scope);
  for (guint depth = 0;
       depth < MAX_NESTING && count < TL_MAX_SOURCE_FRAMES && enter_scope(&scope, address);
       depth++) {
    if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
      place_at_call(&frames[count - 1], unit, &scope);
      frames[count++] = (TlDebugFrame){function_name(&scope), .folder = frames[0].folder};
    }
  }
  return count;
}

guint
tl_debug_info_find(TlDebugInfo *info, guint64 address, TlDebugFrame frames[TL_MAX_SOURCE_FRAMES])
{
  const TlIndexedRange *range = tl_range_index_find(&info->unit_index, address);
  Dwarf_Attribute attribute;

  frames[0] = (TlDebugFrame){0};
  if (!range)
    return 1;

  Unit *unit = &tl_buffer_items(&info->units, Unit)[range->value];
  if (!unit->is_indexed)
    index_functions(unit);
  frames[0].folder = dwarf_formstring(dwarf_attr(&unit->die, DW_AT_comp_dir, &attribute));

  guint count = find_calls(info, unit, address, frames);
  place_at_address(&frames[count - 1], unit, address);
  return count;
}
