/* Stages slice events, and nests the slices of a track. */
#include "build/slices.h"

#include "build/layers.h"

/* How often nesting gives back the memory that it has read, and looks whether it should stop. */
#define EXTENTS_BETWEEN_PAUSES (1 << 16)

static inline gint64 *
stage(TlTable *table, const TlSliceEvent *event, gint64 ts)
{
  gint64 *row = tl_table_append(table);

  row[TL_STAGED_TS] = ts;
  row[TL_STAGED_DUR] = MAX(event->dur, TL_OPEN);
  row[TL_STAGED_PHASE] = event->phase;
  row[TL_STAGED_NAME] = event->name;
  row[TL_STAGED_CATEGORY] = event->category;
  row[TL_STAGED_ARGS] = (gint64)event->args;
  row[TL_STAGED_STACK] = event->stack;
  row[TL_STAGED_THREAD_TIME] = event->has_thread_time ? event->thread_time : -1;
  return row;
}

static inline gint64 *
accept(TlBuilder *builder, TlTable *table, const TlSliceEvent *event)
{
  gint64 ts = event->ts;

  if (!tl_builder_accept_time(builder, &ts, event->phase == TL_PHASE_WHOLE ? event->dur : 0))
    return NULL;
  return stage(table, event, ts);
}

static inline void
note_args_to_merge(TlStagedTrack *track, const TlSliceEvent *event)
{
  track->merges_args |= event->phase == TL_PHASE_END && event->args;
}

void
tl_builder_add_slice(TlBuilder *builder, TlTrackId track_id, const TlSliceEvent *event)
{
  TlStagedTrack *track = tl_builder_staged_track(builder, track_id);

  note_args_to_merge(track, event);
  accept(builder, &track->staged, event);
}

static void
accept_keyed(TlBuilder *builder, TlTable *table, const TlSliceEvent *event, TlKey key,
             guint32 place, TlStringId group)
{
  gint64 *row = accept(builder, table, event);

  if (row) {
    row[TL_KEYED_KEY] = key;
    row[TL_KEYED_PLACE] = place;
    row[TL_KEYED_GROUP] = group;
  }
}

void
tl_builder_add_keyed_slice(TlBuilder *builder, TlTrackId track, TlKey key,
                           const TlSliceEvent *event)
{
  accept_keyed(builder, &builder->keyed_slices, event, key, track, 0);
}

void
tl_builder_add_async_slice(TlBuilder *builder, TlUpid upid, TlStringId group, TlKey key,
                           const TlSliceEvent *event)
{
  note_args_to_merge(builder->async, event);
  accept_keyed(builder, &builder->async->staged, event, key, upid, group);
}

void
tl_finish_keyed_slices(TlBuilder *builder)
{
  g_auto(TlBuffer) extents = {0};

  tl_pair_slices(builder, &builder->keyed_slices, &extents);
  for (gsize i = 0; i < tl_buffer_count(&extents, TlExtent); i++) {
    const TlExtent *extent = &tl_buffer_items(&extents, TlExtent)[i];
    TlTrackId track = tl_table_get(&builder->keyed_slices, TL_KEYED_PLACE, extent->row);
    TlSliceEvent slice = tl_extent_read(&builder->keyed_slices, extent, builder->args);

    stage(&tl_builder_staged_track(builder, track)->staged, &slice, slice.ts);
  }
}

TlPlace
tl_place_extent(TlStagedTrack *track, TlExtent *extent, TlDraft *draft, guint32 depth,
                gint64 outer_end)
{
  TlSliceEvent slice = tl_extent_read(&track->staged, extent, track->args);
  bool open = slice.dur < 0;

  if (open)
    tl_extent_set_end(extent, outer_end);

  gint64 *row =
      tl_draft_append(draft, depth, slice.ts, tl_extent_end(extent) - slice.ts, slice.name, open);
  row[TL_SLICE_CATEGORY] = slice.category;
  row[TL_SLICE_ARGS] = (gint64)slice.args;
  row[TL_SLICE_STACK] = slice.stack;
  row[TL_SLICE_THREAD_DUR] = slice.has_thread_time ? slice.thread_time : -1;
  return (TlPlace){draft, depth, tl_draft_lane(draft, depth)->table.n_rows - 1};
}

