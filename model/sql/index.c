#include "sql/index.h"

TlSqlIndex
tl_sql_index_for(const TlSqlTable *table, const TlSqlFilter *filter)
{
  TlSqlIndex index = {.range_column = -1};
  int best = 0;

  tl_sql_each_column (column, filter->bounded_columns) {
    TlSqlRange range = filter->ranges[column];
    int ends = (range.low > G_MININT64) + (range.high < G_MAXINT64);
    int merit = 2 * ends + (ends && table->columns[column].traits & TL_SQL_SELECTIVE);

    if (range.low == range.high) {
      index.equal_columns |= 1U << column;
    } else if (merit > best) {
      best = merit;
      index.range_column = column;
    }
  }
  return index;
}

/* One column keeps its order, so that rows that are already sorted by it cost little to index. */
static gint64
combine(gint64 so_far, gint64 key)
{
  return (gint64)((guint64)so_far * 0x9e3779b97f4a7c15U + (guint64)key);
}

void
tl_sql_index_add(TlSqlIndex *index, const TlSqlTable *table, TlSqlRow *row)
{
  TlSortKey key = {.row = row->number};

  tl_sql_each_column (column, index->equal_columns)
    key.major = combine(key.major, tl_sql_key(row, &table->columns[column]));
  if (index->range_column >= 0)
    key.minor = tl_sql_key(row, &table->columns[index->range_column]);
  *tl_buffer_push(&index->keys, TlSortKey) = key;
}

void
tl_sql_index_seal(TlSqlIndex *index)
{
  tl_sort_keys(tl_buffer_items(&index->keys, TlSortKey), tl_buffer_count(&index->keys, TlSortKey));
  index->built = true;
}

/* How many keys come before the given one, or also equal it. */
static gsize
count_before(const TlSqlIndex *index, gint64 major, gint64 minor, bool or_equal)
{
  const TlSortKey *keys = tl_buffer_items(&index->keys, const TlSortKey);
  gsize low = 0;
  gsize high = tl_buffer_count(&index->keys, TlSortKey);

  while (low < high) {
    gsize middle = low + (high - low) / 2;
    const TlSortKey *key = &keys[middle];
    bool before = key->major != major   ? key->major < major
                  : key->minor != minor ? key->minor < minor
                                        : or_equal;
    if (before)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void
tl_sql_index_find(const TlSqlIndex *index, const TlSqlFilter *filter, gsize *first, gsize *end)
{
  TlSqlRange minor = {G_MININT64, G_MAXINT64};
  gint64 major = 0;

  tl_sql_each_column (column, index->equal_columns)
    major = combine(major, filter->ranges[column].low);
  if (index->range_column >= 0 && filter->bounded_columns & 1U << index->range_column)
    minor = filter->ranges[index->range_column];

  *first = count_before(index, major, minor.low, false);
  *end = count_before(index, major, minor.high, true);
}
