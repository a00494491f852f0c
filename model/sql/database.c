#include "sql/database.h"

#include "base/error.h"
#include "sql/args-table.h"
#include "sql/module.h"

#include <glib/gi18n-lib.h>

#define INSTRUCTIONS_BETWEEN_CHECKS 10000

struct TlDatabase {
  TlTrace *trace;
  sqlite3 *connection;
  TlSqlScope *scopes;
  guint n_scopes;
};

struct TlQuery {
  TlDatabase *database;
  GCancellable *cancellable;
  /* NULL if there is nothing left to run. */
  sqlite3_stmt *statement;
  GStrv columns;
  TlValue *row;
  /* The text of the row that is not SQLite's own. */
  GPtrArray *texts;
};

/* The database */

static int
authorize(void *data, int action, const char *first, const char *second, const char *schema,
          const char *view)
{
  switch (action) {
  case SQLITE_ATTACH: /* VACUUM attaches its output too. */
  case SQLITE_DETACH:
  case SQLITE_ALTER_TABLE:
  case SQLITE_CREATE_VTABLE:
  case SQLITE_DROP_VTABLE:
    return SQLITE_DENY;
  case SQLITE_PRAGMA:
    return sqlite3_stricmp(first, "table_info") == 0 ? SQLITE_OK : SQLITE_DENY;
  default:
    return SQLITE_OK;
  }
}

static void
restrict_connection(sqlite3 *connection)
{
  sqlite3_db_config(connection, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
  sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
  sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, NULL);
  sqlite3_set_authorizer(connection, authorize, NULL);
}

TlDatabase *
tl_database_new(TlTrace *trace, GError **error)
{
  g_autoptr(TlDatabase) database = g_new0(TlDatabase, 1);
  int status = sqlite3_open_v2(":memory:", &database->connection,
                               SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);

  database->trace = tl_trace_ref(trace);
  while (tl_sql_tables[database->n_scopes].name)
    database->n_scopes++;
  database->scopes = g_new0(TlSqlScope, database->n_scopes);

  for (guint i = 0; i < database->n_scopes && status == SQLITE_OK; i++) {
    database->scopes[i] = (TlSqlScope){trace, &tl_sql_tables[i]};
    status = tl_sql_create_table(database->connection, &database->scopes[i]);
  }
  if (status == SQLITE_OK)
    status = tl_sql_create_functions(database->connection, trace);
  if (status != SQLITE_OK) {
    g_set_error_literal(error, TL_ERROR, TL_ERROR_QUERY, sqlite3_errstr(status));
    return NULL;
  }

  restrict_connection(database->connection);
  return g_steal_pointer(&database);
}

void
tl_database_free(TlDatabase *database)
{
  sqlite3_close(database->connection);
  g_free(database->scopes);
  tl_trace_unref(database->trace);
  g_free(database);
}

TlResult *
tl_database_run(TlDatabase *database, const char *sql, gsize max_rows, GCancellable *cancellable,
                GError **error)
{
  g_autoptr(TlQuery) query = tl_query_new(database, sql, cancellable, error);
  if (!query)
    return NULL;

  g_autoptr(TlResult) result = tl_result_new(tl_query_columns(query));
  const TlValue *row;
  while (tl_query_next(query, &row, error)) {
    result->truncated = row && result->n_rows == max_rows;
    if (!row || result->truncated)
      return g_steal_pointer(&result);
    tl_result_add(result, row);
  }
  return NULL;
}

static guint64
count_rows(const TlTrace *trace, const TlSqlTable *table)
{
  if (!table->rows)
    return tl_sql_count_args(trace);

  TlSqlRow row = {trace, table->rows(trace)};
  guint64 count = row.rows.end - row.rows.begin;
  for (row.number = row.rows.begin; table->skips && row.number < row.rows.end; row.number++)
    count -= table->skips(&row);
  return count;
}

