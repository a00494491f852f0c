/* The tables that users see. docs/sql.md says what their columns mean. */
#include "sql/args-table.h"

static const TlSqlType integer = {TL_CELL_INTEGER};
static const TlSqlType nonzero = {TL_CELL_INTEGER, true, 0};
static const TlSqlType natural = {TL_CELL_INTEGER, true, -1};
static const TlSqlType utid = {TL_CELL_INTEGER, true, 0, .bias = TL_IDLE_UTID};
static const TlSqlType system_id = {TL_CELL_INTEGER, true, TL_NO_ID};
static const TlSqlType moment = {TL_CELL_INTEGER, true, TL_NO_TIME};
static const TlSqlType priority = {TL_CELL_INTEGER, true, TL_NO_PRIORITY};
static const TlSqlType real = {TL_CELL_REAL};
static const TlSqlType number = {TL_CELL_NUMBER};
static const TlSqlType string = {TL_CELL_STRING_ID, true, 0};
static const TlSqlType text = {TL_CELL_TEXT_POINTER, true, 0};

/* Reading cells */

static bool
row_number(TlSqlRow *row, gsize field, gint64 *cell)
{
  *cell = row->number;
  return true;
}

static bool
packed_cell(TlSqlRow *row, gsize column, gint64 *cell)
{
  *cell = tl_table_get(row->rows.packed, column, row->number);
  return true;
}

static bool
lane_cell(TlSqlRow *row, gsize column, gint64 *cell)
{
  *cell = tl_item_get(tl_sql_item(row), column);
  return true;
}

static bool
duration(TlSqlRow *row, gsize field, gint64 *cell)
{
  TlItem item = tl_sql_item(row);

  *cell = tl_item_get(item, TL_COLUMN_OPEN) ? TL_OPEN : tl_item_get(item, TL_COLUMN_DUR);
  return true;
}

static bool
parent_slice(TlSqlRow *row, gsize field, gint64 *cell)
{
  TlItem parent = tl_item_parent(tl_sql_item(row));

  *cell = parent.lane ? tl_item_id(parent) : 0;
  return parent.lane != NULL;
}

typedef enum {
  LANE_TRACK,
  LANE_DEPTH,
  LANE_CPU,
  LANE_UTID,
} LaneField;

static bool
lane_field(TlSqlRow *row, gsize field, gint64 *cell)
{
  const TlLane *lane = tl_sql_item(row).lane;
  const TlOwner *owner = &row->trace->tracks[lane->track].owner;
  const gint64 fields[] = {
      [LANE_TRACK] = lane->track,
      [LANE_DEPTH] = lane->depth,
      [LANE_CPU] = owner->cpu,
      [LANE_UTID] = owner->utid,
  };

  *cell = fields[field];
  return true;
}

static const void *
member_at(const TlSqlRow *row, gsize offset)
{
  return (const guint8 *)row->rows.items + row->number * row->rows.item_size + offset;
}

static bool
member_int64(TlSqlRow *row, gsize offset, gint64 *cell)
{
  *cell = *(const gint64 *)member_at(row, offset);
  return true;
}

static bool
member_int32(TlSqlRow *row, gsize offset, gint64 *cell)
{
  *cell = *(const gint32 *)member_at(row, offset);
  return true;
}

static bool
member_uint32(TlSqlRow *row, gsize offset, gint64 *cell)
{
  *cell = *(const guint32 *)member_at(row, offset);
  return true;
}

static bool
member_text(TlSqlRow *row, gsize offset, gint64 *cell)
{
  *cell = (gintptr) * (const char *const *)member_at(row, offset);
  return true;
}

/* The reader and field of a column that is a member of a struct. */
// clang-format off
#define MEMBER(Type, member)                                                                       \
  _Generic(((Type *)NULL)->member,                                                                 \
           gint64: member_int64, guint64: member_int64,                                            \
           gint32: member_int32, guint32: member_uint32,                                           \
           const char *: member_text),                                                             \
  offsetof(Type, member)
