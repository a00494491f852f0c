#include "sql/search.h"

#include "sql/args-table.h"
#include "sql/grouping.h"

/* What building an index costs, in scans of its table. */
#define INDEX_COST 4
/* What searching a lane by time costs, in rows. */
#define LANE_COST 8
#define SHORT_WALK 16
#define PREFETCH_DISTANCE 4
#define PREFETCHED_LINES 8
#define CACHE_LINE 64
#define STEPS_BETWEEN_CHECKS 4096

static void
free_index(gpointer data)
{
  TlSqlIndex *index = data;

  tl_buffer_clear(&index->keys);
  g_free(index);
}

void
tl_sql_scope_reset(TlSqlScope *scope)
{
  g_clear_slist(&scope->indexes, free_index);
  tl_buffer_clear(&scope->arg_sets);
  scope->has_arg_sets = false;
}

void
tl_sql_search_init(TlSqlSearch *search, TlSqlScope *scope)
{
  *search = (TlSqlSearch){scope, .order_column = -1, .row.trace = scope->trace, .done = true};
}

void
tl_sql_search_clear(TlSqlSearch *search)
{
  tl_buffer_clear(&search->row.args);
  tl_buffer_clear(&search->sorted);
  tl_buffer_clear(&search->grouped);
  g_clear_error(&search->error);
}

/* Walking */

static bool
may_go_on(TlSqlSearch *search)
{
  return ++search->steps % STEPS_BETWEEN_CHECKS ||
         !g_cancellable_set_error_if_cancelled(search->scope->cancellable, &search->error);
}

static bool
passes(TlSqlSearch *search, guint columns)
{
  tl_sql_each_column (column, columns) {
    gint64 key = tl_sql_key(&search->row, &search->scope->table->columns[column]);
    if (key < search->filter.ranges[column].low || key > search->filter.ranges[column].high)
      return false;
  }
  return true;
}

static void
waste(TlSqlSearch *search, guint rows)
{
  if (search->index)
    search->index->wasted += rows;
}

static guint
bounded_columns_with(const TlSqlSearch *search, TlSqlTraits trait)
{
  guint columns = 0;

  tl_sql_each_column (column, search->filter.bounded_columns)
    if (search->scope->table->columns[column].traits & trait)
      columns |= 1U << column;
  return columns;
}

/* Keeps the candidates in the filter's range of time. Candidate 0 is row @offset of @table. */
static void
narrow_by_time(TlSqlSearch *search, const TlTable *table, gint64 offset)
{
  tl_sql_each_column (column, bounded_columns_with(search, TL_SQL_TIME)) {
    TlSqlRange range = search->filter.ranges[column];
    guint field = search->scope->table->columns[column].field;
    guint32 end = search->end + offset;
    guint32 first = tl_table_lower_bound(table, field, search->next + offset, end, range.low);

    if (range.high < G_MAXINT64)
      end = tl_table_lower_bound(table, field, first, end, range.high + 1);
    search->next = first - offset;
    search->end = end - offset;
    waste(search, LANE_COST);
  }
}

/* Takes the candidates of the next lane, which may have none. */
static bool
enter_lane(TlSqlSearch *search)
{
  TlSqlRow *row = &search->row;

  if (search->next_lane_row >= row->rows.end)
    return false;

  row->number = search->next_lane_row;
  const TlLane *lane = tl_sql_item(row).lane;
  search->next_lane_row = MIN(lane->first_id + lane->n_rows, row->rows.end);

  if (passes(search, bounded_columns_with(search, TL_SQL_OF_LANE))) {
    search->next = row->number;
    search->end = search->next_lane_row;
    narrow_by_time(search, &lane->table, -(gint64)lane->first_id);
  } else {
    waste(search, LANE_COST);
  }
  return true;
}

/* Grouped rows lie far apart, and waiting for each to come from memory would take most of the time.
 */
