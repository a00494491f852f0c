#include "formats/instruments/schema.h"

#define ROLE(name) (1U << TL_ROLE_##name)

typedef struct {
  const char *name;
  TlXctracePurpose purpose;
  /* Where the name is if no column is called @name_column; 0 for nowhere. */
  guint name_position;
  const char *name_column;
  const char *unit;
  const char *superseded_by;
} KnownTable;

static const KnownTable known_tables[] = {
    {"time-profile", TL_TABLE_SAMPLES, .unit = "ns"},
    {"cpu-profile", TL_TABLE_SAMPLES, .unit = "cycles"},
    {"counters-profile", TL_TABLE_SAMPLES, .unit = "ns"},
    {"time-sample", TL_TABLE_SAMPLES, .unit = "samples", .superseded_by = "time-profile"},
    {"thread-state", TL_TABLE_THREAD_STATES},
    {"os-signpost", TL_TABLE_SIGNPOSTS, .name_column = "name"},
    {"os-signpost-interval", TL_TABLE_SIGNPOSTS, .name_column = "name",
     .superseded_by = "os-signpost"},
    {"OSSignpostIntervals", TL_TABLE_SIGNPOSTS, .name_column = "name",
     .superseded_by = "os-signpost"},
    {"PointsOfInterestEvents", TL_TABLE_SIGNPOSTS, .name_column = "name",
     .superseded_by = "os-signpost"},
    {"potential-hangs", TL_TABLE_INTERVALS, .name_column = "hang-type"},
    {"fs-syscall", TL_TABLE_INTERVALS, .name_column = "syscall"},
    {"syscall", TL_TABLE_INTERVALS, .name_column = "syscall", .name_position = 2},
    {"virtual-memory", TL_TABLE_INTERVALS, .name_column = "operation"},
    {"runloop-intervals", TL_TABLE_INTERVALS, .name_column = "interval-type"},
    {"device-thermal-state-intervals", TL_TABLE_INTERVALS, .name_column = "thermal-state"},
};

/* For each role, the better name comes first. */
static const char *const role_mnemonics[TL_N_ROLES][3] = {
    [TL_ROLE_TIME] = {"start", "time", "timestamp"},
    [TL_ROLE_DURATION] = {"duration"},
    [TL_ROLE_THREAD] = {"thread", "start-thread"},
    [TL_ROLE_PROCESS] = {"process", "start-process"},
    [TL_ROLE_STACK] = {"stack", "backtrace", "cp-user-callstack"},
    [TL_ROLE_KERNEL_STACK] = {"cp-kernel-callstack"},
    [TL_ROLE_CORE] = {"core", "core-index"},
    [TL_ROLE_WEIGHT] = {"weight"},
    [TL_ROLE_STATE] = {"state", "thread-state"},
    [TL_ROLE_SAMPLE_TYPE] = {"sample-type"},
    [TL_ROLE_PRIORITY] = {"priority"},
    [TL_ROLE_WAKER] = {"made-runnable-by-thread"},
    [TL_ROLE_EVENT_TYPE] = {"event-type"},
    [TL_ROLE_SUBSYSTEM] = {"subsystem"},
    [TL_ROLE_CATEGORY] = {"category"},
    [TL_ROLE_SCOPE] = {"scope"},
    [TL_ROLE_IDENTIFIER] = {"identifier"},
    [TL_ROLE_MESSAGE] = {"message"},
};

/* The roles whose cells are not repeated as arguments. */
static guint
placed_roles(TlXctracePurpose purpose)
{
  guint roles = ROLE(TIME) | ROLE(DURATION) | ROLE(THREAD) | ROLE(PROCESS) | ROLE(NAME);

  if (purpose == TL_TABLE_SAMPLES)
    return roles | ROLE(CORE) | ROLE(WEIGHT) | ROLE(STATE) | ROLE(SAMPLE_TYPE);
  if (purpose == TL_TABLE_SIGNPOSTS)
    return roles | ROLE(EVENT_TYPE) | ROLE(SUBSYSTEM);
  return roles;
}

