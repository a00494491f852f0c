/* Which file each process has at each address. Tell it of changes in time order, and it answers
 * for the time of the latest. */
#pragma once

#include "symbols/build-id.h"

typedef struct {
  guint64 start;
  guint64 end;
  /* Of @start in the file. */
  guint64 offset;
  /* A file, a name such as "[vdso]", or "" for anonymous memory. */
  const char *path;
  TlBuildId build_id;
  bool executable;
  /* The caller's own, such as a number for the file. */
  guint32 tag;
} TlMapping;

typedef struct TlMappings TlMappings;

TlMappings *tl_mappings_new(void);
void tl_mappings_free(TlMappings *mappings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlMappings, tl_mappings_free)

/* Copies @mapping, which replaces those parts of others that it overlaps. */
void tl_mappings_add(TlMappings *mappings, gint64 pid, const TlMapping *mapping);
void tl_mappings_fork(TlMappings *mappings, gint64 parent, gint64 child);
/* For an exec or an exit. */
void tl_mappings_forget(TlMappings *mappings, gint64 pid);

/* The mapping as it was added, or NULL. It is valid until the next change. */
const TlMapping *tl_mappings_find(TlMappings *mappings, gint64 pid, guint64 address);

/* Calls @take for each line of /proc/PID/maps, in order of address. There are no build ids, and the
 * path of a file that is gone ends in " (deleted)". */
bool tl_read_process_maps(gint64 pid, void (*take)(const TlMapping *mapping, gpointer data),
                          gpointer data, GError **error);
