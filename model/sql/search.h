/* Finds the rows of a table that pass a filter.
 *
 * A search first uses the order that the store already has: ids, tracks, lanes and times. It
 * counts the rows that it looks at in vain, and once searches of the same form have wasted as much
 * as an index costs, it builds one. So a single look-up never sorts its table, and repeated ones
 * do not scan it. */
#pragma once

#include "sql/index.h"

#include <gio/gio.h>

/* What the searches of one table share while a statement runs. */
typedef struct {
  const TlTrace *trace;
  const TlSqlTable *table;
  GCancellable *cancellable;
  /* Whether SQLite must sort for an ORDER BY, even where a search could. */
  bool leaves_sorting;
  /* Of TlSqlIndex. */
  GSList *indexes;
  TlBuffer arg_sets;
  bool has_arg_sets;
} TlSqlScope;

/* Frees what searches have left in it. */
void tl_sql_scope_reset(TlSqlScope *scope);

typedef enum {
  TL_SEARCH_ROWS,
  TL_SEARCH_KEYS,
  TL_SEARCH_GROUPED,
} TlSqlWalk;

typedef struct {
  TlSqlScope *scope;
  TlSqlFilter filter;
  /* Or -1. It is an integer column, or one that grouping supports. */
  int order_column;
  bool descending;
  TlSqlRow row;
  bool done;
  /* Set, with @done, if the search failed or was cancelled. */
  GError *error;

  TlSqlIndex *index;
  /* The candidates that are left: numbers of rows, or places in @keys or in @grouped. */
  TlSqlWalk walk;
  gsize next;
  gsize end;
  /* The first row of the lanes that are still to visit. */
  guint32 next_lane_row;
  const TlSortKey *keys;
  /* The keys of this search alone, while there is no index that has its order. */
  TlBuffer sorted;
  TlBuffer grouped;
  guint steps;
} TlSqlSearch;

void tl_sql_search_init(TlSqlSearch *search, TlSqlScope *scope);
void tl_sql_search_clear(TlSqlSearch *search);

/* Goes to the first row that passes search->filter, in its order. */
void tl_sql_search_start(TlSqlSearch *search);
void tl_sql_search_next(TlSqlSearch *search);
