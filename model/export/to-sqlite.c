/* Copies the tables that SQL sees into a database file. Rows keep their ids. */
#include "analysis/call-sources.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "export/export-private.h"
#include "sql/args-table.h"
#include "sql/value.h"

#include <sqlite3.h>

#define INSTRUCTIONS_BETWEEN_CHECKS 100000
/* Indexing takes about as long as copying. */
#define STEPS_A_ROW 2
/* Starting a statement costs more than one row does. */
#define ROWS_AN_INSERT 48

/* Beside the ids, what queries usually search and join by. */
static const char *const indexes[][2] = {
    {"slice", "track_id, ts"},    {"slice", "name"},      {"slice", "parent_id"},
    {"args", "arg_set_id"},       {"flow", "slice_out"},  {"flow", "slice_in"},
    {"counter", "track_id, ts"},  {"sched", "cpu, ts"},   {"sched", "utid"},
    {"thread_state", "utid, ts"}, {"event", "ts"},        {"event", "name"},
    {"sample", "utid, ts"},       {"stack", "parent_id"},
};

/* The columns that a range changes. */
typedef enum {
  ROLE_NONE,
  ROLE_START,
  ROLE_DURATION,
  ROLE_THREAD_TIME,
  ROLE_ARGS,
  ROLE_FIRST_MOMENT,
  ROLE_LAST_MOMENT,
} Role;

typedef struct {
  TlExport *export;
  sqlite3 *connection;
  /* TlSortKey items, whose `major` is a set that a copied row refers to. */
  TlBuffer arg_sets;

  /* The table that is being copied. */
  const TlSqlTable *table;
  sqlite3_stmt *insert;
  Role roles[TL_SQL_MAX_COLUMNS];
  TlSqlRow row;
  guint n_columns;
  /* Of the rows that wait to be inserted. */
  TlValue cells[ROWS_AN_INSERT * TL_SQL_MAX_COLUMNS];
  guint n_cells;
} Copying;

static bool
check(Copying *self, int status)
{
  TlExport *export = self->export;

  if (status != SQLITE_OK && status != SQLITE_DONE && !export->error &&
      !g_cancellable_set_error_if_cancelled(export->cancellable, &export->error))
    g_set_error_literal(&export->error, G_IO_ERROR,
                        status == SQLITE_FULL ? G_IO_ERROR_NO_SPACE : G_IO_ERROR_FAILED,
                        sqlite3_errstr(status));
  return !export->error;
}

static bool
execute(Copying *self, const char *sql)
{
  return !self->export->error && check(self, sqlite3_exec(self->connection, sql, NULL, NULL, NULL));
}

/* Tables */

static Role
find_role(const Copying *self, const char *column)
{
  static const char *const names[] = {"",           "ts",       "dur",   "thread_dur",
                                      "arg_set_id", "start_ts", "end_ts"};
  Role role = G_N_ELEMENTS(names) - 1;

  while (role != ROLE_NONE && !g_str_equal(names[role], column))
    role--;
  if (role == ROLE_ARGS)
    return self->table->rows ? role : ROLE_NONE;
  if (!self->export->scope->ranged || (role == ROLE_START && !self->row.rows.lanes))
    return ROLE_NONE;
  return role;
}

static bool
create_table(Copying *self)
{
  const TlSqlColumn *columns = self->table->columns;
  g_autoptr(GString) create = g_string_new(NULL);

  g_string_printf(create, "CREATE TABLE %s (", self->table->name);
  for (guint i = 0; columns[i].name; i++) {
    const char *next = columns[i + 1].name ? ", " : ")";

    g_string_append_printf(create, "%s %s%s%s", columns[i].name, tl_sql_affinity(&columns[i]),
                           columns[i].traits & TL_SQL_ID ? " PRIMARY KEY" : "", next);
    self->n_columns = i + 1;
    self->roles[i] = find_role(self, columns[i].name);
  }
  return execute(self, create->str);
}

static bool
prepare_insert(Copying *self)
{
  g_autoptr(GString) sql = g_string_new(NULL);

  g_string_printf(sql, "INSERT INTO %s VALUES (?", self->table->name);
  for (guint i = 1; i < self->n_cells; i++)
    g_string_append(sql, i % self->n_columns ? ", ?" : "), (?");
  g_string_append_c(sql, ')');
  sqlite3_finalize(self->insert);
  return check(self, sqlite3_prepare_v2(self->connection, sql->str, -1, &self->insert, NULL));
}

