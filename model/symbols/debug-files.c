#include "symbols/debug-files.h"

#include <fts.h>

#define DEBUG_FOLDER "/usr/lib/debug"

/* A Flatpak has the system's /usr under the second. */
static const char *const roots[] = {"", "/run/host"};

/* How well a file serves, up to BEST. One that rates 0 does not. */
typedef guint Rate(const TlElfFile *file);
#define BEST 2

typedef struct {
  const TlWantedFile *wanted;
  Rate *rate;
  TlElfFile *best;
  guint rating;
} Search;

void
tl_debug_files_clear(TlDebugFiles *files)
{
  g_clear_pointer(&files->folders, g_strfreev);
  g_clear_object(&files->cancellable);
  g_clear_pointer(&files->index, g_hash_table_unref);
}

static char *
index_key(const TlBuildId *id)
{
  TlBuildId trimmed = tl_build_id_trim(id);

  return tl_build_id_to_text(&trimmed);
}

static void
index_file(GHashTable *index, const char *path)
{
  g_autoptr(TlElfFile) file = tl_elf_file_open(path);

  if (!file || !file->build_id.size)
    return;

  g_autofree char *key = index_key(&file->build_id);
  GPtrArray *paths = g_hash_table_lookup(index, key);
  if (!paths) {
    paths = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_insert(index, g_steal_pointer(&key), paths);
  }
  g_ptr_array_add(paths, g_strdup(path));
}

/* Links to files are followed, and links to folders are not. */
static void
make_index(TlDebugFiles *files)
{
  FTS *walk = fts_open(files->folders, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);

  files->index =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  if (!walk)
    return;
  for (FTSENT *entry; !g_cancellable_is_cancelled(files->cancellable) && (entry = fts_read(walk));)
    if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
      index_file(files->index, entry->fts_path);
  fts_close(walk);
}

static bool
is_wanted(const TlElfFile *file, const TlWantedFile *wanted)
{
  if (wanted->build_id.size)
    return file->build_id.size && tl_build_id_equal(&file->build_id, &wanted->build_id);
  if (!wanted->link.name)
    return false;

  TlDebugLink link = tl_elf_file_get_debug_link(file);
  return (link.name ? link.checksum : tl_elf_file_checksum(file)) == wanted->link.checksum;
}

static void
try_file(Search *search, const char *path)
{
  g_autoptr(TlElfFile) file = search->rating < BEST ? tl_elf_file_open(path) : NULL;
  guint rating = file ? search->rate(file) : 0;

  if (rating > search->rating && is_wanted(file, search->wanted)) {
    g_clear_pointer(&search->best, tl_elf_file_free);
    search->best = g_steal_pointer(&file);
    search->rating = rating;
  }
}

static void G_GNUC_PRINTF(2, 3) try_in_roots(Search *search, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  g_autofree char *path = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  for (gsize i = 0; i < G_N_ELEMENTS(roots); i++) {
    g_autofree char *rooted = g_strconcat(roots[i], path, NULL);
    try_file(search, rooted);
  }
}

/* The places that GDB's manual lists under "Separate Debug Files". */
static void
try_system(Search *search)
{
  const TlWantedFile *wanted = search->wanted;
  g_autofree char *id = tl_build_id_to_text(&wanted->build_id);
  g_autofree char *folder = g_path_get_dirname(wanted->path);

  try_in_roots(search, "%s", wanted->path);
  if (*id)
    try_in_roots(search, DEBUG_FOLDER "/.build-id/%.2s/%s.debug", id, id + 2);
  if (wanted->link.name) {
    try_in_roots(search, "%s/%s", folder, wanted->link.name);
    try_in_roots(search, "%s/.debug/%s", folder, wanted->link.name);
    try_in_roots(search, DEBUG_FOLDER "%s/%s", folder, wanted->link.name);
  }
}

static TlElfFile *
find(TlDebugFiles *files, const TlWantedFile *wanted, Rate *rate)
{
  Search search = {wanted, rate};

  try_system(&search);
  if (search.rating == BEST || !files->folders || !wanted->build_id.size)
    return search.best;
  if (!files->index)
    make_index(files);

  g_autofree char *key = index_key(&wanted->build_id);
  GPtrArray *paths = g_hash_table_lookup(files->index, key);
  for (guint i = 0; paths && i < paths->len; i++)
    try_file(&search, paths->pdata[i]);
  return search.best;
}

/* A debug file has the headers of the code, but neither its bytes nor its offsets. */
static guint
rate_binary(const TlElfFile *file)
{
  GElf_Shdr header;

  return tl_elf_file_find_section(file, ".text", &header) && header.sh_type == SHT_NOBITS ? 1
                                                                                          : BEST;
}

static guint
rate_debug_file(const TlElfFile *file)
{
  GElf_Shdr header;

  if (tl_elf_file_has_dwarf(file))
    return BEST;
  /* What dwz gathers from several files can be strings alone. */
  return tl_elf_file_next_section(file, NULL, SHT_SYMTAB, &header) ||
         tl_elf_file_find_section(file, ".debug_str", &header);
}

TlElfFile *
tl_debug_files_find_binary(TlDebugFiles *files, const TlWantedFile *wanted)
{
  return find(files, wanted, rate_binary);
}

TlElfFile *
tl_debug_files_find_debug(TlDebugFiles *files, const TlWantedFile *wanted)
{
  return find(files, wanted, rate_debug_file);
}
