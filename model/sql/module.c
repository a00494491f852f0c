#include "sql/module.h"

#include "sql/args-table.h"
#include "sql/plan.h"

#include <math.h>

typedef struct {
  sqlite3_vtab parent;
  TlSqlScope *scope;
} Table;

typedef struct {
  sqlite3_vtab_cursor parent;
  TlSqlSearch search;
} Cursor;

/* Tables */

/* SQLite asks for min() in order only of a column that it knows to have no NULL. */
static bool
is_never_null(const TlSqlColumn *column)
{
  return column->traits & (TL_SQL_TIME | TL_SQL_ID) && !column->type->nullable;
}

static char *
declare(const TlSqlTable *table)
{
  GString *sql = g_string_new("CREATE TABLE x(");

  for (const TlSqlColumn *column = table->columns; column->name; column++)
    g_string_append_printf(sql, "\"%s\" %s%s%c", column->name, tl_sql_affinity(column),
                           is_never_null(column) ? " NOT NULL" : "", column[1].name ? ',' : ')');
  return g_string_free(sql, FALSE);
}

static int
table_connect(sqlite3 *connection, void *data, int argc, const char *const *argv,
              sqlite3_vtab **out, char **message)
{
  TlSqlScope *scope = data;
  g_autofree char *sql = declare(scope->table);
  int status = sqlite3_declare_vtab(connection, sql);

  if (status == SQLITE_OK)
    *out = g_memdup2(&(Table){.scope = scope}, sizeof(Table));
  return status;
}

static int
table_disconnect(sqlite3_vtab *table)
{
  g_free(table);
  return SQLITE_OK;
}

static int
table_plan(sqlite3_vtab *table, sqlite3_index_info *info)
{
  return tl_sql_plan(((Table *)table)->scope, info);
}

/* Cursors */

static TlSqlSearch *
search_of(sqlite3_vtab_cursor *cursor)
{
  return &((Cursor *)cursor)->search;
}

static int
cursor_open(sqlite3_vtab *table, sqlite3_vtab_cursor **out)
{
  Cursor *cursor = g_new0(Cursor, 1);

  tl_sql_search_init(&cursor->search, ((Table *)table)->scope);
  *out = &cursor->parent;
  return SQLITE_OK;
}

static int
cursor_close(sqlite3_vtab_cursor *cursor)
{
  tl_sql_search_clear(search_of(cursor));
  g_free(cursor);
  return SQLITE_OK;
}

static int
status_of(sqlite3_vtab_cursor *cursor)
{
  const GError *error = search_of(cursor)->error;

  if (!error)
    return SQLITE_OK;
  sqlite3_free(cursor->pVtab->zErrMsg);
  cursor->pVtab->zErrMsg = sqlite3_mprintf("%s", error->message);
  return SQLITE_ERROR;
}

static int
cursor_filter(sqlite3_vtab_cursor *cursor, int number, const char *text, int n_values,
              sqlite3_value **values)
{
  TlSqlSearch *search = search_of(cursor);

  if (tl_sql_plan_apply(search, number, text, n_values, values))
    tl_sql_search_start(search);
  else
    search->done = true;
  return status_of(cursor);
}

static int
cursor_next(sqlite3_vtab_cursor *cursor)
{
  tl_sql_search_next(search_of(cursor));
  return status_of(cursor);
}

static int
cursor_is_done(sqlite3_vtab_cursor *cursor)
{
  return search_of(cursor)->done;
}

static void
return_number(sqlite3_context *context, double number)
{
  if (fabs(number) < 0x1p63 && number == trunc(number))
    sqlite3_result_int64(context, (gint64)number);
  else
    sqlite3_result_double(context, number);
}

static int
cursor_column(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int index)
{
  TlSqlSearch *search = search_of(cursor);
  const TlSqlColumn *column = &search->scope->table->columns[index];
  gint64 cell;

  if (!tl_sql_read(&search->row, column, &cell))
    return SQLITE_OK;

  switch (column->type->cell) {
  case TL_CELL_INTEGER:
    sqlite3_result_int64(context, cell);
    break;
  case TL_CELL_REAL:
    sqlite3_result_double(context, tl_cell_to_real(cell));
    break;
  case TL_CELL_NUMBER:
    return_number(context, tl_cell_to_real(cell));
    break;
  case TL_CELL_STRING_ID:
    sqlite3_result_text(context, tl_trace_string(search->row.trace, cell), -1, SQLITE_STATIC);
    break;
  case TL_CELL_TEXT_POINTER:
    sqlite3_result_text(context, (const char *)(gintptr)cell, -1, SQLITE_STATIC);
    break;
  }
  return SQLITE_OK;
}

/* SQLite tells rows apart by this, when an OR reaches one in two ways. */
static int
cursor_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
  TlSqlRow *row = &search_of(cursor)->row;

  if (search_of(cursor)->scope->table->rows) {
    *rowid = row->number;
  } else {
    /* The number of an argument's row depends on how it was found. */
    tl_sql_arg(row);
    *rowid = (gint64)tl_hash_mix(row->set.id, row->number - row->set.begin);
  }
  return SQLITE_OK;
}

int
tl_sql_create_table(sqlite3 *connection, TlSqlScope *scope)
{
  static const sqlite3_module module = {
      .xCreate = table_connect,
      .xConnect = table_connect,
      .xBestIndex = table_plan,
      .xDisconnect = table_disconnect,
      .xDestroy = table_disconnect,
      .xOpen = cursor_open,
      .xClose = cursor_close,
      .xFilter = cursor_filter,
      .xNext = cursor_next,
      .xEof = cursor_is_done,
      .xColumn = cursor_column,
      .xRowid = cursor_rowid,
  };
  const char *name = scope->table->name;
  g_autofree char *sql = g_strdup_printf("CREATE VIRTUAL TABLE %s USING %s", name, name);
  int status = sqlite3_create_module(connection, name, &module, scope);

  return status == SQLITE_OK ? sqlite3_exec(connection, sql, NULL, NULL, NULL) : status;
}

/* Functions */

static void
extract_arg(sqlite3_context *context, int n_values, sqlite3_value **values)
{
  TlSqlRow *row = sqlite3_user_data(context);
  const char *key = (const char *)sqlite3_value_text(values[1]);

  tl_sql_narrow_args(row, sqlite3_value_int64(values[0]));
  for (row->number = 0; key && row->number < row->rows.end; row->number++) {
    const TlArg *arg = tl_sql_arg(row);

    if (strcmp(arg->key, key) != 0)
      continue;
    if (arg->type == TL_ARG_STRING)
      sqlite3_result_text(context, arg->string, -1, SQLITE_STATIC);
    else if (arg->type == TL_ARG_REAL)
      sqlite3_result_double(context, arg->real);
    else if (arg->type != TL_ARG_NULL)
      sqlite3_result_int64(context, arg->integer);
    return;
  }
}

static void
free_row(void *data)
{
  TlSqlRow *row = data;

  tl_buffer_clear(&row->args);
  g_free(row);
}

int
tl_sql_create_functions(sqlite3 *connection, const TlTrace *trace)
{
  TlSqlRow *row = g_memdup2(&(TlSqlRow){trace}, sizeof *row);

  return sqlite3_create_function_v2(connection, "extract_arg", 2,
                                    SQLITE_UTF8 | SQLITE_DETERMINISTIC, row, extract_arg, NULL,
                                    NULL, free_row);
}
