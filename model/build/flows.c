/* Binds flow events to slices, and links the slices. */
#include "build/slices.h"

#include <glib/gi18n-lib.h>

/* How many slices that start or end together are compared by name before the first one is taken. */
#define MAX_NAMESAKE_SEARCH 256

typedef struct {
  TlFlowEvent event;
  /* How many slice events its track had. The last of them is usually the one that carried it. */
  guint32 n_staged;
  /* Its draft is NULL if there is no such slice. */
  TlPlace place;
} FlowPoint;

void
tl_builder_add_flow(TlBuilder *builder, TlTrackId track, const TlFlowEvent *event)
{
  FlowPoint point = {*event, tl_builder_staged_track(builder, track)->staged.n_rows};

  if (!tl_builder_accept_time(builder, &point.event.ts, 0))
    return;
  *tl_buffer_push(&tl_builder_staged_track(builder, track)->flows, TlSortKey) = (TlSortKey){
      .major = point.event.ts,
      .row = tl_buffer_count(&builder->flow_points, FlowPoint),
  };
  *tl_buffer_push(&builder->flow_points, FlowPoint) = point;
}

/* Moves through the extents of a track as the time advances. */
typedef struct {
  const TlTable *staged;
  const TlExtent *extents;
  gsize n_extents;
  /* How many extents start before the time, and how many no later than it. */
  gsize n_before;
  gsize n_started;
  /* Indexes of started extents, in order. The last contains the time; others may have ended. */
  TlBuffer open;
} Sweep;

static void
advance(Sweep *sweep, gint64 ts)
{
  while (sweep->n_before < sweep->n_extents &&
         tl_extent_start(&sweep->extents[sweep->n_before]) < ts)
    sweep->n_before++;
  while (sweep->n_started < sweep->n_extents &&
         tl_extent_start(&sweep->extents[sweep->n_started]) <= ts)
    *tl_buffer_push(&sweep->open, guint32) = sweep->n_started++;

  const guint32 *open = tl_buffer_items(&sweep->open, guint32);
  gsize n_open = tl_buffer_count(&sweep->open, guint32);
  while (n_open > 0 && tl_extent_end(&sweep->extents[open[n_open - 1]]) < ts)
    n_open--;
  sweep->open.size = n_open * sizeof *open;
}

/* The functions below return the index of an extent, or -1. */

static gssize
find_enclosing(const Sweep *sweep)
{
  gsize n_open = tl_buffer_count(&sweep->open, guint32);

  return n_open ? tl_buffer_items(&sweep->open, guint32)[n_open - 1] : (gssize)sweep->n_started - 1;
}

static gssize
find_at_edge(const Sweep *sweep, const FlowPoint *point)
{
  const TlFlowEvent *event = &point->event;
  const guint32 *open = tl_buffer_items(&sweep->open, guint32);
  gsize n_open = tl_buffer_count(&sweep->open, guint32);
  gssize innermost = -1;
  gssize namesake = -1;

  for (gsize i = 1; i <= MIN(n_open, MAX_NAMESAKE_SEARCH); i++) {
    const TlExtent *extent = &sweep->extents[open[n_open - i]];

    if ((event->binding == TL_BIND_STARTING ? tl_extent_start(extent) : tl_extent_end(extent)) !=
        event->ts)
      continue;
    if (extent->row + 1 == point->n_staged || (extent->extra && extent->extra == point->n_staged))
      return open[n_open - i];
    if (namesake < 0 &&
        tl_table_get(sweep->staged, TL_STAGED_NAME, extent->row) == event->slice_name)
      namesake = open[n_open - i];
    if (innermost < 0)
      innermost = open[n_open - i];
  }
  if (namesake >= 0)
    return namesake;
  return innermost >= 0 ? innermost : find_enclosing(sweep);
}

static gssize
find_extent(const Sweep *sweep, const FlowPoint *point)
{
  const TlFlowEvent *event = &point->event;

  if (event->binding == TL_BIND_ENCLOSING)
    return find_enclosing(sweep);
  if (event->binding == TL_BIND_NEXT)
    return sweep->n_before < sweep->n_extents ? (gssize)sweep->n_before : -1;
  return find_at_edge(sweep, point);
}