TlResult *
tl_sql_count_rows(const TlTrace *trace)
{
  TlResult *result = tl_result_new((const char *[]){"table", "rows", NULL});

  for (const TlSqlTable *table = tl_sql_tables; table->name; table++)
    tl_result_add(result, (TlValue[]){tl_value_text(table->name),
                                      tl_value_integer((gint64)count_rows(trace, table))});
  return result;
}

/* Queries */

static int
is_cancelled(void *cancellable)
{
  return g_cancellable_is_cancelled(cancellable);
}

static void
use_cancellable(TlDatabase *database, GCancellable *cancellable)
{
  sqlite3_progress_handler(database->connection, INSTRUCTIONS_BETWEEN_CHECKS, is_cancelled,
                           cancellable);
  for (guint i = 0; i < database->n_scopes; i++)
    database->scopes[i].cancellable = cancellable;
}

static int
append_definition(void *text, int n_columns, char **values, char **names)
{
  g_string_append_printf(text, "\n%s", values[0]);
  return SQLITE_OK;
}

/* Unless SQLite 3.40 sorts the rows itself, "(SELECT DISTINCT ... OFFSET n)" with too few of them
 * gives the last one skipped, and not NULL. It does so on its own tables too. A virtual table is
 * told of neither clause, and cannot tell their plan from that of max(), so only the text shows
 * them: that of the query, or of a view or trigger that it may use. */
static void
avoid_distinct_offset_fault(TlDatabase *database, const char *sql)
{
  g_autoptr(GString) text = g_string_new(sql);

  sqlite3_exec(database->connection,
               "SELECT sql FROM sqlite_master WHERE type IN ('view', 'trigger') UNION ALL "
               "SELECT sql FROM sqlite_temp_master WHERE type IN ('view', 'trigger')",
               append_definition, text, NULL);

  bool exposed =
      g_regex_match_simple("\\bdistinct\\b", text->str, G_REGEX_CASELESS, 0) &&
      g_regex_match_simple("\\boffset\\b|\\blimit\\b[^)]*[(,]", text->str, G_REGEX_CASELESS, 0);

  for (guint i = 0; i < database->n_scopes; i++)
    database->scopes[i].leaves_sorting = exposed;
}

static bool
fail(TlQuery *query, GError **error)
{
  sqlite3 *connection = query->database->connection;
  g_autofree char *message = g_utf8_make_valid(sqlite3_errmsg(connection), -1);

  if (!g_cancellable_set_error_if_cancelled(query->cancellable, error))
    g_set_error_literal(error, TL_ERROR, TL_ERROR_QUERY,
                        sqlite3_errcode(connection) == SQLITE_AUTH
                            ? _("a query cannot change the trace or its settings, or use a file")
                            : message);
  return false;
}

/* Adds where SQLite found the fault in the statement that starts at @statement. */
static void
prefix_place(TlQuery *query, const char *sql, const char *statement, GError **error)
{
  int offset = sqlite3_error_offset(query->database->connection);
  guint line = 1;
  guint column = 1;

  if (offset < 0 || (gsize)offset > strlen(statement))
    return;
  for (const char *at = sql; at < statement + offset; at = g_utf8_next_char(at)) {
    line += *at == '\n';
    column = *at == '\n' ? 1 : column + 1;
  }
  g_prefix_error(error, _("line %u, column %u: "), line, column);
}

/* Whether there is more than blanks, comments and semicolons. */
static bool
has_statement(sqlite3 *connection, const char *sql)
{
  sqlite3_stmt *statement;
  bool found = sqlite3_prepare_v2(connection, sql, -1, &statement, NULL) != SQLITE_OK || statement;

  sqlite3_finalize(statement);
  return found;
}

static bool
step(TlQuery *query, GError **error)
{
  int status = query->statement ? sqlite3_step(query->statement) : SQLITE_DONE;

  if (status == SQLITE_DONE)
    g_clear_pointer(&query->statement, sqlite3_finalize);
  return status == SQLITE_ROW || status == SQLITE_DONE || fail(query, error);
}

