/* Turns SQL's comparisons into ranges of keys, by SQLite's rules for mixed types. */
#pragma once

#include "sql/schema.h"

#include <sqlite3.h>

/* @operation is one of SQLITE_INDEX_CONSTRAINT_*. */
bool tl_sql_is_equality(int operation);
bool tl_sql_filter_supports(const TlSqlColumn *column, int operation);

/* Adds "column operation value". Returns false if no row can pass any more. */
bool tl_sql_filter_add(TlSqlFilter *filter, const TlTrace *trace, const TlSqlTable *table,
                       guint column, int operation, sqlite3_value *value);
