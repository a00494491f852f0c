/* Nests the slices of a track, in as many layers as they need. */
#include "build/layers.h"
#include "build/slices.h"

/* How often nesting gives back the memory that it has read, and looks whether it should stop. */
#define EXTENTS_BETWEEN_PAUSES (1 << 16)

typedef struct {
  /* What never ends, and is inside nothing, lasts until then. */
  gint64 end;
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
  if (G_UNLIKELY(layer == nesting->stacks->len))
    g_array_set_size(nesting->stacks, layer + 1);
  return &g_array_index(nesting->stacks, TlBuffer, layer);
}

static TlPlan
nest_extent(Nesting *nesting, const TlExtent *extent)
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

  TlPlan plan = {tl_extent_end(extent), layer, tl_buffer_count(stack, gint64)};
  if (plan.end == TL_EXTENT_OPEN_END)
    plan.end = innermost_end(stack, nesting->end);
  *tl_buffer_push(stack, gint64) = plan.end;
  if (layer > 0)
    tl_layers_set_end(&nesting->extra_layers, layer - 1, plan.end);
  return plan;
}

static void
nest_extents(TlPlacing *placing, TlBuffer *extents)
{
  g_autoptr(GArray) stacks = g_array_new(FALSE, TRUE, sizeof(TlBuffer));
  Nesting nesting = {tl_builder_track_end(placing->builder, placing->track), stacks};

  g_array_set_clear_func(stacks, (GDestroyNotify)tl_buffer_clear);
  for (gsize i = 0; i < tl_buffer_count(extents, TlExtent); i++) {
    tl_place_extent(placing, i, placing->track->drafts,
                    nest_extent(&nesting, &placing->extents[i]));
    if ((i + 1) % EXTENTS_BETWEEN_PAUSES)
      continue;
    if (!placing->places && placing->waiting.size == 0)
      tl_buffer_discard(extents, i * sizeof(TlExtent));
    if (g_cancellable_is_cancelled(placing->builder->cancellable))
      break;
  }
  tl_layers_clear(&nesting.extra_layers);
}

void
tl_finish_slices(TlBuilder *builder, TlStagedTrack *track)
{
  g_auto(TlBuffer) extents = {0};
  g_auto(TlBuffer) places = {0};

  tl_pair_slices(builder, &track->staged, &extents);

  gsize count = tl_buffer_count(&extents, TlExtent);
  TlPlacing placing = {builder, track, tl_buffer_items(&extents, TlExtent)};
  if (count == 0)
    return;
  if (track->flows.size)
    placing.places = tl_buffer_extend(&places, count * sizeof(TlPlace));
  tl_staged_track_add_draft(track, TL_KIND_SLICE, builder->trace->arena);
  nest_extents(&placing, &extents);
  tl_placing_finish(&placing);
  if (!g_cancellable_is_cancelled(builder->cancellable))
    tl_bind_flows(builder, track, placing.extents, placing.places, count);
}