/* Runs every statement but the last, which it prepares. */
static bool
run_to_last(TlQuery *query, const char *sql, GError **error)
{
  sqlite3 *connection = query->database->connection;

  for (const char *next = sql, *rest;; next = rest) {
    if (sqlite3_prepare_v2(connection, next, -1, &query->statement, &rest) != SQLITE_OK) {
      fail(query, error);
      prefix_place(query, sql, next, error);
      return false;
    }
    if (!has_statement(connection, rest))
      return true;
    while (query->statement)
      if (!step(query, error))
        return false;
  }
}

TlQuery *
tl_query_new(TlDatabase *database, const char *sql, GCancellable *cancellable, GError **error)
{
  g_autoptr(TlQuery) query = g_new0(TlQuery, 1);
  g_autofree char *valid_sql = g_utf8_make_valid(sql, -1);

  query->database = database;
  query->texts = g_ptr_array_new_with_free_func(g_free);
  g_set_object(&query->cancellable, cancellable);
  use_cancellable(database, cancellable);
  avoid_distinct_offset_fault(database, valid_sql);
  if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
      !run_to_last(query, valid_sql, error))
    return NULL;

  int n_columns = sqlite3_column_count(query->statement);
  query->row = g_new0(TlValue, n_columns);
  query->columns = g_new0(char *, n_columns + 1);
  for (int i = 0; i < n_columns; i++)
    query->columns[i] = g_utf8_make_valid(sqlite3_column_name(query->statement, i), -1);
  return g_steal_pointer(&query);
}

void
tl_query_free(TlQuery *query)
{
  sqlite3_finalize(query->statement);
  use_cancellable(query->database, NULL);
  for (guint i = 0; i < query->database->n_scopes; i++)
    tl_sql_scope_reset(&query->database->scopes[i]);

  g_clear_object(&query->cancellable);
  g_strfreev(query->columns);
  g_free(query->row);
  g_ptr_array_unref(query->texts);
  g_free(query);
}

const char *const *
tl_query_columns(const TlQuery *query)
{
  return (const char *const *)query->columns;
}

static TlValue
keep_text(TlQuery *query, char *text)
{
  g_ptr_array_add(query->texts, text);
  return tl_value_text(text);
}

static TlValue
read_text(TlQuery *query, int column)
{
  const char *text = (const char *)sqlite3_column_text(query->statement, column);
  int size = sqlite3_column_bytes(query->statement, column);

  if (g_utf8_validate_len(text, size, NULL))
    return tl_value_text(text);
  return keep_text(query, g_utf8_make_valid(text, size));
}

static TlValue
read_blob(TlQuery *query, int column)
{
  const guint8 *bytes = sqlite3_column_blob(query->statement, column);
  int size = sqlite3_column_bytes(query->statement, column);
  GString *digits = g_string_new(NULL);

  for (int i = 0; i < size; i++)
    g_string_append_printf(digits, "%02X", bytes[i]);
  return keep_text(query, g_string_free(digits, FALSE));
}

static TlValue
read_value(TlQuery *query, int column)
{
  switch (sqlite3_column_type(query->statement, column)) {
  case SQLITE_INTEGER:
    return tl_value_integer(sqlite3_column_int64(query->statement, column));
  case SQLITE_FLOAT:
    return tl_value_real(sqlite3_column_double(query->statement, column));
  case SQLITE_TEXT:
    return read_text(query, column);
  case SQLITE_BLOB:
    return read_blob(query, column);
  default:
    return (TlValue){TL_VALUE_NULL};
  }
}

bool
tl_query_next(TlQuery *query, const TlValue **row, GError **error)
{
  *row = NULL;
  g_ptr_array_set_size(query->texts, 0);
  if (!step(query, error))
    return false;
  if (!query->statement)
    return true;

  for (int i = 0; query->columns[i]; i++)
    query->row[i] = read_value(query, i);
  *row = query->row;
  return true;
}
