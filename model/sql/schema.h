/* How the store is described to SQL. A table is a range of numbered rows and a list of columns,
 * each of which reads one 64-bit cell from a row. */
#pragma once

#include "base/hash.h"
#include "store/trace.h"

#define TL_SQL_MAX_COLUMNS 16
#define TL_SQL_NULL_KEY G_MININT64

typedef enum {
  TL_CELL_INTEGER,
  TL_CELL_REAL,
  /* A real that SQL gets as an integer when it is whole. */
  TL_CELL_NUMBER,
  TL_CELL_STRING_ID,
  TL_CELL_TEXT_POINTER,
} TlCellType;

typedef struct {
  TlCellType cell;
  /* Whether the cell @null stands for NULL. */
  bool nullable;
  gint64 null;
  /* What SQL's number is lower by. */
  gint64 bias;
} TlSqlType;

/* What a search can rely on in a column. */
typedef enum {
  /* It is the row's number. */
  TL_SQL_ID = 1 << 0,
  /* It ascends within each lane, and in a table whose rows are in time order. */
  TL_SQL_TIME = 1 << 1,
  /* It is the same for all the rows of a lane. */
  TL_SQL_OF_LANE = 1 << 2,
  /* Only a few rows have the same value. */
  TL_SQL_SELECTIVE = 1 << 3,
  /* Its narrow() trusts a value to be some row's, so a range of one value must not reach it. */
  TL_SQL_EQUALITY_ONLY = 1 << 4,
} TlSqlTraits;

/* Where the rows of a table are: in lanes, in a packed table or in an array. */
typedef struct {
  guint32 begin;
  guint32 end;
  const TlLanes *lanes;
  const TlTable *packed;
  bool in_time_order;
  const void *items;
  gsize n_items;
  gsize item_size;
} TlSqlRows;

/* An argument set, and the number of its first row. */
typedef struct {
  TlArgsId id;
  guint32 begin;
  guint32 end;
} TlSqlArgSet;

/* The place of a cursor, with what was looked up for the rows around it. */
typedef struct {
  const TlTrace *trace;
  TlSqlRows rows;
  guint32 number;
  const TlLane *lane;
  TlSqlArgSet set;
  /* The TlArg items of that set. */
  TlBuffer args;
} TlSqlRow;

typedef struct {
  const char *name;
  const TlSqlType *type;
  /* Can return false for NULL. */
  bool (*read)(TlSqlRow *row, gsize field, gint64 *cell);
  gsize field;
  TlSqlTraits traits;
  /* Optional: shrinks row->rows to those that can have one value. */
  void (*narrow)(TlSqlRow *row, gint64 value);
} TlSqlColumn;

/* Of keys, with both ends included. */
typedef struct {
  gint64 low;
  gint64 high;
} TlSqlRange;

/* A range for some of the columns. It can let through more rows than the query wants, since
 * SQLite checks each one again. */
typedef struct {
  guint bounded_columns;
  TlSqlRange ranges[TL_SQL_MAX_COLUMNS];
} TlSqlFilter;

/* Visits the columns whose bits are set. */
#define tl_sql_each_column(column, mask)                                                           \
  for (guint rest_ = (mask), (column); rest_ && ((column) = __builtin_ctz(rest_), true);           \
       rest_ &= rest_ - 1)

typedef struct {
  const char *name;
  /* They end with one that has no name. */
  const TlSqlColumn *columns;
  /* NULL for args, whose rows are numbered only when a query needs that. */
  TlSqlRows (*rows)(const TlTrace *trace);
  /* Optional: the numbers that are not rows of the table. */
  bool (*skips)(const TlSqlRow *row);
} TlSqlTable;

/* They end with one that has no name. */
extern const TlSqlTable tl_sql_tables[];

static inline const char *
tl_sql_affinity(const TlSqlColumn *column)
{
  static const char *const names[] = {
      [TL_CELL_INTEGER] = "INTEGER", [TL_CELL_REAL] = "REAL",         [TL_CELL_NUMBER] = "NUMERIC",
      [TL_CELL_STRING_ID] = "TEXT",  [TL_CELL_TEXT_POINTER] = "TEXT",
  };

  return names[column->type->cell];
}

/* Returns false for NULL. */
static inline bool
tl_sql_read(TlSqlRow *row, const TlSqlColumn *column, gint64 *cell)
{
  const TlSqlType *type = column->type;

  if (!column->read(row, column->field, cell) || (type->nullable && *cell == type->null))
    return false;
  *cell -= type->bias;
  return true;
}

/* Equal values have equal keys, and an integer is its own key. */
static inline gint64
tl_sql_real_key(double real)
{
  return real != real ? TL_SQL_NULL_KEY : tl_cell_from_real(real + 0.0);
}

static inline gint64
tl_sql_text_key(const char *text)
{
  return (gint64)tl_hash_bytes(text, strlen(text));
}

static inline gint64
tl_sql_key(TlSqlRow *row, const TlSqlColumn *column)
{
  gint64 cell;

  if (!tl_sql_read(row, column, &cell))
    return TL_SQL_NULL_KEY;
  switch (column->type->cell) {
  case TL_CELL_REAL:
  case TL_CELL_NUMBER:
    return tl_sql_real_key(tl_cell_to_real(cell));
  case TL_CELL_TEXT_POINTER:
    return tl_sql_text_key((const char *)(gintptr)cell);
  default:
    return cell;
  }
}

/* The row of a table that is made of lanes. */
static inline TlItem
tl_sql_item(TlSqlRow *row)
{
  if (!row->lane || row->number - row->lane->first_id >= row->lane->n_rows)
    row->lane = tl_trace_item(row->trace, row->rows.lanes - row->trace->kinds, row->number).lane;
  return (TlItem){row->lane, row->number - row->lane->first_id};
}
