#include "symbols/mappings.h"

#include "symbols/range-map.h"

struct TlMappings {
  /* From a pid to a TlRangeMap of TlMapping. */
  GHashTable *processes;
};

TlMappings *
tl_mappings_new(void)
{
  TlMappings *mappings = g_new(TlMappings, 1);

  mappings->processes =
      g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)tl_range_map_free);
  return mappings;
}

void
tl_mappings_free(TlMappings *mappings)
{
  g_hash_table_unref(mappings->processes);
  g_free(mappings);
}

static TlRangeMap *
set_process(TlMappings *mappings, gint64 pid, TlRangeMap *ranges)
{
  g_hash_table_insert(mappings->processes, g_memdup2(&pid, sizeof pid), ranges);
  return ranges;
}

static void
clear_mapping(gpointer data)
{
  g_free((char *)((TlMapping *)data)->path);
}

void
tl_mappings_add(TlMappings *mappings, gint64 pid, const TlMapping *mapping)
{
  TlRangeMap *ranges = g_hash_table_lookup(mappings->processes, &pid);
  TlMapping *copy = g_rc_box_new(TlMapping);

  if (!ranges)
    ranges = set_process(mappings, pid, tl_range_map_new(clear_mapping));
  *copy = *mapping;
  copy->path = g_strdup(mapping->path);
  tl_range_map_set(ranges, copy->start, copy->end, copy);
}

void
tl_mappings_fork(TlMappings *mappings, gint64 parent, gint64 child)
{
  TlRangeMap *ranges = g_hash_table_lookup(mappings->processes, &parent);

  if (ranges)
    set_process(mappings, child, tl_range_map_copy(ranges));
  else
    tl_mappings_forget(mappings, child);
}

void
tl_mappings_forget(TlMappings *mappings, gint64 pid)
{
  g_hash_table_remove(mappings->processes, &pid);
}

const TlMapping *
tl_mappings_find(TlMappings *mappings, gint64 pid, guint64 address)
{
  TlRangeMap *ranges = g_hash_table_lookup(mappings->processes, &pid);

  return ranges ? tl_range_map_find(ranges, address) : NULL;
}

/* A line is "START-END PERMISSIONS OFFSET DEVICE INODE", and perhaps a path after more spaces. */
static bool
parse_maps_line(const char *line, TlMapping *mapping)
{
  enum {
    RANGE,
    PERMISSIONS,
    OFFSET,
    DEVICE,
    INODE,
    PATH,
    N_FIELDS
  };
  const char *fields[N_FIELDS];
  char *dash;

  for (gsize i = 0; i < N_FIELDS; i++) {
    fields[i] = line;
    line += strcspn(line, " ");
    line += strspn(line, " ");
  }
  if (!*fields[INODE])
    return false;

  *mapping = (TlMapping){.start = g_ascii_strtoull(fields[RANGE], &dash, 16),
                         .offset = g_ascii_strtoull(fields[OFFSET], NULL, 16),
                         .path = fields[PATH],
                         .executable = fields[PERMISSIONS][2] == 'x'};
  mapping->end = g_ascii_strtoull(dash + 1, NULL, 16);
  return true;
}

bool
tl_read_process_maps(gint64 pid, void (*take)(const TlMapping *mapping, gpointer data),
                     gpointer data, GError **error)
{
  g_autofree char *path = g_strdup_printf("/proc/%" G_GINT64_FORMAT "/maps", pid);
  g_autofree char *text = NULL;

  if (!g_file_get_contents(path, &text, NULL, error))
    return false;
  for (char *rest = text; rest;) {
    TlMapping mapping;

    if (parse_maps_line(strsep(&rest, "\n"), &mapping))
      take(&mapping, data);
  }
  return true;
}
