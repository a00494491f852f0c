#include "formats/instruments/tables.h"

#include "formats/instruments/signposts.h"
#include "formats/instruments/thread-states.h"

#include <glib/gi18n-lib.h>

typedef struct {
  TlXctraceSchema *schema;
  guint number;
  guint64 n_rows;
  guint64 n_damaged_rows;
  /* The cells of a table that a later one may supersede. */
  TlBuffer waiting;
} Table;

struct TlXctraceTables {
  TlBuilder *builder;
  GPtrArray *tables;
  /* The names of the tables that have rows. */
  GHashTable *filled;
  TlStringId events_unit;
  TlStringId samples_unit;
  TlXctraceSignposts signposts;
  TlXctraceThreadStates thread_states;
};

static void
table_free(gpointer data)
{
  Table *table = data;

  g_free(table->schema);
  tl_buffer_clear(&table->waiting);
  g_free(table);
}

TlXctraceTables *
tl_xctrace_tables_new(TlBuilder *builder)
{
  TlXctraceTables *tables = g_new0(TlXctraceTables, 1);

  tables->builder = builder;
  tables->tables = g_ptr_array_new_with_free_func(table_free);
  tables->filled = g_hash_table_new(g_str_hash, g_str_equal);
  tables->events_unit = tl_builder_text(builder, "events");
  tables->samples_unit = tl_builder_text(builder, "samples");
  tl_xctrace_signposts_init(&tables->signposts, builder);
  return tables;
}

void
tl_xctrace_tables_free(TlXctraceTables *tables)
{
  g_ptr_array_unref(tables->tables);
  g_hash_table_unref(tables->filled);
  tl_xctrace_signposts_clear(&tables->signposts);
  tl_xctrace_thread_states_clear(&tables->thread_states);
  g_free(tables);
}

void
tl_xctrace_tables_begin(TlXctraceTables *tables, const char *name, const char *const *mnemonics,
                        guint n_columns)
{
  Table *table = g_new0(Table, 1);

  table->schema = tl_xctrace_schema_new(tables->builder, name, mnemonics, n_columns);
  table->number = tables->tables->len;
  g_ptr_array_add(tables->tables, table);
}

static void
add_sample(TlXctraceTables *tables, TlXctraceRow row)
{
  TlBuilder *builder = tables->builder;
  const TlXctraceCell *weight = tl_xctrace_row_get(row, TL_ROLE_WEIGHT);
  const TlXctraceCell *state = tl_xctrace_row_get(row, TL_ROLE_STATE);

  /* A stackshot lists the threads that exist, and is no part of the profile. */
  if (tl_xctrace_cell_says(tl_xctrace_row_get(row, TL_ROLE_SAMPLE_TYPE), builder, "Stackshot"))
    return;
  if (!tl_xctrace_cell_says(state, builder, "Running"))
    tl_xctrace_cell_add_arg(state, builder, "thread-state");

  TlSample sample = {
      .ts = tl_xctrace_row_time(row),
      .utid = tl_xctrace_row_thread(row),
      .cpu = tl_xctrace_row_cpu(row),
      .weight = 1,
      .unit = tables->samples_unit,
      .stack = tl_xctrace_row_stack(row, builder),
      .args = tl_xctrace_row_args(row, builder),
  };
  if (tl_xctrace_cell_is_integer(weight) || weight->kind == TL_CELL_REAL) {
    sample.weight = weight->kind == TL_CELL_REAL ? weight->real : (double)weight->integer;
    sample.unit = weight->kind == TL_CELL_EVENT_COUNT ? tables->events_unit : row.schema->unit;
  }
  tl_builder_add_sample(builder, &sample);
}