static void
bind_value(sqlite3_stmt *statement, int index, TlValue value)
{
  if (value.type == TL_VALUE_INTEGER)
    sqlite3_bind_int64(statement, index, value.integer);
  else if (value.type == TL_VALUE_REAL)
    sqlite3_bind_double(statement, index, value.real);
  else if (value.type == TL_VALUE_TEXT)
    sqlite3_bind_text(statement, index, value.text, -1, SQLITE_STATIC);
  else
    sqlite3_bind_null(statement, index);
}

static void
insert_cells(Copying *self)
{
  int count = (int)self->n_cells;

  if (count && (sqlite3_bind_parameter_count(self->insert) == count || prepare_insert(self))) {
    for (int i = 0; i < count; i++)
      bind_value(self->insert, i + 1, self->cells[i]);
    check(self, sqlite3_step(self->insert));
    sqlite3_reset(self->insert);
  }
  self->n_cells = 0;
}

/* Returns false for NULL. */
static bool
apply_role(Copying *self, Role role, gint64 *cell)
{
  const TlScope *scope = self->export->scope;

  if (role == ROLE_ARGS) {
    *tl_buffer_push(&self->arg_sets, TlSortKey) = (TlSortKey){*cell};
  } else if (role == ROLE_FIRST_MOMENT || role == ROLE_LAST_MOMENT) {
    *cell = CLAMP(*cell, scope->from, scope->to);
  } else {
    TlItem item = tl_sql_item(&self->row);
    TlExportSpan span = tl_export_span(self->export, item);

    if (role == ROLE_THREAD_TIME)
      return tl_export_thread_time(item, span) >= 0;
    *cell = role == ROLE_START ? span.start : span.open ? TL_OPEN : span.end - span.start;
  }
  return true;
}

static TlValue
read_cell(Copying *self, guint index)
{
  const TlSqlColumn *column = &self->table->columns[index];
  TlCellType type = column->type->cell;
  Role role = self->roles[index];
  gint64 cell;

  if (!tl_sql_read(&self->row, column, &cell) || (role && !apply_role(self, role, &cell)))
    return (TlValue){TL_VALUE_NULL};
  if (type == TL_CELL_STRING_ID)
    return tl_value_text(tl_trace_string(self->row.trace, cell));
  if (type == TL_CELL_TEXT_POINTER)
    return tl_value_text((const char *)(gintptr)cell);
  return type == TL_CELL_INTEGER ? tl_value_integer(cell) : tl_value_real(tl_cell_to_real(cell));
}

/* For the tables that are not lanes. */
static bool
is_in_range(const Copying *self)
{
  const TlTrace *trace = self->row.trace;
  const TlTable *packed = self->row.rows.packed;
  guint32 number = self->row.number;
  TlItem from;
  TlItem to;

  if (packed == &trace->events)
    return tl_export_has_time(self->export, tl_table_get(packed, TL_EVENT_TS, number));
  if (packed == &trace->samples)
    return tl_scope_has_sample(self->export->scope, number);
  return packed != &trace->flows || tl_export_flow(self->export, number, &from, &to);
}

static void
copy_rows(Copying *self, guint32 begin, guint32 end)
{
  TlSqlRow *row = &self->row;

  for (row->number = begin; row->number < end && tl_export_step(self->export); row->number++) {
    if ((self->table->skips && self->table->skips(row)) || !is_in_range(self))
      continue;
    for (guint i = 0; i < self->n_columns; i++)
      self->cells[self->n_cells++] = read_cell(self, i);
    if (self->n_cells == ROWS_AN_INSERT * self->n_columns)
      insert_cells(self);
  }
}

static void
copy_lanes(Copying *self, const TlLanes *lanes)
{
  for (const TlLane *lane = lanes->lanes; lane < lanes->lanes + lanes->n_lanes; lane++) {
    TlRowRange rows = tl_export_rows(self->export, lane);

    copy_rows(self, lane->first_id + rows.first, lane->first_id + rows.end);
  }
}