typedef struct {
  TlBuilder *builder;
  TlStagedTrack *track;
  /* For each layer, a TlBuffer with the ends of its open slices, outermost first. */
  GArray *stacks;
  /* Layer 0 takes nearly every slice, so it is tried directly and left out of this. */
  TlLayers extra_layers;
} Nesting;

/* Drops the slices that have ended, and returns whether the extent fits in what is left. */
static inline bool
unwind_to_fit(TlBuffer *stack, const TlExtent *extent)
{
  const gint64 *ends = tl_buffer_items(stack, gint64);
  gsize depth = tl_buffer_count(stack, gint64);

  while (depth > 0 && ends[depth - 1] <= tl_extent_start(extent))
    depth--;
  stack->size = depth * sizeof *ends;
  return depth == 0 || tl_extent_end(extent) <= ends[depth - 1] ||
         tl_extent_end(extent) == TL_EXTENT_OPEN_END;
}

static inline gint64
innermost_end(const TlBuffer *stack, gint64 if_empty)
{
  return stack->size ? tl_buffer_items(stack, gint64)[tl_buffer_count(stack, gint64) - 1]
                     : if_empty;
}

static inline TlBuffer *
layer_stack(Nesting *nesting, guint32 layer)
{
  if (G_UNLIKELY(layer == nesting->stacks->len)) {
    g_array_set_size(nesting->stacks, layer + 1);
    tl_staged_track_add_draft(nesting->track, TL_KIND_SLICE, nesting->builder->trace->arena)
        ->track.layer = layer;
  }
  return &g_array_index(nesting->stacks, TlBuffer, layer);
}

static TlPlace
nest_extent(Nesting *nesting, TlExtent *extent)
{
  guint32 layer = 0;
  TlBuffer *stack = layer_stack(nesting, layer);

  while (!unwind_to_fit(stack, extent)) {
    if (layer > 0)
      tl_layers_set_end(&nesting->extra_layers, layer - 1, innermost_end(stack, TL_LAYER_EMPTY));
    layer =
        1 + tl_layers_find(&nesting->extra_layers, tl_extent_start(extent), tl_extent_end(extent));
    stack = layer_stack(nesting, layer);
  }

  TlPlace place = tl_place_extent(
      nesting->track, extent, nesting->track->drafts->pdata[layer], tl_buffer_count(stack, gint64),
      innermost_end(stack, tl_builder_track_end(nesting->builder, nesting->track)));
  *tl_buffer_push(stack, gint64) = tl_extent_end(extent);
  if (layer > 0)
    tl_layers_set_end(&nesting->extra_layers, layer - 1, tl_extent_end(extent));
  return place;
}

void
tl_finish_slices(TlBuilder *builder, TlStagedTrack *track)
{
  g_autoptr(GArray) stacks = g_array_new(FALSE, TRUE, sizeof(TlBuffer));
  Nesting nesting = {builder, track, stacks};
  g_auto(TlBuffer) buffer = {0};
  g_auto(TlBuffer) places = {0};

  g_array_set_clear_func(stacks, (GDestroyNotify)tl_buffer_clear);
  tl_pair_slices(builder, &track->staged, &buffer);

  TlExtent *extents = tl_buffer_items(&buffer, TlExtent);
  gsize n_extents = tl_buffer_count(&buffer, TlExtent);
  for (gsize i = 0; i < n_extents; i++) {
    TlPlace place = nest_extent(&nesting, &extents[i]);
    bool pause = (i + 1) % EXTENTS_BETWEEN_PAUSES == 0;

    if (track->flows.size)
      *tl_buffer_push(&places, TlPlace) = place;
    else if (pause)
      tl_buffer_discard(&buffer, i * sizeof *extents);
    if (pause && g_cancellable_is_cancelled(builder->cancellable))
      n_extents = i + 1;
  }
  tl_layers_clear(&nesting.extra_layers);
  tl_bind_flows(builder, track, extents, tl_buffer_items(&places, TlPlace), n_extents);
}
