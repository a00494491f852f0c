#include "analysis/inspect/query-result.h"

#include "base/error.h"
#include "build/builder.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define NO_COLUMN (-1)

static int
find_column(const TlResult *result, const char *name)
{
  for (guint column = 0; column < result->n_columns; column++) {
    if (g_ascii_strcasecmp(result->columns[column], name) == 0)
      return (int)column;
  }
  return NO_COLUMN;
}

static TlValue
get_cell(const TlResult *result, gsize row, int column)
{
  return column == NO_COLUMN ? tl_value_text(NULL) : tl_result_row(result, row)[column];
}

/* Arithmetic in SQL easily makes a real of a time. */
static bool
to_integer(TlValue value, gint64 *integer)
{
  if (value.type == TL_VALUE_REAL && fabs(value.real) < (double)TL_MAX_TIME)
    value = tl_value_integer(llround(value.real));
  if (value.type == TL_VALUE_INTEGER)
    *integer = value.integer;
  return value.type == TL_VALUE_INTEGER;
}

static bool
get_integer(const TlResult *result, gsize row, const char *name, gint64 *integer)
{
  return to_integer(get_cell(result, row, find_column(result, name)), integer);
}

/* Showing */

static TlShownAs
choose_type(const TlResult *result, guint column)
{
  g_autofree char *lower = g_ascii_strdown(result->columns[column], -1);
  g_autofree char *name = g_strconcat("_", lower, NULL);
  gsize row = 0;

  while (row < result->n_rows && tl_result_row(result, row)[column].type == TL_VALUE_NULL)
    row++;
  if (row == result->n_rows || tl_result_row(result, row)[column].type == TL_VALUE_TEXT)
    return TL_AS_TEXT;
  if (g_str_has_suffix(name, "_ts"))
    return TL_AS_TIME;
  return g_str_has_suffix(name, "_dur") ? TL_AS_DURATION : TL_AS_NUMBER;
}

TlRowSource *
tl_query_rows_new(TlResult *result, const TlTrace *trace)
{
  g_autofree TlShownAs *types = g_new(TlShownAs, result->n_columns);

  for (guint column = 0; column < result->n_columns; column++)
    types[column] = choose_type(result, column);
  return tl_rows_of_result(result, types, trace->start);
}

/* Locating */

static bool
get_id(const TlResult *result, gsize row, const char *name, gint64 limit, guint32 *id)
{
  gint64 integer;
  bool valid = get_integer(result, row, name, &integer) && integer >= 0 && integer < limit;

  if (valid)
    *id = integer;
  return valid;
}

/* Every table has an id, so it takes another column to tell which table a row is from. */
static bool
agrees_with_item(const TlResult *result, gsize row, const TlTrace *trace, TlItem item)
{
  TlValue name = get_cell(result, row, find_column(result, "name"));
  bool same_name =
      item.lane->kind == TL_KIND_SLICE && name.type == TL_VALUE_TEXT &&
      g_strcmp0(name.text, tl_trace_string(trace, tl_item_get(item, TL_COLUMN_LABEL))) == 0;
  gint64 ts;
  gint64 dur;
  bool has_ts = get_integer(result, row, "ts", &ts);
  bool has_dur = get_integer(result, row, "dur", &dur);

  if (has_ts && ts != tl_item_start(item))
    return false;
  if (same_name)
    return true;
  if (has_dur)
    return dur == (tl_item_get(item, TL_COLUMN_OPEN) ? TL_OPEN : tl_item_get(item, TL_COLUMN_DUR));
  return has_ts && name.type == TL_VALUE_NULL;
}

static TlItem
find_item(const TlResult *result, gsize row, const TlTrace *trace)
{
  static const TlKind kinds[] = {TL_KIND_SLICE, TL_KIND_SCHED, TL_KIND_STATE, TL_KIND_COUNTER};
  guint32 id;

  if (get_id(result, row, "slice_id", G_MAXUINT32, &id))
    return tl_trace_item(trace, TL_KIND_SLICE, id);
  for (gsize i = 0; i < G_N_ELEMENTS(kinds) && get_id(result, row, "id", G_MAXUINT32, &id); i++) {
    TlItem item = tl_trace_item(trace, kinds[i], id);

    if (item.lane && agrees_with_item(result, row, trace, item))
      return item;
  }
  return (TlItem){0};
}

TlRowPlace
tl_result_locate(const TlResult *result, gsize row, const TlTrace *trace)
{
  TlRowPlace place = {find_item(result, row, trace), TL_NO_TIME, TL_OWNER_NONE};
  gint64 ts;
  guint32 id;

  if (get_integer(result, row, "ts", &ts) && ts >= -TL_MAX_TIME && ts <= TL_MAX_TIME)
    place.ts = ts;
  if (get_id(result, row, "track_id", trace->track_limit, &id) && id > 0)
    place.owner = trace->tracks[id].owner;
  if (get_id(result, row, "utid", (gint64)trace->thread_limit - TL_IDLE_UTID, &id))
    place.owner.utid = id + TL_IDLE_UTID;
  if (get_id(result, row, "cpu", G_MAXINT32, &id))
    place.owner.cpu = (gint32)id;
  return place;
}