static void
prefetch_grouped(const TlSqlSearch *search, gsize place)
{
  const TlSqlRows *rows = &search->row.rows;
  const TlTable *table = rows->packed;
  guint32 row = tl_buffer_items(&search->grouped, guint32)[place];

  if (rows->lanes) {
    TlItem item = tl_trace_item(search->row.trace, rows->lanes - search->row.trace->kinds, row);
    table = &item.lane->table;
    row = item.row;
  }
  if (!table)
    return;

  const guint8 *block = tl_buffer_items(&table->blocks, const guint8 *)[row / TL_BLOCK_ROWS];
  for (guint line = 0; line < PREFETCHED_LINES; line++)
    __builtin_prefetch(block + line * CACHE_LINE);
}

static guint32
take_candidate(TlSqlSearch *search)
{
  switch (search->walk) {
  case TL_SEARCH_KEYS:
    return search->keys[search->descending ? --search->end : search->next++].row;
  case TL_SEARCH_GROUPED:
    if (search->next + PREFETCH_DISTANCE < search->end)
      prefetch_grouped(search, search->next + PREFETCH_DISTANCE);
    return tl_buffer_items(&search->grouped, guint32)[search->next++];
  default:
    return search->next++;
  }
}

static bool
is_in_table(const TlSqlSearch *search)
{
  const TlSqlTable *table = search->scope->table;

  return !table->skips || !table->skips(&search->row);
}

void
tl_sql_search_next(TlSqlSearch *search)
{
  while (may_go_on(search)) {
    if (search->next >= search->end) {
      if (!enter_lane(search))
        break;
      continue;
    }

    search->row.number = take_candidate(search);
    if (is_in_table(search) && passes(search, search->filter.bounded_columns))
      return;
    waste(search, 1);
  }
  search->done = true;
}

/* Starting */

static void
narrow_by_id(TlSqlSearch *search)
{
  TlSqlRows *rows = &search->row.rows;

  tl_sql_each_column (column, bounded_columns_with(search, TL_SQL_ID)) {
    TlSqlRange range = search->filter.ranges[column];
    gint64 bias = search->scope->table->columns[column].type->bias;
    gint64 begin = rows->begin - bias;
    gint64 end = rows->end - bias;

    rows->begin = CLAMP(range.low, begin, end) + bias;
    rows->end = CLAMP(range.high, begin - 1, end - 1) + 1 + bias;
  }
}

/* Returns whether any column had a way of its own to find the rows. */
static bool
narrow_by_columns(TlSqlSearch *search)
{
  bool narrowed = false;

  tl_sql_each_column (i, search->filter.bounded_columns) {
    const TlSqlColumn *column = &search->scope->table->columns[i];
    TlSqlRange range = search->filter.ranges[i];

    if (column->narrow && range.low == range.high && range.low != TL_SQL_NULL_KEY) {
      column->narrow(&search->row, range.low);
      narrowed = true;
    }
  }
  return narrowed;
}

static bool
is_grouped(const TlSqlSearch *search)
{
  return search->order_column >= 0 &&
         tl_sql_grouping_supports(&search->scope->table->columns[search->order_column]);
}

static TlSqlIndex *
find_index(TlSqlSearch *search)
{
  TlSqlScope *scope = search->scope;
  TlSqlIndex wanted = tl_sql_index_for(scope->table, &search->filter);

  if (search->order_column >= 0 && !is_grouped(search))
    wanted.range_column = search->order_column;
  if (!wanted.equal_columns && wanted.range_column < 0)
    return NULL;
  for (GSList *link = scope->indexes; link; link = link->next) {
    TlSqlIndex *index = link->data;
    if (index->equal_columns == wanted.equal_columns && index->range_column == wanted.range_column)
      return index;
  }
  scope->indexes = g_slist_prepend(scope->indexes, g_memdup2(&wanted, sizeof wanted));
  return scope->indexes->data;
}

static bool
build_index(TlSqlSearch *search)
{
  TlSqlRow *row = &search->row;

  for (row->number = row->rows.begin; row->number < row->rows.end; row->number++) {
    if (!may_go_on(search)) {
      tl_buffer_clear(&search->index->keys);
      return false;
    }
    if (is_in_table(search))
      tl_sql_index_add(search->index, search->scope->table, row);
  }
  tl_sql_index_seal(search->index);
  return true;
}