// clang-format on

static bool
track_kind(TlSqlRow *row, gsize field, gint64 *cell)
{
  static const char *const names[TL_N_KINDS] = {
      [TL_KIND_SLICE] = "slice",
      [TL_KIND_SCHED] = "sched",
      [TL_KIND_STATE] = "thread_state",
      [TL_KIND_COUNTER] = "counter",
  };

  *cell = (gintptr)names[row->trace->tracks[row->number].kind];
  return true;
}

static bool
arg_set(TlSqlRow *row, gsize field, gint64 *cell)
{
  tl_sql_arg(row);
  *cell = (gint64)row->set.id;
  return true;
}

static bool
arg_key(TlSqlRow *row, gsize field, gint64 *cell)
{
  *cell = (gintptr)tl_sql_arg(row)->key;
  return true;
}

static bool
arg_value(TlSqlRow *row, gsize type, gint64 *cell)
{
  const TlArg *arg = tl_sql_arg(row);
  bool is_integer = arg->type == TL_ARG_HEX || arg->type == TL_ARG_BOOL;

  /* A real is read as its bits. */
  *cell = type == TL_ARG_STRING ? (gintptr)arg->string : arg->integer;
  return type == (is_integer ? TL_ARG_INT : arg->type);
}

/* Finding rows */

#define ARRAY_ROWS(array, first, limit)                                                            \
  ((TlSqlRows){(first), MAX(first, limit), .items = (array), .item_size = sizeof *(array)})

static TlSqlRows
process_rows(const TlTrace *trace)
{
  return ARRAY_ROWS(trace->processes, 1, trace->process_limit);
}

static TlSqlRows
thread_rows(const TlTrace *trace)
{
  return ARRAY_ROWS(trace->threads, TL_IDLE_UTID + !trace->has_idle_thread, trace->thread_limit);
}

static TlSqlRows
track_rows(const TlTrace *trace)
{
  return ARRAY_ROWS(trace->tracks, 1, trace->track_limit);
}

static TlSqlRows
stack_rows(const TlTrace *trace)
{
  return ARRAY_ROWS(trace->stacks, 1, trace->stack_limit);
}

static TlSqlRows
frame_rows(const TlTrace *trace)
{
  return ARRAY_ROWS(trace->frames, 1, trace->frame_limit);
}

static TlSqlRows
problem_rows(const TlTrace *trace)
{
  return (TlSqlRows){0, trace->n_problems, .items = trace->problems,
                     .item_size = sizeof(TlProblem)};
}

static TlSqlRows
bounds_rows(const TlTrace *trace)
{
  return (TlSqlRows){0, 1, .items = trace};
}

static TlSqlRows
rows_of_kind(const TlTrace *trace, TlKind kind)
{
  return (TlSqlRows){0, trace->kinds[kind].n_rows, .lanes = &trace->kinds[kind]};
}

static TlSqlRows
slice_rows(const TlTrace *trace)
{
  return rows_of_kind(trace, TL_KIND_SLICE);
}

static TlSqlRows
counter_rows(const TlTrace *trace)
{
  return rows_of_kind(trace, TL_KIND_COUNTER);
}

static TlSqlRows
sched_rows(const TlTrace *trace)
{
  return rows_of_kind(trace, TL_KIND_SCHED);
}

static TlSqlRows
state_rows(const TlTrace *trace)
{
  return rows_of_kind(trace, TL_KIND_STATE);
}

static TlSqlRows
event_rows(const TlTrace *trace)
{
  return (TlSqlRows){0, trace->events.n_rows, .packed = &trace->events,
                     .in_time_order = trace->n_sources == 1};
}

static TlSqlRows
sample_rows(const TlTrace *trace)
{
  return (TlSqlRows){0, trace->samples.n_rows, .packed = &trace->samples};
}

