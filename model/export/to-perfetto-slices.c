/* Slices as begins and ends, with the flows that they carry. */
#include "analysis/slice-walk.h"
#include "base/sort.h"
#include "export/to-perfetto.h"
#include "formats/perfetto/schema.h"

/* Readers keep a counter's values as doubles. */
#define MAX_CLOCK_READING ((gint64)1 << 53)

/* Where in its slice's events a flow is mentioned. */
typedef enum {
  LEAVES_BEGIN,
  REACHES_BEGIN,
  REACHES_END,
  N_FLOW_PLACES,
} FlowPlace;

typedef struct {
  TlItem item;
  gint64 end;
  bool open;
  /* What the CPU clock must read at its end, or -1. */
  gint64 last_reading;
} Begun;

typedef struct {
  TlPerfettoExport *perfetto;
  TlExport *export;
  /* TlSortKey items: `major` is a slice's id, `minor` a FlowPlace, and `row` the flow's. */
  TlBuffer mentions;
  /* From a slice's id to the first of its mentions, plus 1. */
  TlMap first_mentions;
  TlBuffer flow_ids[N_FLOW_PLACES];

  /* The threads' own tracks that have slices already. */
  TlMap taken_tracks;
  TlPerfettoTrack track;
  TlBuffer begun;
  /* A trace keeps CPU times and not the clock that measured them, so each track makes one up. */
  TlPerfettoTrack cpu_clock;
  gint64 reading;
} Slices;

/* Flows */

/* Readers keep a stack for each track, so a slice cannot stay open once the one around it ends. */
static bool
stays_open(TlItem slice)
{
  while (slice.lane && tl_item_get(slice, TL_COLUMN_OPEN))
    slice = tl_item_parent(slice);
  return !slice.lane;
}

/* Whether the begin of @first is written before that of @second, or before its end if @at_end.
 * The two events have the same time. */
static bool
is_written_before(TlItem first, TlItem second, bool at_end)
{
  if (first.lane->track != second.lane->track)
    return first.lane->track < second.lane->track;
  if (at_end)
    return false;
  if (tl_item_start(first) != tl_item_start(second))
    return tl_item_start(first) < tl_item_start(second);
  return first.lane == second.lane ? first.row < second.row : first.lane < second.lane;
}

/* Readers go by time and then by the file's order, and a flow must leave before it arrives. Returns
 * N_FLOW_PLACES if it cannot. */
static FlowPlace
find_arrival(const TlExport *export, TlItem from, TlItem to)
{
  gint64 departure = tl_export_span(export, from).start;
  TlExportSpan span = tl_export_span(export, to);

  /* An event's own flows leave before they arrive. */
  if (span.start > departure || tl_item_equal(from, to) ||
      (span.start == departure && is_written_before(from, to, false)))
    return REACHES_BEGIN;
  if (span.end == span.start || stays_open(to))
    return N_FLOW_PLACES;
  if (span.end > departure || (span.end == departure && is_written_before(from, to, true)))
    return REACHES_END;
  return N_FLOW_PLACES;
}

static void
plan_flows(Slices *self)
{
  TlExport *export = self->export;
  TlItem from;
  TlItem to;

  for (guint32 row = 0; row < export->trace->flows.n_rows; row++) {
    if (!tl_export_flow(export, row, &from, &to))
      continue;

    FlowPlace arrival = find_arrival(export, from, to);
    if (arrival == N_FLOW_PLACES) {
      export->changes[TL_CHANGE_NO_FLOWS]++;
      continue;
    }
    *tl_buffer_push(&self->mentions, TlSortKey) = (TlSortKey){tl_item_id(from), LEAVES_BEGIN, row};
    *tl_buffer_push(&self->mentions, TlSortKey) = (TlSortKey){tl_item_id(to), arrival, row};
  }

  TlSortKey *mentions = tl_buffer_items(&self->mentions, TlSortKey);
  tl_sort_keys(mentions, tl_buffer_count(&self->mentions, TlSortKey));
  for (gsize i = tl_buffer_count(&self->mentions, TlSortKey); i > 0; i--)
    *tl_map_slot(&self->first_mentions, mentions[i - 1].major) = i;
}

static const guint64 *
list_flows(Slices *self, TlItem slice, FlowPlace place, gsize *count)
{
  const TlSortKey *mentions = tl_buffer_items(&self->mentions, TlSortKey);
  gsize n_mentions = tl_buffer_count(&self->mentions, TlSortKey);
  guint32 id = tl_item_id(slice);
  TlBuffer *ids = &self->flow_ids[place];

  ids->size = 0;
  for (gsize at = (gsize)tl_map_get(&self->first_mentions, id) - 1;
       at < n_mentions && mentions[at].major == id; at++)
    if (mentions[at].minor == place)
      *tl_buffer_push(ids, guint64) = (guint64)mentions[at].row + 1;
  *count = tl_buffer_count(ids, guint64);
  return tl_buffer_items(ids, guint64);
}

/* Slices */

static const Begun *
innermost(const Slices *self)
{
  return &tl_buffer_items(&self->begun, Begun)[tl_buffer_count(&self->begun, Begun) - 1];
}

