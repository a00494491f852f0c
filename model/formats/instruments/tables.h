/* Gives meaning to the tables of one run. Exports and bundles both feed it rows of cells. */
#pragma once

#include "formats/instruments/schema.h"

/* The command that exports the table whose name is the argument after the run's number. */
#define TL_XCTRACE_EXPORT_COMMAND                                                                  \
  "xcrun xctrace export --input run.trace --output run.xml "                                       \
  "--xpath '/trace-toc/run[@number=\"%u\"]/data/table[@schema=\"%s\"]'"

typedef struct TlXctraceTables TlXctraceTables;

TlXctraceTables *tl_xctrace_tables_new(TlBuilder *builder);
void tl_xctrace_tables_free(TlXctraceTables *tables);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlXctraceTables, tl_xctrace_tables_free)

/* Starts a table. @mnemonics are the names of its columns. */
void tl_xctrace_tables_begin(TlXctraceTables *tables, const char *name,
                             const char *const *mnemonics, guint n_columns);
/* Adds a row to the latest table. What its cells point to must last until the finish. */
void tl_xctrace_tables_add_row(TlXctraceTables *tables, const TlXctraceCell *cells, gsize n_cells);
/* Adds what depends on all tables, and reports those that were left out. */
void tl_xctrace_tables_finish(TlXctraceTables *tables);