static void
copy_args(Copying *self)
{
  TlSortKey *sets = tl_buffer_items(&self->arg_sets, TlSortKey);
  gsize n_sets = tl_buffer_count(&self->arg_sets, TlSortKey);

  tl_sort_keys(sets, n_sets);
  for (gsize i = 0; i < n_sets && !self->export->error; i++) {
    if (i > 0 && sets[i].major == sets[i - 1].major)
      continue;
    tl_sql_narrow_args(&self->row, sets[i].major);
    copy_rows(self, self->row.rows.begin, self->row.rows.end);
  }
}

static void
copy_table(Copying *self, const TlSqlTable *table)
{
  const TlTrace *trace = self->export->trace;

  self->table = table;
  self->row = (TlSqlRow){trace, table->rows ? table->rows(trace) : (TlSqlRows){0}};
  if (!create_table(self))
    return;
  if (!table->rows)
    copy_args(self);
  else if (self->row.rows.lanes)
    copy_lanes(self, self->row.rows.lanes);
  else
    copy_rows(self, self->row.rows.begin, self->row.rows.end);
  insert_cells(self);
  g_clear_pointer(&self->insert, sqlite3_finalize);
  tl_buffer_clear(&self->row.args);
}

/* The database */

static void
create_indexes(Copying *self)
{
  TlExport *export = self->export;
  guint64 n_copied = export->n_steps;

  for (gsize i = 0; i < G_N_ELEMENTS(indexes); i++) {
    const char *columns = indexes[i][1];
    g_autofree char *sql =
        g_strdup_printf("CREATE INDEX %s_by_%.*s ON %s (%s)", indexes[i][0],
                        (int)strcspn(columns, ","), columns, indexes[i][0], columns);

    execute(self, sql);
    export->n_steps += n_copied / G_N_ELEMENTS(indexes);
    tl_export_pause(export);
  }
}

static void
expect_steps(TlExport *export)
{
  const TlTrace *trace = export->trace;
  guint64 n_rows = tl_export_count_all(export) + trace->events.n_rows + trace->stack_limit;

  if (!export->scope->ranged)
    n_rows += tl_sql_count_args(trace);
  export->n_expected_steps = n_rows * STEPS_A_ROW;
}

static int
is_cancelled(void *cancellable)
{
  return g_cancellable_is_cancelled(cancellable);
}

static void
write_database(TlExport *export, const char *path)
{
  /* A relative path could read as a URI. */
  g_autofree char *plain_path = g_strconcat(g_path_is_absolute(path) ? "" : "./", path, NULL);
  Copying self = {export};

  /* Nobody else knows the file, and a failure discards it, so it needs no locks and no journal. */
  if (check(&self, sqlite3_open_v2(plain_path, &self.connection,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, "unix-none"))) {
    sqlite3_progress_handler(self.connection, INSTRUCTIONS_BETWEEN_CHECKS, is_cancelled,
                             export->cancellable);
    sqlite3_limit(self.connection, SQLITE_LIMIT_WORKER_THREADS, (int)tl_parallel_threads() - 1);
  }
  execute(&self, "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; "
                 "PRAGMA cache_size = -32768; BEGIN");

  /* The arguments come last, when it is known which of them the range has. */
  for (int of_args = 0; of_args <= 1; of_args++)
    for (const TlSqlTable *table = tl_sql_tables; table->name; table++)
      if (of_args == !table->rows)
        copy_table(&self, table);
  tl_buffer_clear(&self.arg_sets);
  create_indexes(&self);
  execute(&self, "COMMIT");
  sqlite3_close(self.connection);
}

/* SQLite cannot write to a pipe. */
static void
write_through_file(TlExport *export)
{
  g_autoptr(GFileIOStream) both = NULL;
  g_autoptr(GFile) file = g_file_new_tmp("tracelane-XXXXXX", &both, &export->error);
  if (!file)
    return;

  write_database(export, g_file_peek_path(file));
  g_file_delete(file, NULL, NULL);
  if (!export->error)
    g_output_stream_splice(tl_output_get_stream(export->output),
                           g_io_stream_get_input_stream(G_IO_STREAM(both)),
                           G_OUTPUT_STREAM_SPLICE_NONE, export->cancellable, &export->error);
}

void
tl_export_sqlite(TlExport *export)
{
  const char *draft = tl_output_get_draft(export->output);

  expect_steps(export);
  if (draft)
    write_database(export, draft);
  else
    write_through_file(export);
}