static void
end_slices(Slices *self, gsize depth)
{
  while (tl_buffer_count(&self->begun, Begun) > depth) {
    const Begun *begun = innermost(self);
    TlPerfettoSlice event = {TL_PERFETTO_END, begun->end + self->perfetto->shift, self->track};

    self->begun.size -= sizeof *begun;
    if (begun->open)
      continue;
    if (begun->last_reading >= 0) {
      event.cpu_clock = self->cpu_clock;
      event.cpu_clock_reading = self->reading = begun->last_reading;
    }
    event.ending_flows = list_flows(self, begun->item, REACHES_END, &event.n_ending_flows);
    tl_perfetto_writer_slice(self->perfetto->writer, &event);
  }
}

/* Returns what the clock must read at the slice's end, or -1 if it will have no CPU time. */
static gint64
start_cpu_clock(Slices *self, TlItem item, TlExportSpan span)
{
  gint64 cpu_time = tl_export_thread_time(item, span);

  if (cpu_time < 0)
    return -1;
  if (span.open || cpu_time > MAX_CLOCK_READING - self->reading) {
    self->export->changes[TL_CHANGE_NO_THREAD_TIMES]++;
    return -1;
  }
  if (!self->cpu_clock) {
    TlOwner owner = self->export->trace->tracks[item.lane->track].owner;

    self->cpu_clock = tl_perfetto_writer_cpu_clock(self->perfetto->writer,
                                                   tl_perfetto_export_owner(self->perfetto, owner));
  }
  return self->reading + cpu_time;
}

static void
begin_slice(Slices *self, const TlWalkedSlice *slice)
{
  TlExport *export = self->export;
  TlItem item = slice->item;
  TlExportSpan span = tl_export_span(export, item);
  bool open = span.open && (!self->begun.size || innermost(self)->open);
  gint64 last_reading = start_cpu_clock(self, item, span);
  bool is_instant = !open && tl_item_get(item, TL_COLUMN_DUR) == 0 && last_reading < 0;
  TlPerfettoSlice event = {
      .edge = is_instant ? TL_PERFETTO_INSTANT : TL_PERFETTO_BEGIN,
      .ts = span.start + self->perfetto->shift,
      .track = self->track,
      .name = tl_trace_string(export->trace, slice->name),
      .category = tl_trace_string(export->trace, tl_item_get(item, TL_SLICE_CATEGORY)),
      .n_args =
          tl_export_read_args(export, tl_item_get(item, TL_SLICE_ARGS), TL_PF_ANNOTATION_PREFIX),
      .stack = tl_perfetto_export_stack(self->perfetto, tl_item_get(item, TL_SLICE_STACK)),
      .cpu_clock = last_reading >= 0 ? self->cpu_clock : 0,
      .cpu_clock_reading = self->reading,
  };

  event.args = tl_buffer_items(&export->args, TlArg);
  event.flows = list_flows(self, item, LEAVES_BEGIN, &event.n_flows);
  event.ending_flows = list_flows(self, item, REACHES_BEGIN, &event.n_ending_flows);
  tl_perfetto_writer_slice(self->perfetto->writer, &event);
  if (!is_instant)
    *tl_buffer_push(&self->begun, Begun) = (Begun){item, span.end, open, last_reading};
  export->changes[TL_CHANGE_ENDED_SLICES] += span.open && !open;
}

/* @layer counts only the layers that the range has. */
static TlPerfettoTrack
describe_track(Slices *self, const TlTrack *track, guint32 layer)
{
  TlPerfettoExport *perfetto = self->perfetto;
  TlPerfettoTrack owner = tl_perfetto_export_owner(perfetto, track->owner);

  /* In merged traces a thread has a main track from each, and their slices need not nest. */
  if (owner && track->owner.utid && !track->name && layer == 0 &&
      (*tl_map_slot(&self->taken_tracks, owner))++ == 0)
    return owner;
  return tl_perfetto_writer_layer(perfetto->writer, owner,
                                  tl_trace_string(perfetto->trace, track->name), layer);
}

void
tl_perfetto_export_slices(TlPerfettoExport *perfetto)
{
  TlExport *export = perfetto->export;
  Slices self = {perfetto, export};
  g_auto(TlSliceWalk) walk;
  TlWalkedSlice slice;
  guint32 layer = 0;

  export->changes[TL_CHANGE_FLATTENED_SLICES] = tl_export_count_flattened(export);
  plan_flows(&self);
  tl_slice_walk_init(&walk, export->scope, (TlTrackRange){1, export->trace->track_limit}, NULL);
  while (tl_slice_walk_next_track(&walk)) {
    const TlTrack *track = &export->trace->tracks[walk.tracks.first - 1];

    layer = track->layer ? layer : 0;
    self.track = self.cpu_clock = 0;
    self.reading = 0;
    while (tl_slice_walk_next(&walk, &slice) && tl_perfetto_export_step(perfetto)) {
      if (!self.track)
        self.track = describe_track(&self, track, layer++);
      end_slices(&self, slice.depth);
      begin_slice(&self, &slice);
    }
    end_slices(&self, 0);
  }

  tl_buffer_clear(&self.mentions);
  tl_map_clear(&self.first_mentions);
  for (FlowPlace place = 0; place < N_FLOW_PLACES; place++)
    tl_buffer_clear(&self.flow_ids[place]);
  tl_map_clear(&self.taken_tracks);
  tl_buffer_clear(&self.begun);
}
