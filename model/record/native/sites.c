#include "record/native/sites.h"

#include "record/proc.h"
#include "symbols/binaries.h"

typedef struct {
  TlModule module;
  /* Where the recorder finds the file. NULL once that has been tried. */
  char *location;
} Entry;

struct TlSiteFinder {
  TlRecording *recording;
  TlBinaries *binaries;
  /* Their tags are the numbers of modules, or 0. */
  TlMappings *mappings;
  GPtrArray *entries;
  /* From a file's identity to its number. */
  GHashTable *numbers;
};

static void
free_entry(gpointer data)
{
  Entry *entry = data;

  g_free(entry->module.path);
  g_free(entry->location);
  g_free(entry);
}

TlSiteFinder *
tl_site_finder_new(TlRecording *recording, const char *const *symbol_folders)
{
  TlSiteFinder *self = g_new(TlSiteFinder, 1);

  *self = (TlSiteFinder){recording, tl_binaries_new(symbol_folders), tl_mappings_new(),
                         g_ptr_array_new_with_free_func(free_entry),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  return self;
}

void
tl_site_finder_free(TlSiteFinder *self)
{
  g_hash_table_unref(self->numbers);
  g_ptr_array_unref(self->entries);
  tl_mappings_free(self->mappings);
  tl_binaries_free(self->binaries);
  g_free(self);
}

/* The kernel calls anonymous memory "//anon", and shared memory by the file that backs it. */
static bool
is_binary(const char *path)
{
  static const char *const memories[] = {"//anon", "/memfd:", "/dev/zero", "/SYSV",
                                         "/anon_hugepage"};

  for (gsize i = 0; i < G_N_ELEMENTS(memories); i++)
    if (g_str_has_prefix(path, memories[i]))
      return false;
  return *path == '/' || g_str_has_prefix(path, "[vdso");
}

static guint32
number_module(TlSiteFinder *self, int pid, const TlMapping *mapping)
{
  g_autofree char *detail = mapping->build_id.size ? tl_build_id_to_text(&mapping->build_id)
                                                   : tl_proc_locate_file(pid, mapping);
  g_autofree char *identity = g_strjoin("\n", mapping->path, detail, NULL);
  guint32 number = GPOINTER_TO_UINT(g_hash_table_lookup(self->numbers, identity));

  if (!number) {
    Entry *entry = g_new(Entry, 1);

    number = self->entries->len + 1;
    *entry = (Entry){{g_strdup(mapping->path), mapping->build_id, .number = number},
                     tl_proc_locate_file(pid, mapping)};
    g_ptr_array_add(self->entries, entry);
    g_hash_table_insert(self->numbers, g_steal_pointer(&identity), GUINT_TO_POINTER(number));
  }
  return number;
}

void
tl_site_finder_add_mapping(TlSiteFinder *self, int pid, TlMapping mapping)
{
  /* The kernel gives a 32-bit program another vDSO than ours, under the same name. */
  if (GLIB_SIZEOF_VOID_P == 8 && mapping.start <= G_MAXUINT32 &&
      g_str_equal(mapping.path, "[vdso]"))
    mapping.path = "[vdso32]";
  mapping.tag = is_binary(mapping.path) ? number_module(self, pid, &mapping) : 0;
  tl_mappings_add(self->mappings, pid, &mapping);
}

void
tl_site_finder_fork(TlSiteFinder *self, int parent, int child)
{
  tl_mappings_fork(self->mappings, parent, child);
}

void
tl_site_finder_forget(TlSiteFinder *self, int pid)
{
  tl_mappings_forget(self->mappings, pid);
}

/* Most of what a program maps is never sampled, so a binary is opened when it first is. */
static const TlModule *
open_module(TlSiteFinder *self, guint32 number)
{
  Entry *entry = g_ptr_array_index(self->entries, number - 1);
  TlModule *module = &entry->module;

  if (entry->location) {
    g_autofree char *location = g_steal_pointer(&entry->location);
    g_autoptr(GError) error = NULL;

    module->binary = tl_binaries_find(self->binaries, location, &module->build_id, &error);
    /* A location in /proc lasts only until its process ends or executes another program. */
    if (!module->binary && module->build_id.size) {
      g_clear_error(&error);
      module->binary = tl_binaries_find(self->binaries, module->path, &module->build_id, &error);
    }
    if (module->binary)
      module->build_id = *tl_binary_get_build_id(module->binary);
    else
      tl_recording_count_problem(self->recording, tl_binaries_problem_kind(error), 1,
                                 error->message);
  }
  return module;
}

TlSite
tl_site_finder_find(TlSiteFinder *self, int pid, guint64 address)
{
  const TlMapping *mapping = tl_mappings_find(self->mappings, pid, address);

  if (!mapping || !mapping->tag)
    return (TlSite){mapping ? TL_SITE_GENERATED : TL_SITE_UNMAPPED, NULL, address};

  guint64 offset = address - mapping->start + mapping->offset;
  TlSite site = {TL_SITE_MODULE, open_module(self, mapping->tag), offset};

  if (site.module->binary)
    tl_binary_address_of_offset(site.module->binary, offset, &site.address);
  site.load_bias = site.address - offset;
  return site;
}
