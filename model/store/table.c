#include "store/table.h"

#include "base/processor.h"
#include "base/sort.h"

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

#define VECTOR_CELLS 8

G_STATIC_ASSERT(TL_MAX_COLUMNS % VECTOR_CELLS == 0);

/* Measures neighbouring columns together, reading up to a vector past the last cell. */
G_ALWAYS_INLINE static inline void
measure(const gint64 *cells, guint n_columns, guint n_rows, TlPackedColumn *columns)
{
  for (guint first = 0; first < n_columns; first += VECTOR_CELLS) {
    gint64 least[VECTOR_CELLS];
    gint64 greatest[VECTOR_CELLS];

    memcpy(least, cells + first, sizeof least);
    memcpy(greatest, least, sizeof greatest);
    for (gsize row = 1; row < n_rows; row++) {
      const gint64 *next = cells + row * n_columns + first;

      for (gsize i = 0; i < VECTOR_CELLS; i++) {
        least[i] = MIN(least[i], next[i]);
        greatest[i] = MAX(greatest[i], next[i]);
      }
    }
    for (guint i = 0; i < MIN(VECTOR_CELLS, n_columns - first); i++) {
      guint64 range = (guint64)greatest[i] - (guint64)least[i];
      guint bits = range ? 64 - __builtin_clzll(range) : 0;
      columns[first + i] = (TlPackedColumn){least[i], 0, bits > MAX_PACKED_BITS ? 64 : bits};
    }
  }
}

/* Writes @group cells at a time, which must fit in MAX_PACKED_BITS or be one of 64. */
static inline __attribute__((always_inline)) void
pack_groups(guint8 *out, TlPackedColumn column, const gint64 *cells, guint stride, guint n_rows,
            guint group)
{
  guint64 pending = 0;
  guint n_pending = 0;
  guint64 leasts = 0;

  for (guint i = 0; i < group; i++)
    leasts += (guint64)column.least << i * column.bits;
  for (gsize row = 0; row < n_rows; row += group) {
    guint64 word = 0;
#pragma GCC unroll 8
    for (gsize i = group; i-- > 0;)
      word = (word << column.bits % 64) + (guint64)cells[(row + i) * stride];
    pending |= (word - leasts) << n_pending;
    n_pending += group * column.bits;

    word = GUINT64_TO_LE(pending);
    memcpy(out, &word, sizeof word);
    out += n_pending / 8;
    pending = n_pending == 64 ? 0 : pending >> (n_pending & ~7U);
    n_pending %= 8;
  }
}

G_ALWAYS_INLINE static inline void
pack(guint8 *out, TlPackedColumn column, const gint64 *cells, guint stride, guint n_rows)
{
  if (n_rows % 8 == 0 && 8 * column.bits <= MAX_PACKED_BITS)
    pack_groups(out, column, cells, stride, n_rows, 8);
  else if (n_rows % 4 == 0 && 4 * column.bits <= MAX_PACKED_BITS)
    pack_groups(out, column, cells, stride, n_rows, 4);
  else if (n_rows % 2 == 0 && 2 * column.bits <= MAX_PACKED_BITS)
    pack_groups(out, column, cells, stride, n_rows, 2);
  else
    pack_groups(out, column, cells, stride, n_rows, 1);
}

TL_FOR_EACH_PROCESSOR
static void
pack_block(TlTable *table)
{
  memset(tl_buffer_reserve(&table->tail, VECTOR_CELLS * sizeof(gint64)), 0,
         VECTOR_CELLS * sizeof(gint64));

  const gint64 *cells = tl_buffer_items(&table->tail, gint64);
  guint n_columns = table->n_columns;
  guint n_rows = tl_buffer_count(&table->tail, gint64) / n_columns;
  TlPackedColumn columns[TL_MAX_COLUMNS];
  gsize size = n_columns * sizeof *columns;

  measure(cells, n_columns, n_rows, columns);
  for (guint i = 0; i < n_columns; i++) {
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
tl_table_pack_tail(TlTable *table)
{
  if (table->tail.size)
    pack_block(table);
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

TlTable
tl_table_sorted(const TlTable *table, guint column, TlArena *arena)
{
  g_auto(TlBuffer) buffer = {0};
  TlSortKey *keys = tl_buffer_extend(&buffer, table->n_rows * sizeof *keys);
  TlTable sorted;

  for (guint32 row = 0; row < table->n_rows; row++)
    keys[row] = (TlSortKey){.major = tl_table_get(table, column, row), .row = row};
  tl_sort_keys(keys, table->n_rows);

  tl_table_init(&sorted, arena, table->n_columns);
  for (guint32 i = 0; i < table->n_rows; i++) {
    gint64 *cells = tl_table_append(&sorted);
    for (guint cell = 0; cell < table->n_columns; cell++)
      cells[cell] = tl_table_get(table, cell, keys[i].row);
  }
  tl_table_seal(&sorted);
  return sorted;
}
