#include "store/table.h"

/* A cell is read with one 8-byte load at any bit offset, which holds no more bits than this. */
#define MAX_PACKED_BITS 57

void
tl_table_init(TlTable *table, TlArena *arena, guint n_columns)
{
  g_assert(n_columns <= TL_MAX_COLUMNS);
  *table = (TlTable){.arena = arena, .n_columns = n_columns};
}

void
tl_table_clear(TlTable *table)
{
  tl_buffer_clear(&table->blocks);
  tl_buffer_clear(&table->tail);
  table->n_rows = 0;
}

static TlPackedColumn
measure(const gint64 *cells, guint stride, guint n_rows)
{
  gint64 least = cells[0];
  gint64 greatest = cells[0];

  for (guint row = 1; row < n_rows; row++) {
    least = MIN(least, cells[row * stride]);
    greatest = MAX(greatest, cells[row * stride]);
  }

  guint64 range = (guint64)greatest - (guint64)least;
  guint bits = range ? 64 - __builtin_clzll(range) : 0;
  return (TlPackedColumn){.least = least, .bits = bits > MAX_PACKED_BITS ? 64 : bits};
}

static void
pack(guint8 *out, TlPackedColumn column, const gint64 *cells, guint stride, guint n_rows)
{
  guint64 pending = 0;
  guint n_pending = 0;

  for (guint row = 0; row < n_rows; row++) {
    pending |= ((guint64)cells[row * stride] - (guint64)column.least) << n_pending;
    n_pending += column.bits;

    guint64 word = GUINT64_TO_LE(pending);
    memcpy(out, &word, sizeof word);
    out += n_pending / 8;
    pending = n_pending == 64 ? 0 : pending >> (n_pending & ~7U);
    n_pending %= 8;
  }
}

void
tl_table_pack_tail(TlTable *table)
{
  if (table->tail.size == 0)
    return;

  const gint64 *cells = tl_buffer_items(&table->tail, gint64);
  guint n_columns = table->n_columns;
  guint n_rows = tl_buffer_count(&table->tail, gint64) / n_columns;
  TlPackedColumn columns[TL_MAX_COLUMNS];
  gsize size = n_columns * sizeof *columns;

  for (guint i = 0; i < n_columns; i++) {
    columns[i] = measure(cells + i, n_columns, n_rows);
    columns[i].offset = size;
    size += (n_rows * columns[i].bits + 7) / 8;
  }

  guint8 *block = tl_arena_alloc(table->arena, size + sizeof(guint64));
  memcpy(block, columns, n_columns * sizeof *columns);
  for (guint i = 0; i < n_columns; i++) {
    if (columns[i].bits)
      pack(block + columns[i].offset, columns[i], cells + i, n_columns, n_rows);
  }
  *tl_buffer_push(&table->blocks, guint8 *) = block;
  table->tail.size = 0;
}

void
tl_table_seal(TlTable *table)
{
  tl_table_pack_tail(table);
  tl_buffer_clear(&table->tail);
}

guint32
tl_table_lower_bound(const TlTable *table, guint column, guint32 begin, guint32 end, gint64 value)
{
  while (begin < end) {
    guint32 middle = begin + (end - begin) / 2;
    if (tl_table_get(table, column, middle) < value)
      begin = middle + 1;
    else
      end = middle;
  }
  return begin;
}