static TlSqlRows
flow_rows(const TlTrace *trace)
{
  return (TlSqlRows){0, trace->flows.n_rows, .packed = &trace->flows};
}

static bool
is_only_drawn(const TlSqlRow *row)
{
  TlKind kind = row->trace->tracks[row->number].kind;

  return kind == TL_KIND_SAMPLE || kind == TL_KIND_CALL || kind == TL_KIND_MARK;
}

static bool
lacks_thread_slices(const TlSqlRow *row)
{
  const TlTrack *track = &row->trace->tracks[row->number];

  return track->kind != TL_KIND_SLICE || !track->owner.utid;
}

static bool
lacks_counter(const TlSqlRow *row)
{
  return row->trace->tracks[row->number].kind != TL_KIND_COUNTER;
}

static void
keep_rows(TlSqlRow *row, guint32 begin, guint32 end)
{
  row->rows.begin = MAX(row->rows.begin, begin);
  row->rows.end = MIN(row->rows.end, end);
}

static void
narrow_to_track(TlSqlRow *row, gint64 id)
{
  const TlTrace *trace = row->trace;
  const TlTrack *track = id > 0 && id < trace->track_limit ? &trace->tracks[id] : NULL;

  if (!track || &trace->kinds[track->kind] != row->rows.lanes) {
    keep_rows(row, 0, 0);
    return;
  }

  const TlLane *deepest = &track->lanes[track->n_lanes - 1];
  keep_rows(row, track->lanes[0].first_id, deepest->first_id + deepest->n_rows);
}

static void
narrow_to_children(TlSqlRow *row, gint64 id)
{
  TlItem parent = tl_trace_item(row->trace, TL_KIND_SLICE, MIN((guint64)id, G_MAXUINT32));
  const TlTrack *track = parent.lane ? &row->trace->tracks[parent.lane->track] : NULL;

  if (!track || parent.lane->depth + 1 == track->n_lanes) {
    keep_rows(row, 0, 0);
    return;
  }

  const TlLane *below = &track->lanes[parent.lane->depth + 1];
  keep_rows(row, below->first_id + tl_lane_first_from(below, tl_item_start(parent)),
            below->first_id + tl_lane_first_from(below, tl_item_end(parent) + 1));
}

static void
narrow_flows(TlSqlRow *row, gint64 id)
{
  const TlTable *flows = row->rows.packed;
  gint64 from = MIN(id, G_MAXUINT32);

  keep_rows(row, tl_table_lower_bound(flows, TL_FLOW_FROM, 0, flows->n_rows, from),
            tl_table_lower_bound(flows, TL_FLOW_FROM, 0, flows->n_rows, from + 1));
}

/* The tables */

static const TlSqlColumn process_columns[] = {
    {"upid", &integer, row_number, 0, TL_SQL_ID},
    {"pid", &system_id, MEMBER(TlProcess, pid), TL_SQL_SELECTIVE},
    {"name", &string, MEMBER(TlProcess, name)},
    {NULL},
};

static const TlSqlColumn thread_columns[] = {
    {"utid", &utid, row_number, 0, TL_SQL_ID},
    {"tid", &system_id, MEMBER(TlThread, tid), TL_SQL_SELECTIVE},
    {"name", &string, MEMBER(TlThread, name)},
    {"upid", &nonzero, MEMBER(TlThread, upid)},
    {NULL},
};

static const TlSqlColumn track_columns[] = {
    {"id", &integer, row_number, 0, TL_SQL_ID},
    {"name", &string, MEMBER(TlTrack, name)},
    {"kind", &text, track_kind},
    {"utid", &utid, MEMBER(TlTrack, owner.utid), TL_SQL_SELECTIVE},
    {"upid", &nonzero, MEMBER(TlTrack, owner.upid)},
    {"cpu", &natural, MEMBER(TlTrack, owner.cpu)},
    {NULL},
};

