/* Rows of 64-bit integers, packed column by column.
 *
 * Each block of rows keeps, for each column, its least value and as few bits a row as the
 * differences from it need. A time takes about three bytes, a column that is unused takes none,
 * and any cell is still one load away. Blocks hold no pointers, so they can live in a file. */
#pragma once

#include "base/memory.h"

#define TL_BLOCK_ROWS 64
#define TL_MAX_COLUMNS 16

typedef struct __attribute__((packed)) {
  gint64 least;
  guint16 offset;
  guint8 bits;
} TlPackedColumn;

typedef struct {
  TlArena *arena;
  guint n_columns;
  guint32 n_rows;
  TlBuffer blocks;
  /* The rows that do not fill a block yet. */
  TlBuffer tail;
} TlTable;

void tl_table_init(TlTable *table, TlArena *arena, guint n_columns);
void tl_table_clear(TlTable *table);
/* Ends the appending. Only a sealed table can be read. */
void tl_table_seal(TlTable *table);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlTable, tl_table_clear)

/* Only for tl_table_append(). */
void tl_table_pack_tail(TlTable *table);

/* Adds a row, and returns its cells for the caller to fill, every one. */
static inline gint64 *
tl_table_append(TlTable *table)
{
  if (table->n_rows++ % TL_BLOCK_ROWS == 0)
    tl_table_pack_tail(table);

  gint64 *row = tl_buffer_extend(&table->tail, table->n_columns * sizeof *row);
  /* With thousands of tables filling at once, the next row would seldom be in the cache. */
  __builtin_prefetch(row + 2 * table->n_columns, 1);
  return row;
}

/* One column of one block, for loops over neighbouring rows. */
typedef struct {
  const guint8 *data;
  guint64 least;
  guint64 mask;
  guint bits;
} TlCells;

static inline TlCells
tl_table_cells(const TlTable *table, guint column, guint32 row)
{
  const guint8 *block = tl_buffer_items(&table->blocks, const guint8 *)[row / TL_BLOCK_ROWS];
  TlPackedColumn packed = ((const TlPackedColumn *)block)[column];
  guint64 mask = packed.bits == 64 ? G_MAXUINT64 : ((guint64)1 << packed.bits) - 1;

  return (TlCells){block + packed.offset, packed.least, mask, packed.bits};
}

/* Starts to fetch a row's block, if there is such a row. The blocks of tables that were filled
 * together lie far apart, where the processor cannot guess the next. */
static inline void
tl_table_prefetch(const TlTable *table, guint32 row)
{
  const gsize usual_bytes_a_column = 96;

  for (gsize at = 0; at < table->n_columns * usual_bytes_a_column && row < table->n_rows; at += 64)
    __builtin_prefetch(tl_buffer_items(&table->blocks, const guint8 *)[row / TL_BLOCK_ROWS] + at);
}

/* @row is a row of the table, in the same block as the one that @cells was made for. */
static inline gint64
tl_cells_get(TlCells cells, guint32 row)
{
  guint bit = row % TL_BLOCK_ROWS * cells.bits;
  guint64 word;

  memcpy(&word, cells.data + bit / 8, sizeof word);
  return (gint64)(cells.least + (GUINT64_FROM_LE(word) >> bit % 8 & cells.mask));
}

static inline gint64
tl_table_get(const TlTable *table, guint column, guint32 row)
{
  return tl_cells_get(tl_table_cells(table, column, row), row);
}

/* The first row from @begin whose cell is at least @value, or @end. The column must ascend. */
guint32 tl_table_lower_bound(const TlTable *table, guint column, guint32 begin, guint32 end,
                             gint64 value);

/* Returns a sealed copy in @arena, in the order of one column. Ties keep their order. */
TlTable tl_table_sorted(const TlTable *table, guint column, TlArena *arena);

/* A real is stored as its bits. */
static inline gint64
tl_cell_from_real(double real)
{
  gint64 cell;
  memcpy(&cell, &real, sizeof cell);
  return cell;
}

static inline double
tl_cell_to_real(gint64 cell)
{
  double real;
  memcpy(&real, &cell, sizeof real);
  return real;
}
