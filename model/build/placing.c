#include "build/slices.h"

/* So many layers are written as their extents come. Any others share one more draft. */
#define DIRECT_LAYERS 4096

typedef struct {
  TlPlan plan;
  TlDraft *draft;
  guint32 index;
} Waiting;

static inline void
write_extent(const TlPlacing *placing, guint32 index, TlDraft *draft, TlPlan plan)
{
  TlExtent *extent = &placing->extents[index];
  TlSliceEvent slice = tl_extent_read(&placing->track->staged, extent, placing->track->args);
  gint64 *row =
      tl_draft_append(draft, plan.depth, slice.ts, plan.end - slice.ts, slice.name, slice.dur < 0);

  row[TL_SLICE_CATEGORY] = slice.category;
  row[TL_SLICE_ARGS] = (gint64)slice.args;
  row[TL_SLICE_STACK] = slice.stack;
  row[TL_SLICE_THREAD_DUR] = slice.has_thread_time ? slice.thread_time : -1;
  tl_extent_set_end(extent, plan.end);
  if (placing->places) {
    const TlLane *lane = tl_draft_lane(draft, plan.depth);

    placing->places[index] =
        (TlPlace){draft, lane - tl_buffer_items(&draft->lanes, TlLane), lane->table.n_rows - 1};
  }
}

static void
add_draft(GPtrArray *drafts)
{
  const TlDraft *first = drafts->pdata[0];
  TlTrack track = first->track;

  track.layer = drafts->len;
  track.n_lanes = 0;
  g_ptr_array_add(drafts, tl_draft_new(&track, first->arena));
}

void
tl_place_extent(TlPlacing *placing, guint32 index, GPtrArray *drafts, TlPlan plan)
{
  guint32 number = MIN(plan.layer, DIRECT_LAYERS);

  if (G_UNLIKELY(number == drafts->len))
    add_draft(drafts);
  if (G_LIKELY(number < DIRECT_LAYERS))
    write_extent(placing, index, drafts->pdata[number], plan);
  else
    *tl_buffer_push(&placing->waiting, Waiting) = (Waiting){plan, drafts->pdata[number], index};
}

void
tl_placing_finish(TlPlacing *placing)
{
  const Waiting *waiting = tl_buffer_items(&placing->waiting, Waiting);
  gsize count = tl_buffer_count(&placing->waiting, Waiting);
  if (count == 0)
    return;

  g_auto(TlBuffer) room = {0};
  TlSortPair *order = tl_buffer_extend(&room, 2 * count * sizeof *order);
  for (gsize i = 0; i < count; i++)
    order[i] = (TlSortPair){waiting[i].plan.layer, i};
  order = tl_sort_pairs(order, order + count, count);

  for (gsize i = 0; i < count && !g_cancellable_is_cancelled(placing->builder->cancellable); i++) {
    const Waiting *next = &waiting[order[i].value];

    if (next->plan.layer > DIRECT_LAYERS + next->draft->n_ended_layers)
      tl_draft_end_layer(next->draft, placing->builder->trace);
    write_extent(placing, next->index, next->draft, next->plan);
  }
  tl_buffer_clear(&placing->waiting);
}