void
tl_bind_flows(TlBuilder *builder, TlStagedTrack *track, const TlExtent *extents,
              const TlPlace *places, gsize n_extents)
{
  TlSortKey *keys = tl_buffer_items(&track->flows, TlSortKey);
  gsize n_keys = tl_buffer_count(&track->flows, TlSortKey);
  Sweep sweep = {&track->staged, extents, n_extents};

  tl_sort_keys(keys, n_keys);
  for (gsize i = 0; i < n_keys; i++) {
    FlowPoint *point = &tl_buffer_items(&builder->flow_points, FlowPoint)[keys[i].row];

    advance(&sweep, point->event.ts);
    gssize extent = find_extent(&sweep, point);
    if (extent >= 0)
      point->place = places[extent];
  }
  tl_buffer_clear(&sweep.open);
}

typedef struct {
  /* From a key to its flow's current slice id, plus 1. */
  TlMap current;
  /* From a loose key to the key that was last started with it. */
  TlMap latest_keys;
  /* TlSortKey items: `major` is the slice that a flow leaves, and `minor` the one it reaches. */
  TlBuffer links;
  guint64 n_without_start;
} Linking;

static void
link_point(Linking *linking, const TlFlowEvent *event, guint32 slice)
{
  TlKey key = event->key;

  if (event->role & TL_FLOW_ARRIVES) {
    TlKey latest = tl_map_get(&linking->latest_keys, event->loose_key);
    if (latest && !tl_map_get(&linking->current, key))
      key = latest;

    guint32 current = tl_map_get(&linking->current, key);
    if (current) {
      *tl_buffer_push(&linking->links, TlSortKey) = (TlSortKey){current - 1, slice};
    } else if (!(event->role & TL_FLOW_MAY_START)) {
      linking->n_without_start++;
      return;
    }
  } else if (event->loose_key) {
    *tl_map_slot(&linking->latest_keys, event->loose_key) = key;
  }

  if (event->role & TL_FLOW_TERMINATES)
    *tl_map_slot(&linking->current, key) = 0;
  else if (event->role & TL_FLOW_LEAVES)
    *tl_map_slot(&linking->current, key) = slice + 1;
}

/* Sorts the links by their `major`, which goes in that column, and then swaps their two ends. */
static void
write_links(TlBuffer *links, TlTable *table, guint major_column, guint minor_column)
{
  TlSortKey *keys = tl_buffer_items(links, TlSortKey);

  tl_sort_keys(keys, tl_buffer_count(links, TlSortKey));
  for (gsize i = 0; i < tl_buffer_count(links, TlSortKey); i++) {
    gint64 *row = tl_table_append(table);
    row[major_column] = keys[i].major;
    row[minor_column] = keys[i].minor;
    keys[i] = (TlSortKey){keys[i].minor, keys[i].major};
  }
  tl_table_seal(table);
}

void
tl_finish_flows(TlBuilder *builder)
{
  const FlowPoint *points = tl_buffer_items(&builder->flow_points, FlowPoint);
  gsize n_points = tl_buffer_count(&builder->flow_points, FlowPoint);
  g_auto(TlBuffer) buffer = {0};
  TlSortKey *order = tl_buffer_extend(&buffer, n_points * sizeof *order);
  Linking linking = {0};
  guint64 n_without_slice = 0;

  for (gsize i = 0; i < n_points; i++)
    order[i] = (TlSortKey){.major = points[i].event.ts, .row = i};
  tl_sort_keys(order, n_points);

  for (gsize i = 0; i < n_points; i++) {
    const FlowPoint *point = &points[order[i].row];
    TlPlace place = point->place;

    if (place.draft)
      link_point(&linking, &point->event,
                 place.draft->track.lanes[place.lane].first_id + place.row);
    else
      n_without_slice++;
  }

  write_links(&linking.links, &builder->trace->flows, TL_FLOW_FROM, TL_FLOW_TO);
  write_links(&linking.links, &builder->trace->flows_by_target, TL_FLOW_TO, TL_FLOW_FROM);
  tl_builder_problem(builder, "flow_without_slice", n_without_slice,
                     _("Flow events that belong to no slice were left out."));
  tl_builder_problem(builder, "flow_without_start", linking.n_without_start,
                     _("Flows whose start is not in the trace were left out."));
  tl_map_clear(&linking.current);
  tl_map_clear(&linking.latest_keys);
  tl_buffer_clear(&linking.links);
}
