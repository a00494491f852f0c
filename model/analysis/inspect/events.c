#include "analysis/inspect/events.h"

#include "analysis/inspect/arg-value.h"
#include "analysis/inspect/event-filter.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "store/describe.h"

#include <glib/gi18n-lib.h>

#define BATCH_SIZE 65536

enum {
  COLUMN_TIME,
  COLUMN_CPU,
  COLUMN_THREAD,
  COLUMN_NAME,
  COLUMN_FIELDS,
  N_COLUMNS,
};

typedef struct {
  TlTrace *trace;
  /* Either they are listed, or they are all from @first on. */
  bool listed;
  TlBuffer events;
  guint32 first;
} Chosen;

typedef struct {
  const TlScope *scope;
  const char *filter;
  GCancellable *cancellable;
  TlRowRange rows;
  TlBuffer *batches;
} Scan;

static bool
are_in_time_order(const TlTrace *trace)
{
  return trace->n_sources <= 1;
}

TlRowRange
tl_events_between(const TlTrace *trace, gint64 from, gint64 to)
{
  const TlTable *events = &trace->events;

  if (!are_in_time_order(trace))
    return (TlRowRange){0, events->n_rows};
  return (TlRowRange){tl_table_lower_bound(events, TL_EVENT_TS, 0, events->n_rows, from),
                      tl_table_lower_bound(events, TL_EVENT_TS, 0, events->n_rows, to)};
}

TlOwner
tl_event_owner(const TlTrace *trace, guint32 event)
{
  return (TlOwner){.utid = tl_table_get(&trace->events, TL_EVENT_UTID, event),
                   .cpu = (gint32)tl_table_get(&trace->events, TL_EVENT_CPU, event)};
}

TlItem
tl_event_mark(const TlTrace *trace, guint32 event)
{
  const TlLanes *marks = &trace->kinds[TL_KIND_MARK];
  gint64 ts = tl_table_get(&trace->events, TL_EVENT_TS, event);

  for (guint32 i = 0; i < marks->n_lanes; i++) {
    TlItem item = {&marks->lanes[i], tl_lane_first_from(&marks->lanes[i], ts)};

    for (; item.row < item.lane->n_rows && tl_item_start(item) == ts; item.row++) {
      if (tl_item_get(item, TL_MARK_EVENT) == event)
        return item;
    }
  }
  return (TlItem){0};
}

/* Choosing */

static bool
is_in_scope(const TlScope *scope, guint32 event)
{
  gint64 ts = tl_table_get(&scope->trace->events, TL_EVENT_TS, event);
  TlOwner owner = tl_event_owner(scope->trace, event);

  return ts >= scope->from && ts < tl_scope_limit(scope) &&
         tl_scope_has_work(scope, owner.utid, owner.cpu);
}

static void
scan_batch(gsize index, gpointer data)
{
  Scan *scan = data;
  if (g_cancellable_is_cancelled(scan->cancellable))
    return;

  g_autoptr(TlEventFilter) filter = tl_event_filter_new(scan->scope->trace, scan->filter);
  guint32 first = scan->rows.first + index * BATCH_SIZE;
  guint32 end = first + MIN(BATCH_SIZE, scan->rows.end - first);

  for (guint32 event = first; event < end; event++) {
    if (is_in_scope(scan->scope, event) && (!filter || tl_event_filter_test(filter, event)))
      *tl_buffer_push(&scan->batches[index], guint32) = event;
  }
}

static void
list_events(Scan *scan, TlBuffer *events)
{
  gsize n_batches = ((gsize)scan->rows.end - scan->rows.first + BATCH_SIZE - 1) / BATCH_SIZE;
  g_autofree TlBuffer *batches = g_new0(TlBuffer, n_batches);

  scan->batches = batches;
  tl_parallel_for(n_batches, scan_batch, scan);
  for (gsize i = 0; i < n_batches; i++) {
    if (batches[i].size > 0)
      tl_buffer_append(events, batches[i].data, batches[i].size);
    tl_buffer_clear(&batches[i]);
  }
}

