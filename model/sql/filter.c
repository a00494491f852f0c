#include "sql/filter.h"

#include <math.h>

static const TlSqlRange everything = {G_MININT64, G_MAXINT64};
static const TlSqlRange nothing = {G_MAXINT64, G_MININT64};

bool
tl_sql_is_equality(int operation)
{
  return operation == SQLITE_INDEX_CONSTRAINT_EQ || operation == SQLITE_INDEX_CONSTRAINT_IS;
}

static bool
is_upper_bound(int operation)
{
  return operation == SQLITE_INDEX_CONSTRAINT_LT || operation == SQLITE_INDEX_CONSTRAINT_LE;
}

static bool
is_lower_bound(int operation)
{
  return operation == SQLITE_INDEX_CONSTRAINT_GT || operation == SQLITE_INDEX_CONSTRAINT_GE;
}

bool
tl_sql_filter_supports(const TlSqlColumn *column, int operation)
{
  bool is_bound = is_upper_bound(operation) || is_lower_bound(operation);

  return tl_sql_is_equality(operation) || (is_bound && column->type->cell == TL_CELL_INTEGER &&
                                           !(column->traits & TL_SQL_EQUALITY_ONLY));
}

static TlSqlRange
only(gint64 key)
{
  return (TlSqlRange){key, key};
}

static gint64
saturate(double whole)
{
  return whole >= 0x1p63 ? G_MAXINT64 : whole <= -0x1p63 ? G_MININT64 : (gint64)whole;
}

static TlSqlRange
range_of_integers(int operation, sqlite3_value *number)
{
  TlSqlRange around = only(sqlite3_value_int64(number));

  if (sqlite3_value_type(number) == SQLITE_FLOAT)
    around = only(saturate(floor(sqlite3_value_double(number))));
  else if (operation == SQLITE_INDEX_CONSTRAINT_LT && around.high > G_MININT64)
    around.high--;
  else if (operation == SQLITE_INDEX_CONSTRAINT_GT && around.low < G_MAXINT64)
    around.low++;

  return (TlSqlRange){is_upper_bound(operation) ? G_MININT64 : around.low,
                      is_lower_bound(operation) ? G_MAXINT64 : around.high};
}

static TlSqlRange
range_of_numbers(TlCellType cell, int operation, sqlite3_value *value)
{
  int type = sqlite3_value_numeric_type(value);

  /* Text and blobs are greater than every number. */
  if (type != SQLITE_INTEGER && type != SQLITE_FLOAT)
    return is_upper_bound(operation) ? everything : nothing;
  if (cell == TL_CELL_INTEGER)
    return range_of_integers(operation, value);
  return only(tl_sql_real_key(sqlite3_value_double(value)));
}

static TlSqlRange
range_of_texts(const TlTrace *trace, TlCellType cell, sqlite3_value *value)
{
  /* Whether '01' equals 1 depends on where the 1 came from, which only SQLite knows. */
  if (sqlite3_value_type(value) != SQLITE_TEXT)
    return everything;

  const char *text = (const char *)sqlite3_value_text(value);
  if (cell == TL_CELL_TEXT_POINTER)
    return only(tl_sql_text_key(text));

  TlStringId id = tl_trace_find_string(trace, text);
  return id ? only(id) : nothing;
}

static TlSqlRange
range_of(const TlTrace *trace, TlCellType cell, int operation, sqlite3_value *value)
{
  if (sqlite3_value_type(value) == SQLITE_NULL)
    return operation == SQLITE_INDEX_CONSTRAINT_IS ? only(TL_SQL_NULL_KEY) : nothing;
  if (cell == TL_CELL_STRING_ID || cell == TL_CELL_TEXT_POINTER)
    return range_of_texts(trace, cell, value);
  if (sqlite3_value_type(value) != SQLITE_TEXT)
    return range_of_numbers(cell, operation, value);

  /* Reading text as a number changes the value, which SQLite may still need. */
  sqlite3_value *copy = sqlite3_value_dup(value);
  TlSqlRange range = copy ? range_of_numbers(cell, operation, copy) : everything;
  sqlite3_value_free(copy);
  return range;
}

bool
tl_sql_filter_add(TlSqlFilter *filter, const TlTrace *trace, const TlSqlTable *table, guint column,
                  int operation, sqlite3_value *value)
{
  TlSqlRange range = range_of(trace, table->columns[column].type->cell, operation, value);
  TlSqlRange earlier = filter->bounded_columns & 1U << column ? filter->ranges[column] : everything;

  range = (TlSqlRange){MAX(range.low, earlier.low), MIN(range.high, earlier.high)};
  filter->ranges[column] = range;
  filter->bounded_columns |= 1U << column;
  return range.low <= range.high;
}