static int
find_column(const char *const *mnemonics, guint n_columns, const char *wanted)
{
  for (guint i = 0; wanted && i < n_columns; i++) {
    if (g_str_equal(mnemonics[i], wanted))
      return (int)i;
  }
  return -1;
}

static KnownTable
identify(const char *name, const char *const *mnemonics, guint n_columns)
{
  for (gsize i = 0; i < G_N_ELEMENTS(known_tables); i++) {
    if (g_str_equal(known_tables[i].name, name))
      return known_tables[i];
  }

  bool has_intervals = find_column(mnemonics, n_columns, "start") >= 0 &&
                       find_column(mnemonics, n_columns, "duration") >= 0;
  return (KnownTable){name, has_intervals ? TL_TABLE_INTERVALS : TL_TABLE_UNKNOWN};
}

static void
assign_roles(TlXctraceSchema *schema, const KnownTable *known, const char *const *mnemonics)
{
  for (guint role = 0; role < TL_N_ROLES; role++) {
    int column = -1;
    for (gsize i = 0; column < 0 && i < G_N_ELEMENTS(role_mnemonics[role]); i++)
      column = find_column(mnemonics, schema->n_columns, role_mnemonics[role][i]);
    schema->columns[role] = column;
  }

  int name = find_column(mnemonics, schema->n_columns, known->name_column);
  if (name < 0 && known->name_position > 0 && known->name_position < schema->n_columns)
    name = (int)known->name_position;
  schema->columns[TL_ROLE_NAME] = name;
}

TlXctraceSchema *
tl_xctrace_schema_new(TlBuilder *builder, const char *name, const char *const *mnemonics,
                      guint n_columns)
{
  TlXctraceSchema *schema = g_malloc0(sizeof *schema + n_columns * sizeof(const char *));
  KnownTable known = identify(name, mnemonics, n_columns);

  schema->name_id = tl_builder_text(builder, name);
  schema->name = tl_builder_get_string(builder, schema->name_id);
  schema->purpose = known.purpose;
  schema->superseded_by = known.superseded_by;
  schema->unit = tl_builder_text(builder, known.unit);
  schema->n_columns = n_columns;
  assign_roles(schema, &known, mnemonics);

  for (guint i = 0; i < n_columns; i++)
    schema->arg_keys[i] = tl_builder_get_string(builder, tl_builder_text(builder, mnemonics[i]));
  for (guint role = 0; role < TL_N_ROLES; role++) {
    if (schema->columns[role] >= 0 && placed_roles(known.purpose) & 1U << role)
      schema->arg_keys[schema->columns[role]] = NULL;
  }
  return schema;
}

TlOwner
tl_xctrace_row_owner(TlXctraceRow row)
{
  TlUtid utid = tl_xctrace_row_thread(row);
  TlUpid upid = tl_xctrace_cell_id(tl_xctrace_row_get(row, TL_ROLE_PROCESS), TL_CELL_PROCESS);

  return utid ? TL_OWNER_THREAD(utid) : TL_OWNER_PROCESS(upid);
}

TlStackId
tl_xctrace_row_stack(TlXctraceRow row, TlBuilder *builder)
{
  TlStackId stack = tl_xctrace_cell_stack(tl_xctrace_row_get(row, TL_ROLE_STACK), builder, 0);

  stack = tl_xctrace_cell_stack(tl_xctrace_row_get(row, TL_ROLE_KERNEL_STACK), builder, stack);
  /* Each instrument can call its backtrace what it likes. */
  for (guint i = 0; !stack && i < row.schema->n_columns; i++)
    stack = tl_xctrace_cell_id(&row.cells[i], TL_CELL_STACK);
  return stack;
}

TlArgsId
tl_xctrace_row_args(TlXctraceRow row, TlBuilder *builder)
{
  for (guint i = 0; i < row.schema->n_columns; i++) {
    if (row.schema->arg_keys[i])
      tl_xctrace_cell_add_arg(&row.cells[i], builder, row.schema->arg_keys[i]);
  }
  return tl_args_end(tl_builder_args_writer(builder));
}
