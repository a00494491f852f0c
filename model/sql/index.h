/* A sorted list of a table's rows, made while a statement runs. SQLite makes such indexes by itself
 * for its own tables, but never for virtual ones. */
#pragma once

#include "base/sort.h"
#include "sql/schema.h"

/* Serves the filters that give one value for the same columns, and a range for the same one. */
typedef struct {
  guint equal_columns;
  /* Or -1. Rows with the same values in the others come in its order. */
  int range_column;
  /* What searches have spent without it, in rows. */
  guint64 wasted;
  bool built;
  TlBuffer keys;
} TlSqlIndex;

/* The index that would serve @filter best, still empty. */
TlSqlIndex tl_sql_index_for(const TlSqlTable *table, const TlSqlFilter *filter);
void tl_sql_index_add(TlSqlIndex *index, const TlSqlTable *table, TlSqlRow *row);
void tl_sql_index_seal(TlSqlIndex *index);
/* The keys from @first up to @end include every row that passes @filter. */
void tl_sql_index_find(const TlSqlIndex *index, const TlSqlFilter *filter, gsize *first,
                       gsize *end);
