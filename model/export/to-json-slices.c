/* Slices and flows as Chrome's JSON events. */
#include "analysis/slice-walk.h"
#include "export/to-json.h"

/* How many inner slices are passed in the search for a moment at which a slice is the innermost. */
#define MAX_CHILDREN_PASSED 64

typedef struct {
  TlJsonExport *json;
  TlExport *export;
  /* By track. */
  TlJsonPlace *places;
  /* The TlItem of each async slice that is open, by depth. */
  TlBuffer begun;
} Slices;

static void
begin_event(Slices *self, char phase, TlItem item, gint64 ts)
{
  const TlTrace *trace = self->export->trace;

  tl_json_export_begin(self->json, phase, self->places[item.lane->track], ts);
  tl_json_export_text(self->json, "name",
                      tl_trace_string(trace, tl_item_get(item, TL_COLUMN_LABEL)));
  tl_json_export_text(self->json, "cat",
                      tl_trace_string(trace, tl_item_get(item, TL_SLICE_CATEGORY)));
}

static void
end_with_details(Slices *self, TlItem item)
{
  tl_json_export_stack(self->json, tl_item_get(item, TL_SLICE_STACK));
  tl_json_export_args(self->json, tl_item_get(item, TL_SLICE_ARGS));
  g_string_append_c(self->json->text, '}');
}

static void
write_slice(Slices *self, TlItem item)
{
  TlExportSpan span = tl_export_span(self->export, item);
  gint64 thread_time = tl_export_thread_time(item, span);

  if (span.open) {
    begin_event(self, 'B', item, span.start);
    self->export->changes[TL_CHANGE_NO_THREAD_TIMES] += thread_time >= 0;
  } else if (span.end == span.start && thread_time < 0) {
    begin_event(self, 'i', item, span.start);
  } else {
    begin_event(self, 'X', item, span.start);
    tl_json_export_time(self->json, "dur", span.end - span.start);
    if (thread_time >= 0)
      tl_json_export_time(self->json, "tdur", thread_time);
  }
  end_with_details(self, item);
}

/* Async slices. Each tree has the id of its outermost slice. */

static void
begin_async_event(Slices *self, char phase, TlItem item, gint64 ts)
{
  begin_event(self, phase, item, ts);
  g_string_append_printf(self->json->text, ",\"id\":\"0x%x\"",
                         tl_item_id(*tl_buffer_items(&self->begun, TlItem)));
}

static void
end_async_slices(Slices *self, gsize depth)
{
  for (gsize count; (count = tl_buffer_count(&self->begun, TlItem)) > depth;
       self->begun.size -= sizeof(TlItem)) {
    TlItem item = tl_buffer_items(&self->begun, TlItem)[count - 1];
    TlExportSpan span = tl_export_span(self->export, item);

    if (span.open || span.end == span.start)
      continue;
    begin_async_event(self, 'e', item, span.end);
    g_string_append_c(self->json->text, '}');
  }
}

static void
write_async_slice(Slices *self, TlItem item)
{
  TlExportSpan span = tl_export_span(self->export, item);

  end_async_slices(self, item.lane->depth);
  *tl_buffer_push(&self->begun, TlItem) = item;
  begin_async_event(self, span.open || span.end > span.start ? 'b' : 'n', item, span.start);
  end_with_details(self, item);
  self->export->changes[TL_CHANGE_NO_THREAD_TIMES] += tl_export_thread_time(item, span) >= 0;
}

/* Flows */

/* A flow event belongs to the innermost slice at its time, ends included. Returns the first moment
 * from @earliest at which that is surely @slice, or TL_NO_TIME. */
