/* The columns of the tables of an export. A table that comes with no schema is recognised by the
 * tags of its first row. */
#pragma once

#include <glib.h>

typedef struct {
  char *name;
  GPtrArray *mnemonics;
  /* For each column, the tag that its cells have, or "any". */
  GPtrArray *types;
} TlXctraceLayout;

TlXctraceLayout *tl_xctrace_layout_new(const char *name);
void tl_xctrace_layout_free(TlXctraceLayout *layout);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlXctraceLayout, tl_xctrace_layout_free)

void tl_xctrace_layout_add_column(TlXctraceLayout *layout, const char *mnemonic, const char *type);

/* Tries the layouts that the file has @declared, latest first, and then those of common tables.
 * Returns a new layout with one column for each tag, or NULL. */
TlXctraceLayout *tl_xctrace_layout_guess(const GPtrArray *declared, const char *const *tags,
                                         guint n_tags);
