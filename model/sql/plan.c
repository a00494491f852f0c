/* A plan's text has two letters for each value that SQLite will pass: the column and the operation.
 * Its number is the column to order by, counted from 1 and negative for descending. */
#include "sql/plan.h"

#include "sql/filter.h"
#include "sql/grouping.h"

#include <math.h>

#define FIRST_COLUMN_LETTER 'a'
#define FEW_ROWS 4

static double
estimate_rows(const TlSqlScope *scope)
{
  const TlTrace *trace = scope->trace;
  const double args_a_row = 4;

  if (scope->table->rows)
    return scope->table->rows(trace).end;
  return args_a_row * ((double)trace->kinds[TL_KIND_SLICE].n_rows + trace->events.n_rows +
                       trace->samples.n_rows);
}

static bool
can_use(const TlSqlTable *table, sqlite3_index_info *info, int i)
{
  const struct sqlite3_index_constraint *constraint = &info->aConstraint[i];

  return constraint->usable && constraint->iColumn >= 0 &&
         tl_sql_filter_supports(&table->columns[constraint->iColumn], constraint->op) &&
         sqlite3_stricmp(sqlite3_vtab_collation(info, i), "BINARY") == 0;
}

/* Whether the search takes on that comparison, and its value can come from another row. */
static bool
varies(sqlite3_index_info *info, int i)
{
  sqlite3_value *literal;

  return info->aConstraintUsage[i].argvIndex &&
         sqlite3_vtab_rhs_value(info, i, &literal) != SQLITE_OK;
}

/* A join by "e.ts BETWEEN s.ts AND s.ts + s.dur" gives e two bounds but s only one, so that it is
 * quadratic unless e is the table that is searched. */
static double
estimate_matches(const TlSqlTable *table, sqlite3_index_info *info, double rows)
{
  double share = 1;
  int n_time_bounds = 0;

  for (int i = 0; i < info->nConstraint; i++) {
    if (!info->aConstraintUsage[i].argvIndex)
      continue;

    TlSqlTraits traits = table->columns[info->aConstraint[i].iColumn].traits;
    if (tl_sql_is_equality(info->aConstraint[i].op)) {
      rows = MIN(rows, traits & TL_SQL_ID          ? 1
                       : traits & TL_SQL_SELECTIVE ? FEW_ROWS
                                                   : pow(rows, 0.7));
    } else {
      share /= 3;
      n_time_bounds += traits & TL_SQL_TIME && varies(info, i);
    }
  }
  return n_time_bounds >= 2 ? MIN(rows * share, FEW_ROWS) : rows * share;
}

/* As in a subquery for "the next row on this CPU", which runs again for each outer row and can stop
 * at its first. An order by @column would be in the way if another had a range that varies. */
static bool
is_repeated_along(sqlite3_index_info *info, int column)
{
  bool repeated = false;

  for (int i = 0; i < info->nConstraint; i++) {
    const struct sqlite3_index_constraint *constraint = &info->aConstraint[i];

    if (!varies(info, i))
      continue;
    if (constraint->iColumn != column && !tl_sql_is_equality(constraint->op))
      return false;
    repeated = true;
  }
  return repeated;
}

/* Any other ORDER BY stays with SQLite, which keeps only the rows that a LIMIT needs. */
static bool
takes_order(const TlSqlScope *scope, sqlite3_index_info *info)
{
  if (info->nOrderBy != 1 || info->aOrderBy->iColumn < 0)
    return false;

  const TlSqlColumn *column = &scope->table->columns[info->aOrderBy->iColumn];
  if (tl_sql_grouping_supports(column))
    return sqlite3_vtab_distinct(info) != 0;
  return !scope->leaves_sorting && column->traits & (TL_SQL_TIME | TL_SQL_ID) &&
         is_repeated_along(info, info->aOrderBy->iColumn);
}

int
tl_sql_plan(const TlSqlScope *scope, sqlite3_index_info *info)
{
  const double total = estimate_rows(scope) + 1;
  sqlite3_str *plan = sqlite3_str_new(NULL);
  int n_values = 0;

  for (int i = 0; i < info->nConstraint; i++) {
    if (!can_use(scope->table, info, i))
      continue;

    sqlite3_str_appendf(plan, "%c%c", FIRST_COLUMN_LETTER + info->aConstraint[i].iColumn,
                        info->aConstraint[i].op);
    info->aConstraintUsage[i].argvIndex = ++n_values;
  }

  info->orderByConsumed = takes_order(scope, info);
  if (info->orderByConsumed)
    info->idxNum = (info->aOrderBy->iColumn + 1) * (info->aOrderBy->desc ? -1 : 1);

  double rows = estimate_matches(scope->table, info, total);
  info->estimatedRows = (gint64)ceil(rows);
  info->estimatedCost = rows + log2(total);
  int status = sqlite3_str_errcode(plan);
  info->idxStr = sqlite3_str_finish(plan);
  info->needToFreeIdxStr = true;
  return status;
}

bool
tl_sql_plan_apply(TlSqlSearch *search, int number, const char *text, int n_values,
                  sqlite3_value **values)
{
  const TlSqlScope *scope = search->scope;

  search->order_column = ABS(number) - 1;
  search->descending = number < 0;
  search->filter.bounded_columns = 0;
  for (int i = 0; i < n_values; i++, text += 2)
    if (!tl_sql_filter_add(&search->filter, scope->trace, scope->table,
                           text[0] - FIRST_COLUMN_LETTER, text[1], values[i]))
      return false;
  return true;
}