static gint64
find_own_moment(const TlExport *export, TlItem slice, gint64 earliest)
{
  const TlTrack *track = &export->trace->tracks[slice.lane->track];
  TlExportSpan span = tl_export_span(export, slice);
  const TlLane *below = slice.lane->depth + 1 < track->n_lanes ? slice.lane + 1 : NULL;
  gint64 ts = MAX(earliest, span.start);

  for (guint n_passed = 0; below && ts <= span.end; n_passed++) {
    guint32 n_started = tl_lane_first_from(below, ts + 1);
    TlItem child = {below, n_started - 1};

    if (n_started == 0 || tl_item_end(child) < ts || tl_item_start(child) < tl_item_start(slice))
      break;
    ts = n_passed < MAX_CHILDREN_PASSED ? tl_item_end(child) + 1 : G_MAXINT64;
  }
  if (ts != span.end)
    return ts < span.end ? ts : TL_NO_TIME;

  /* What starts as it ends comes later, at this depth or further out. */
  for (TlItem item = slice; item.lane; item = tl_item_parent(item))
    if (item.row + 1 < item.lane->n_rows &&
        tl_lane_get(item.lane, TL_COLUMN_TS, item.row + 1) == ts)
      return TL_NO_TIME;
  return ts;
}

static bool
has_layers(const TlTrace *trace, TlItem slice)
{
  TlTrackId id = slice.lane->track;

  return trace->tracks[id].layer > 0 ||
         (id + 1 < trace->track_limit && trace->tracks[id + 1].layer > 0);
}

static void
write_flow_event(Slices *self, char phase, TlItem slice, gint64 ts, guint32 row)
{
  tl_json_export_begin(self->json, phase, self->places[slice.lane->track], ts);
  tl_json_export_integer(self->json, "id", (gint64)row + 1);
  g_string_append(self->json->text, ",\"name\":\"flow\",\"cat\":\"flow\",\"bp\":\"e\"}");
}

static void
write_flow(Slices *self, guint32 row, TlItem from, TlItem to)
{
  TlExport *export = self->export;
  gint64 departure = find_own_moment(export, from, G_MININT64);
  gint64 arrival = departure == TL_NO_TIME ? TL_NO_TIME : find_own_moment(export, to, departure);
  bool is_loose =
      arrival == TL_NO_TIME || has_layers(export->trace, from) || has_layers(export->trace, to);

  if (arrival == TL_NO_TIME) {
    TlExportSpan target = tl_export_span(export, to);

    departure = tl_export_span(export, from).start;
    arrival = MAX(departure, target.start);
    if (arrival > target.end) {
      export->changes[TL_CHANGE_NO_FLOWS]++;
      return;
    }
  }
  export->changes[TL_CHANGE_LOOSE_FLOWS] += is_loose;
  write_flow_event(self, 's', from, departure, row);
  write_flow_event(self, 'f', to, arrival, row);
}

/* Tracks */

static TlJsonPlace
place_track(TlJsonExport *json, TlTrackId id)
{
  const TlTrack *track = &json->trace->tracks[id];
  TlJsonPlace place = tl_json_export_place(json, track->owner);

  if (track->async)
    return (TlJsonPlace){place.pid, TL_NO_ID};
  return track->owner.utid && !track->name ? place : tl_json_export_new_thread(json, id);
}

static void
write_tracks(Slices *self)
{
  const TlTrace *trace = self->export->trace;
  g_auto(TlSliceWalk) walk;
  TlWalkedSlice slice;
  TlJsonPlace place = {0};
  bool is_placed = false;

  tl_slice_walk_init(&walk, self->export->scope, (TlTrackRange){1, trace->track_limit}, NULL);
  while (tl_slice_walk_next_track(&walk)) {
    TlTrackId id = walk.tracks.first - 1;

    is_placed &= trace->tracks[id].layer > 0;
    while (tl_slice_walk_next(&walk, &slice) && tl_export_step(self->export)) {
      if (!is_placed)
        place = place_track(self->json, id);
      is_placed = true;
      self->places[id] = place;
      (trace->tracks[id].async ? write_async_slice : write_slice)(self, slice.item);
    }
    end_async_slices(self, 0);
  }
}

void
tl_json_export_slices(TlJsonExport *json)
{
  g_autofree TlJsonPlace *places = g_new0(TlJsonPlace, json->trace->track_limit);
  Slices self = {json, json->export, places};
  TlItem from;
  TlItem to;

  json->export->changes[TL_CHANGE_FLATTENED_SLICES] = tl_export_count_flattened(json->export);
  write_tracks(&self);
  for (guint32 row = 0; row < json->trace->flows.n_rows && tl_export_step(json->export); row++)
    if (tl_export_flow(json->export, row, &from, &to))
      write_flow(&self, row, from, to);
  tl_buffer_clear(&self.begun);
}
