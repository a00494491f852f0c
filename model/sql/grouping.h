/* Puts rows in the order of one column, for GROUP BY and DISTINCT. Only the distinct values are
 * compared, which is several times faster than SQLite's sorting of whole rows. */
#pragma once

#include "base/map.h"
#include "sql/schema.h"

/* All zeros is an empty one. */
typedef struct {
  TlMap numbers_by_key;
  TlBuffer groups;
  TlBuffer members;
} TlSqlGrouping;

void tl_sql_grouping_clear(TlSqlGrouping *grouping);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlSqlGrouping, tl_sql_grouping_clear)

bool tl_sql_grouping_supports(const TlSqlColumn *column);
void tl_sql_grouping_add(TlSqlGrouping *grouping, const TlSqlColumn *column, TlSqlRow *row);
/* Appends the rows' numbers to @numbers, as guint32. Those of a group keep their order. */
void tl_sql_grouping_finish(TlSqlGrouping *grouping, bool descending, TlBuffer *numbers);