/* Making a track */

typedef struct {
  const TlResult *result;
  TlBuilder *builder;
  TlTrackId track;
  gint64 trace_end;
  TlStringId track_name;
  /* Columns. */
  int ts;
  int dur;
  int value;
  int name;
} TrackMaker;

bool
tl_result_can_be_track(const TlResult *result)
{
  return result->n_rows > 0 && find_column(result, "ts") != NO_COLUMN &&
         (find_column(result, "dur") != NO_COLUMN || find_column(result, "value") != NO_COLUMN);
}

static int
find_name_column(const TlResult *result)
{
  int named = find_column(result, "name");

  for (guint column = 0; named == NO_COLUMN && column < result->n_columns; column++) {
    if (tl_result_row(result, 0)[column].type == TL_VALUE_TEXT)
      named = (int)column;
  }
  return named;
}

static TlArgsId
write_arguments(TrackMaker *maker, gsize row)
{
  TlArgsWriter *writer = tl_builder_args_writer(maker->builder);

  for (int column = 0; column < (int)maker->result->n_columns; column++) {
    const char *key = maker->result->columns[column];
    TlValue value = get_cell(maker->result, row, column);

    if (column == maker->ts || column == maker->dur || column == maker->name)
      continue;
    if (value.type == TL_VALUE_INTEGER)
      tl_args_add_integer(writer, key, strlen(key), TL_ARG_INT, value.integer);
    else if (value.type == TL_VALUE_REAL)
      tl_args_add_real(writer, key, strlen(key), value.real);
    else if (value.type == TL_VALUE_TEXT)
      tl_args_add_string(writer, key, strlen(key), value.text, strlen(value.text));
  }
  return tl_args_end(writer);
}

static void
add_slice(TrackMaker *maker, gsize row, gint64 ts)
{
  TlValue name = get_cell(maker->result, row, maker->name);
  TlSliceEvent slice = {.ts = ts, .name = maker->track_name, .args = write_arguments(maker, row)};

  to_integer(get_cell(maker->result, row, maker->dur), &slice.dur);
  /* What never ends would otherwise stop where the query's last row does. */
  if (slice.dur < 0)
    slice.dur = maker->trace_end - CLAMP(ts, -TL_MAX_TIME, maker->trace_end);
  if (name.type != TL_VALUE_NULL) {
    g_autoptr(GString) text = g_string_new(NULL);
    tl_value_append(text, name);
    slice.name = tl_builder_text(maker->builder, text->str);
  }
  tl_builder_add_slice(maker->builder, maker->track, &slice);
}

static void
add_row(TrackMaker *maker, gsize row)
{
  TlValue value = get_cell(maker->result, row, maker->value);
  gint64 ts;

  if (!to_integer(get_cell(maker->result, row, maker->ts), &ts))
    return;
  if (maker->dur != NO_COLUMN)
    add_slice(maker, row, ts);
  else if (value.type == TL_VALUE_INTEGER || value.type == TL_VALUE_REAL)
    tl_builder_add_counter(maker->builder, maker->track, ts,
                           value.type == TL_VALUE_REAL ? value.real : (double)value.integer);
}

TlTrace *
tl_result_to_track(const TlResult *result, const TlTrace *trace, const char *name,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr(TlBuilder) builder = tl_builder_new();
  TrackMaker maker = {
      .result = result,
      .builder = builder,
      .trace_end = trace->end,
      .ts = find_column(result, "ts"),
      .dur = find_column(result, "dur"),
      .value = find_column(result, "value"),
      .name = find_name_column(result),
  };

  tl_builder_begin_source(builder, name, 0);
  maker.track_name = tl_builder_text(builder, name);
  maker.track =
      tl_builder_new_track(builder, maker.dur == NO_COLUMN ? TL_KIND_COUNTER : TL_KIND_SLICE,
                           TL_OWNER_NONE, maker.track_name);
  for (gsize row = 0; row < result->n_rows && !g_cancellable_is_cancelled(cancellable); row++)
    add_row(&maker, row);

  g_autoptr(TlTrace) made = tl_builder_finish(builder, cancellable, error);
  if (made && made->track_limit <= 1) {
    g_set_error_literal(error, TL_ERROR, TL_ERROR_QUERY, _("No row has a time that can be drawn"));
    return NULL;
  }
  return g_steal_pointer(&made);
}
