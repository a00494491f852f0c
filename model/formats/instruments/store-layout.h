/* Where the cells are in the rows of a store, from its schema.xml and its descriptor. */
#pragma once

#include "formats/instruments/run-values.h"

#define TL_XCTRACE_ROWS_UNKNOWN G_MAXUINT64

typedef struct {
  char *mnemonic;
  TlXctraceValueType type;
  char *topology_field;
  /* The cell's bits in a row. With none, it cannot be read. */
  guint first_bit;
  guint n_bits;
} TlXctraceColumn;

typedef struct {
  const TlFile *schema_file;
  char *name;
  char *topology;
  GArray *columns;
  /* Known once the descriptor is read, unless there is none. */
  guint64 n_rows;
  guint row_size;
} TlXctraceStore;

/* Reports the damage and returns NULL if the schema cannot be read. */
TlXctraceStore *tl_xctrace_store_new(TlXctraceBundle *bundle, const TlFile *schema_file);
void tl_xctrace_store_free(TlXctraceStore *store);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlXctraceStore, tl_xctrace_store_free)

/* The file of the store that has that name, or NULL. */
const TlFile *tl_xctrace_store_file(const TlXctraceStore *store, const TlXctraceBundle *bundle,
                                    const char *name);

/* Counts the rows and places the columns. The row size stays 0 for a layout that is not known. */
void tl_xctrace_store_read_descriptor(TlXctraceStore *store, TlXctraceBundle *bundle);