static const TlSqlColumn thread_track_columns[] = {
    {"id", &integer, row_number, 0, TL_SQL_ID},
    {"utid", &utid, MEMBER(TlTrack, owner.utid), TL_SQL_SELECTIVE},
    {NULL},
};

static const TlSqlColumn slice_columns[] = {
    {"id", &integer, row_number, 0, TL_SQL_ID},
    {"ts", &integer, lane_cell, TL_COLUMN_TS, TL_SQL_TIME | TL_SQL_SELECTIVE},
    {"dur", &integer, duration},
    {"track_id", &integer, lane_field, LANE_TRACK, TL_SQL_OF_LANE, narrow_to_track},
    {"category", &string, lane_cell, TL_SLICE_CATEGORY},
    {"name", &string, lane_cell, TL_COLUMN_LABEL},
    {"depth", &integer, lane_field, LANE_DEPTH, TL_SQL_OF_LANE},
    {"parent_id", &integer, parent_slice, 0, TL_SQL_SELECTIVE, narrow_to_children},
    {"arg_set_id", &nonzero, lane_cell, TL_SLICE_ARGS, TL_SQL_SELECTIVE},
    {"thread_dur", &natural, lane_cell, TL_SLICE_THREAD_DUR},
    {"stack_id", &nonzero, lane_cell, TL_SLICE_STACK},
    {NULL},
};

static const TlSqlColumn args_columns[] = {
    {"arg_set_id", &integer, arg_set, 0, TL_SQL_SELECTIVE | TL_SQL_EQUALITY_ONLY,
     tl_sql_narrow_args},
    {"key", &text, arg_key},
    {"int_value", &integer, arg_value, TL_ARG_INT},
    {"real_value", &real, arg_value, TL_ARG_REAL},
    {"string_value", &text, arg_value, TL_ARG_STRING},
    {NULL},
};

static const TlSqlColumn flow_columns[] = {
    {"id", &integer, row_number, 0, TL_SQL_ID},
    {"slice_out", &integer, packed_cell, TL_FLOW_FROM, TL_SQL_SELECTIVE, narrow_flows},
    {"slice_in", &integer, packed_cell, TL_FLOW_TO, TL_SQL_SELECTIVE},
    {NULL},
};

static const TlSqlColumn counter_track_columns[] = {
    {"id", &integer, row_number, 0, TL_SQL_ID},
    {"name", &string, MEMBER(TlTrack, name)},
    {NULL},
};

static const TlSqlColumn counter_columns[] = {
    {"id", &integer, row_number, 0, TL_SQL_ID},
    {"ts", &integer, lane_cell, TL_COLUMN_TS, TL_SQL_TIME | TL_SQL_SELECTIVE},
    {"track_id", &integer, lane_field, LANE_TRACK, TL_SQL_OF_LANE, narrow_to_track},
    {"value", &real, lane_cell, TL_COLUMN_LABEL},
    {NULL},
};

static const TlSqlColumn sched_columns[] = {
    {"id", &integer, row_number, 0, TL_SQL_ID},
    {"ts", &integer, lane_cell, TL_COLUMN_TS, TL_SQL_TIME | TL_SQL_SELECTIVE},
    {"dur", &integer, duration},
    {"cpu", &integer, lane_field, LANE_CPU, TL_SQL_OF_LANE},
    {"utid", &utid, lane_cell, TL_COLUMN_LABEL},
    {"end_state", &string, lane_cell, TL_SCHED_END_STATE},
    {"priority", &priority, lane_cell, TL_SCHED_PRIORITY},
    {NULL},
};

static const TlSqlColumn thread_state_columns[] = {
    {"id", &integer, row_number, 0, TL_SQL_ID},
    {"ts", &integer, lane_cell, TL_COLUMN_TS, TL_SQL_TIME | TL_SQL_SELECTIVE},
    {"dur", &integer, duration},
    {"utid", &utid, lane_field, LANE_UTID, TL_SQL_OF_LANE},
    {"state", &string, lane_cell, TL_COLUMN_LABEL},
    {"cpu", &natural, lane_cell, TL_STATE_CPU},
    {"waker_utid", &utid, lane_cell, TL_STATE_WAKER},
    {NULL},
};