static void
sort_by_time(const TlTrace *trace, guint32 *events, gsize count)
{
  g_auto(TlBuffer) buffer = {0};
  TlSortKey *keys = tl_buffer_extend(&buffer, count * sizeof *keys);

  for (gsize i = 0; i < count; i++)
    keys[i] = (TlSortKey){tl_table_get(&trace->events, TL_EVENT_TS, events[i]), 0, events[i]};
  tl_sort_keys(keys, count);
  for (gsize i = 0; i < count; i++)
    events[i] = keys[i].row;
}

static void
free_chosen(gpointer data)
{
  Chosen *chosen = data;

  tl_buffer_clear(&chosen->events);
  tl_trace_unref(chosen->trace);
  g_free(chosen);
}

/* Cells */

static guint32
event_of(const Chosen *chosen, guint32 row)
{
  return chosen->listed ? tl_buffer_items(&chosen->events, guint32)[row] : chosen->first + row;
}

guint32
tl_event_rows_event(const TlRowSource *rows, guint32 row)
{
  return event_of(rows->data, row);
}

static TlValue
get_fields(const TlTrace *trace, guint32 event, TlCellScratch *scratch)
{
  gsize count =
      tl_args_read(trace->args, tl_table_get(&trace->events, TL_EVENT_ARGS, event), &scratch->args);
  g_autoptr(GString) room = g_string_new(NULL);

  for (gsize i = 0; i < count; i++) {
    const TlArg *arg = &tl_buffer_items(&scratch->args, TlArg)[i];

    g_string_append(scratch->text, i ? "  " : "");
    g_string_append_c(g_string_append(scratch->text, arg->key), '=');
    tl_value_append(scratch->text, tl_arg_value(arg, room));
  }
  return tl_value_text(count ? scratch->text->str : NULL);
}

static TlValue
get_cell(gconstpointer data, guint32 row, guint column, TlCellScratch *scratch)
{
  const TlTrace *trace = ((const Chosen *)data)->trace;
  guint32 event = event_of(data, row);
  TlOwner owner = tl_event_owner(trace, event);

  switch (column) {
  case COLUMN_TIME:
    return tl_value_integer(tl_table_get(&trace->events, TL_EVENT_TS, event));
  case COLUMN_CPU:
    return owner.cpu == TL_NO_CPU ? tl_value_text(NULL) : tl_value_integer(owner.cpu);
  case COLUMN_THREAD: {
    g_autofree char *thread = owner.utid ? tl_describe_thread(trace, owner.utid) : NULL;
    return tl_value_text(thread ? g_string_assign(scratch->text, thread)->str : NULL);
  }
  case COLUMN_NAME:
    return tl_value_text(
        tl_trace_string(trace, tl_table_get(&trace->events, TL_EVENT_NAME, event)));
  default:
    return get_fields(trace, event, scratch);
  }
}

TlRowSource *
tl_event_rows_new(TlScope *scope, const char *filter, GCancellable *cancellable)
{
  TlTrace *trace = scope->trace;
  Scan scan = {scope, filter, cancellable,
               tl_events_between(trace, scope->from, tl_scope_limit(scope))};
  Chosen *chosen = g_new0(Chosen, 1);
  guint32 n_rows = scan.rows.end - scan.rows.first;
  const TlRowColumn columns[N_COLUMNS] = {
      [COLUMN_TIME] = {_("Time"), TL_AS_TIME, _("Since the start of the trace")},
      [COLUMN_CPU] = {_("CPU"), TL_AS_NUMBER},
      [COLUMN_THREAD] = {_("Thread")},
      [COLUMN_NAME] = {_("Name")},
      [COLUMN_FIELDS] = {_("Fields")},
  };

  chosen->trace = tl_trace_ref(trace);
  chosen->first = scan.rows.first;
  chosen->listed = *filter || scope->threads || !are_in_time_order(trace);
  if (chosen->listed) {
    list_events(&scan, &chosen->events);
    n_rows = tl_buffer_count(&chosen->events, guint32);
  }
  if (g_cancellable_is_cancelled(cancellable)) {
    free_chosen(chosen);
    return NULL;
  }
  if (!are_in_time_order(trace))
    sort_by_time(trace, tl_buffer_items(&chosen->events, guint32), n_rows);
  return tl_rows_new(
      &(TlRowSource){columns, N_COLUMNS, n_rows, get_cell, chosen, free_chosen, trace->start});
}
