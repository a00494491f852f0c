#include "formats/instruments/store-rows.h"

#include <glib/gi18n-lib.h>

#define MAGIC 0x12340a0a
#define MAX_HEADER_SIZE (1 << 20)
#define ROWS_PER_READ 1024

enum {
  HEADER_FIRST_ROW = 12,
  HEADER_ROW_SIZE = 16,
  HEADER_BLOCK_SIZE = 20,
  HEADER_SIZE = 24
};

typedef struct {
  const TlXctraceStore *store;
  TlXctraceRunValues *values;
  TlXctraceTables *tables;
  TlXctraceCell *cells;
  /* The rows are padded to a multiple of this many bytes. */
  guint32 block_size;
} Loader;

static bool
read_header(Loader *loader, TlXctraceFileReader *reader)
{
  guint row_size = loader->store->row_size;
  guint8 header[HEADER_SIZE];

  if (tl_xctrace_file_reader_read(reader, header, HEADER_SIZE) < HEADER_SIZE)
    return false;

  guint64 first_row = tl_xctrace_integer(header + HEADER_FIRST_ROW, 4);
  if (tl_xctrace_integer(header, 4) != MAGIC || first_row < HEADER_SIZE ||
      first_row > MAX_HEADER_SIZE || tl_xctrace_integer(header + HEADER_ROW_SIZE, 4) != row_size)
    return false;

  loader->block_size = MAX(tl_xctrace_integer(header + HEADER_BLOCK_SIZE, 4), 1);

  g_autofree guint8 *rest = g_malloc(first_row);
  return tl_xctrace_file_reader_read(reader, rest, first_row - HEADER_SIZE) ==
         first_row - HEADER_SIZE;
}

/* A cell whose bits are all ones is empty, unless it is an identifier. */
static TlXctraceCell
read_cell(const Loader *loader, const TlXctraceColumn *column, const guint8 *row)
{
  if (column->n_bits == 0)
    return (TlXctraceCell){0};

  guint shift = column->first_bit % 8;
  guint64 mask = G_MAXUINT64 >> (64 - column->n_bits);
  guint64 value =
      tl_xctrace_integer(row + column->first_bit / 8, (shift + column->n_bits + 7) / 8) >> shift &
      mask;
  if (value == mask && column->type != TL_STORED_IDENTIFIER)
    return (TlXctraceCell){0};
  return tl_xctrace_run_values_cell(loader->values, column->type, value);
}

static void
add_row(const Loader *loader, const guint8 *row)
{
  const GArray *columns = loader->store->columns;

  for (guint i = 0; i < columns->len; i++)
    loader->cells[i] = read_cell(loader, &g_array_index(columns, TlXctraceColumn, i), row);
  tl_xctrace_tables_add_row(loader->tables, loader->cells, columns->len);
}

static bool
is_padding(const guint8 *bytes, gsize size)
{
  return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* Returns whether the rows end as they should. */
static bool
add_rows(const Loader *loader, TlXctraceFileReader *reader, guint64 *n_added)
{
  const TlXctraceStore *store = loader->store;
  bool counted = store->n_rows != TL_XCTRACE_ROWS_UNKNOWN;
  guint batch_size = ROWS_PER_READ * store->row_size;
  g_autofree guint8 *batch = g_malloc(batch_size);
  gsize size = batch_size;

  while (size == batch_size && !reader->bundle->error) {
    size = tl_xctrace_file_reader_read(reader, batch, batch_size);
    for (gsize at = 0; at < size; at += store->row_size) {
      if (*n_added == store->n_rows)
        return true;
      if (size - at < store->row_size)
        return false;
      if (is_padding(batch + at, store->row_size))
        return !counted;
      add_row(loader, batch + at);
      ++*n_added;
    }
  }
  return counted ? *n_added == store->n_rows : *n_added * store->row_size % loader->block_size == 0;
}

static void
begin_table(const TlXctraceStore *store, TlXctraceTables *tables)
{
  g_autofree const char **mnemonics = g_new(const char *, store->columns->len);

  for (guint i = 0; i < store->columns->len; i++)
    mnemonics[i] = g_array_index(store->columns, TlXctraceColumn, i).mnemonic;
  tl_xctrace_tables_begin(tables, store->name, mnemonics, store->columns->len);
}

guint64
tl_xctrace_store_load(const TlXctraceStore *store, TlXctraceBundle *bundle,
                      TlXctraceRunValues *values, TlXctraceTables *tables)
{
  const TlFile *file = tl_xctrace_store_file(store, bundle, "bulkstore");
  g_autofree TlXctraceCell *cells = g_new(TlXctraceCell, store->columns->len);
  Loader loader = {store, values, tables, cells};
  g_auto(TlXctraceFileReader) reader;
  guint64 n_added = 0;

  tl_xctrace_file_reader_init(&reader, bundle, file);
  if (store->n_rows == 0)
    return 0;
  if (store->row_size == 0 || !read_header(&loader, &reader)) {
    g_autofree char *command = g_strdup_printf(TL_XCTRACE_EXPORT_COMMAND, bundle->run, store->name);
    tl_builder_problem(bundle->builder, "skipped_table", 1,
                       _("The table %s is damaged, or has a layout that is not known; "
                         "export it with: %s"),
                       store->name, command);
    return 0;
  }

  begin_table(store, tables);
  if (!add_rows(&loader, &reader, &n_added)) {
    g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, n_added + 1);
    tl_builder_problem(bundle->builder, "truncated", 1, _("The table %s is cut short at row %s."),
                       store->name, number);
  }
  return n_added;
}