static void
add_interval(TlBuilder *builder, TlXctraceRow row)
{
  TlStringId table_name = row.schema->name_id;
  TlStringId name = tl_xctrace_cell_name(tl_xctrace_row_get(row, TL_ROLE_NAME), builder);
  TlTrackId track = tl_builder_track(builder, TL_KIND_SLICE, tl_xctrace_row_owner(row), table_name);
  TlSliceEvent event = {
      .ts = tl_xctrace_row_time(row),
      .dur = tl_xctrace_row_duration(row),
      .name = name ? name : table_name,
      .category = table_name,
      .args = tl_xctrace_row_args(row, builder),
      .stack = tl_xctrace_row_stack(row, builder),
  };

  tl_builder_add_slice(builder, track, &event);
}

static void
load_row(TlXctraceTables *tables, const Table *table, const TlXctraceCell *cells)
{
  TlXctraceRow row = {table->schema, cells};

  switch (table->schema->purpose) {
  case TL_TABLE_SAMPLES:
    add_sample(tables, row);
    break;
  case TL_TABLE_THREAD_STATES:
    tl_xctrace_thread_states_add(&tables->thread_states, tables->builder, row);
    break;
  case TL_TABLE_SIGNPOSTS:
    tl_xctrace_signposts_add(&tables->signposts, table->number, row);
    break;
  case TL_TABLE_INTERVALS:
    add_interval(tables->builder, row);
    break;
  case TL_TABLE_UNKNOWN:
    break;
  }
}

static bool
is_superseded(const TlXctraceTables *tables, const Table *table)
{
  const char *better = table->schema->superseded_by;
  return better && g_hash_table_contains(tables->filled, better);
}

void
tl_xctrace_tables_add_row(TlXctraceTables *tables, const TlXctraceCell *cells, gsize n_cells)
{
  Table *table = g_ptr_array_index(tables->tables, tables->tables->len - 1);
  TlXctraceRow row = {table->schema, cells};

  if (table->n_rows++ == 0)
    g_hash_table_add(tables->filled, (gpointer)table->schema->name);
  if (table->schema->purpose == TL_TABLE_UNKNOWN || is_superseded(tables, table))
    return;

  if (n_cells != table->schema->n_columns ||
      !tl_xctrace_cell_is_integer(tl_xctrace_row_get(row, TL_ROLE_TIME)))
    table->n_damaged_rows++;
  else if (table->schema->superseded_by)
    tl_buffer_append(&table->waiting, cells, n_cells * sizeof *cells);
  else
    load_row(tables, table, cells);
}

static void
report_unknown(TlBuilder *builder, const Table *table)
{
  const char *name = table->schema->name;
  guint64 count = MAX(table->n_rows, 1);

  if (g_str_equal(name, "context-switch"))
    tl_builder_problem(builder, "skipped_table", count,
                       _("The table %s is not loaded; export the table thread-state instead."),
                       name);
  else
    tl_builder_problem(builder, "skipped_table", count, _("The table %s is not loaded."), name);
}

static void
finish_table(TlXctraceTables *tables, const Table *table)
{
  const TlXctraceSchema *schema = table->schema;
  const TlXctraceCell *waiting = tl_buffer_items(&table->waiting, TlXctraceCell);

  if (schema->purpose == TL_TABLE_UNKNOWN) {
    report_unknown(tables->builder, table);
    return;
  }
  if (is_superseded(tables, table)) {
    tl_builder_problem(tables->builder, "skipped_table", MAX(table->n_rows, 1),
                       _("The table %s is not loaded, since the table %s holds the same data."),
                       schema->name, schema->superseded_by);
    return;
  }

  for (gsize at = 0; at < tl_buffer_count(&table->waiting, TlXctraceCell); at += schema->n_columns)
    load_row(tables, table, waiting + at);
  if (table->n_damaged_rows > 0)
    tl_builder_problem(tables->builder, "damaged_rows", table->n_damaged_rows,
                       _("Rows of the table %s that have no time, or not one cell for each "
                         "column, are left out."),
                       schema->name);
}

void
tl_xctrace_tables_finish(TlXctraceTables *tables)
{
  for (guint i = 0; i < tables->tables->len; i++)
    finish_table(tables, g_ptr_array_index(tables->tables, i));
  tl_xctrace_thread_states_finish(&tables->thread_states, tables->builder);
}