static const TlSqlColumn event_columns[] = {
    {"id", &integer, row_number, 0, TL_SQL_ID},
    {"ts", &integer, packed_cell, TL_EVENT_TS, TL_SQL_TIME | TL_SQL_SELECTIVE},
    {"cpu", &natural, packed_cell, TL_EVENT_CPU},
    {"utid", &utid, packed_cell, TL_EVENT_UTID},
    {"name", &string, packed_cell, TL_EVENT_NAME},
    {"arg_set_id", &nonzero, packed_cell, TL_EVENT_ARGS, TL_SQL_SELECTIVE},
    {NULL},
};

static const TlSqlColumn sample_columns[] = {
    {"id", &integer, row_number, 0, TL_SQL_ID},
    {"ts", &moment, packed_cell, TL_SAMPLE_TS, TL_SQL_TIME | TL_SQL_SELECTIVE},
    {"utid", &utid, packed_cell, TL_SAMPLE_UTID},
    {"cpu", &natural, packed_cell, TL_SAMPLE_CPU},
    {"weight", &number, packed_cell, TL_SAMPLE_WEIGHT},
    {"unit", &string, packed_cell, TL_SAMPLE_UNIT},
    {"stack_id", &nonzero, packed_cell, TL_SAMPLE_STACK},
    {"arg_set_id", &nonzero, packed_cell, TL_SAMPLE_ARGS, TL_SQL_SELECTIVE},
    {NULL},
};

static const TlSqlColumn stack_columns[] = {
    {"id", &integer, row_number, 0, TL_SQL_ID},
    {"parent_id", &nonzero, MEMBER(TlStack, parent), TL_SQL_SELECTIVE},
    {"frame_id", &nonzero, MEMBER(TlStack, frame)},
    {"depth", &integer, MEMBER(TlStack, depth)},
    {NULL},
};

static const TlSqlColumn frame_columns[] = {
    {"id", &integer, row_number, 0, TL_SQL_ID},
    {"name", &string, MEMBER(TlFrame, name)},
    {"module", &string, MEMBER(TlFrame, module)},
    {"file", &string, MEMBER(TlFrame, file)},
    {"line", &nonzero, MEMBER(TlFrame, line)},
    {"address", &nonzero, MEMBER(TlFrame, address)},
    {NULL},
};

static const TlSqlColumn problem_columns[] = {
    {"kind", &text, MEMBER(TlProblem, kind)},
    {"count", &integer, MEMBER(TlProblem, count)},
    {"message", &text, MEMBER(TlProblem, message)},
    {NULL},
};

static const TlSqlColumn trace_bounds_columns[] = {
    {"start_ts", &integer, MEMBER(TlTrace, start)},
    {"end_ts", &integer, MEMBER(TlTrace, end)},
    {NULL},
};

const TlSqlTable tl_sql_tables[] = {
    {"process", process_columns, process_rows},
    {"thread", thread_columns, thread_rows},
    {"track", track_columns, track_rows, is_only_drawn},
    {"thread_track", thread_track_columns, track_rows, lacks_thread_slices},
    {"slice", slice_columns, slice_rows},
    {"args", args_columns},
    {"flow", flow_columns, flow_rows},
    {"counter_track", counter_track_columns, track_rows, lacks_counter},
    {"counter", counter_columns, counter_rows},
    {"sched", sched_columns, sched_rows},
    {"thread_state", thread_state_columns, state_rows},
    {"event", event_columns, event_rows},
    {"sample", sample_columns, sample_rows},
    {"stack", stack_columns, stack_rows},
    {"frame", frame_columns, frame_rows},
    {"problem", problem_columns, problem_rows},
    {"trace_bounds", trace_bounds_columns, bounds_rows},
    {NULL},
};