static void
walk_rows(TlSqlSearch *search)
{
  const TlSqlRows *rows = &search->row.rows;

  if (rows->lanes) {
    search->next_lane_row = rows->begin;
  } else if (rows->begin < rows->end) {
    search->next = rows->begin;
    search->end = rows->end;
    if (rows->in_time_order)
      narrow_by_time(search, rows->packed, 0);
  }
}

static bool
number_args(TlSqlSearch *search)
{
  TlSqlScope *scope = search->scope;

  if (!scope->has_arg_sets)
    scope->has_arg_sets =
        tl_sql_list_arg_sets(scope->trace, &scope->arg_sets, scope->cancellable, &search->error);
  search->row.rows = tl_sql_rows_of_arg_sets(&scope->arg_sets);
  search->row.set = (TlSqlArgSet){0};
  return scope->has_arg_sets;
}

static bool
choose_walk(TlSqlSearch *search)
{
  const TlSqlTable *table = search->scope->table;
  TlSqlRows *rows = &search->row.rows;

  if (table->rows) {
    *rows = table->rows(search->scope->trace);
  } else if (narrow_by_columns(search)) {
    walk_rows(search);
    return true;
  } else if (!number_args(search)) {
    return false;
  }

  TlSqlIndex *index = search->index = find_index(search);
  if (index && index->wasted > (guint64)rows->end * INDEX_COST) {
    if (!index->built && !build_index(search))
      return false;
    search->walk = TL_SEARCH_KEYS;
    search->keys = tl_buffer_items(&index->keys, const TlSortKey);
    tl_sql_index_find(index, &search->filter, &search->next, &search->end);
    return true;
  }

  narrow_by_id(search);
  narrow_by_columns(search);
  walk_rows(search);
  /* An index would not have made a short walk any shorter. */
  if (rows->end <= (guint64)rows->begin + SHORT_WALK)
    search->index = NULL;
  return true;
}

/* Ordering */

/* Goes through the @count rows that were collected, which have passed the filter. */
static void
walk_again(TlSqlSearch *search, TlSqlWalk walk, gsize count)
{
  search->filter.bounded_columns = 0;
  search->walk = walk;
  search->next = 0;
  search->end = count;
  search->done = search->error != NULL;
  if (!search->done)
    tl_sql_search_next(search);
}

static void
group_rows(TlSqlSearch *search, const TlSqlColumn *column)
{
  g_auto(TlSqlGrouping) grouping = {0};

  for (; !search->done; tl_sql_search_next(search))
    tl_sql_grouping_add(&grouping, column, &search->row);
  search->grouped.size = 0;
  tl_sql_grouping_finish(&grouping, search->descending, &search->grouped);
  walk_again(search, TL_SEARCH_GROUPED, tl_buffer_count(&search->grouped, guint32));
}

static void
sort_rows(TlSqlSearch *search, const TlSqlColumn *column)
{
  search->sorted.size = 0;
  for (; !search->done; tl_sql_search_next(search))
    *tl_buffer_push(&search->sorted, TlSortKey) =
        (TlSortKey){tl_sql_key(&search->row, column), .row = search->row.number};

  TlSortKey *keys = tl_buffer_items(&search->sorted, TlSortKey);
  gsize count = tl_buffer_count(&search->sorted, TlSortKey);
  tl_sort_keys(keys, count);
  search->keys = keys;
  if (count > SHORT_WALK)
    waste(search, count);
  walk_again(search, TL_SEARCH_KEYS, count);
}

void
tl_sql_search_start(TlSqlSearch *search)
{
  search->index = NULL;
  search->walk = TL_SEARCH_ROWS;
  search->next = search->end = 0;
  search->next_lane_row = G_MAXUINT32;
  search->done = !choose_walk(search);
  if (!search->done)
    tl_sql_search_next(search);
  if (search->done || search->order_column < 0)
    return;

  const TlSqlColumn *column = &search->scope->table->columns[search->order_column];
  if (is_grouped(search))
    group_rows(search, column);
  else if (search->walk != TL_SEARCH_KEYS)
    sort_rows(search, column);
}
