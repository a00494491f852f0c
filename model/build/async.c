/* Nests async slices by their key, and packs the trees into as few tracks as they need. */
#include "build/layers.h"
#include "build/slices.h"

/* Where an extent is to go. */
typedef struct {
  /* Its own, or if it never ends, the one that it is given. */
  gint64 end;
  guint32 group;
  guint32 layer;
  guint32 depth;
  /* The extent of the same key that was open before this one, plus 1. */
  guint32 outer;
} Plan;

typedef struct {
  TlBuilder *builder;
  TlStagedTrack *track;
  TlExtent *extents;
  Plan *plans;
  gsize n_extents;
  /* From a key to its innermost open extent, plus 1. */
  TlMap innermost;
  /* A group is the tracks of one process and name. Each has a draft, and its TlLayers here. */
  TlBuffer groups;
  TlMap group_numbers;
} Packing;

static guint32
find_group(Packing *packing, guint32 row)
{
  const TlTable *staged = &packing->track->staged;
  TlUpid upid = tl_table_get(staged, TL_KEYED_PLACE, row);
  TlStringId name = tl_table_get(staged, TL_KEYED_GROUP, row);

  if (!name)
    name = tl_table_get(staged, TL_STAGED_NAME, row);

  guint32 *number = tl_map_slot(&packing->group_numbers, tl_map_pair(upid, name));
  if (!*number) {
    TlTrack track = {TL_KIND_SLICE, name, TL_OWNER_PROCESS(upid), .async = true};

    g_ptr_array_add(packing->track->drafts, tl_draft_new(&track, packing->builder->trace->arena));
    *tl_buffer_push(&packing->groups, TlLayers) = (TlLayers){0};
    *number = packing->track->drafts->len;
  }
  return *number - 1;
}

static Plan
plan_outermost(Packing *packing, const TlExtent *extent, TlKey key)
{
  Plan plan = {tl_extent_end(extent), find_group(packing, extent->row)};
  TlLayers *layers = &tl_buffer_items(&packing->groups, TlLayers)[plan.group];

  if (plan.end == TL_EXTENT_OPEN_END)
    plan.end = tl_builder_source_of(packing->builder, TL_FIRST_KEY, key)->end;
  /* No slice lasts until the open end, so only a free layer is found. */
  plan.layer = tl_layers_find(layers, tl_extent_start(extent), TL_EXTENT_OPEN_END);
  tl_layers_set_end(layers, plan.layer, plan.end);
  return plan;
}

static void
plan_extent(Packing *packing, guint32 index)
{
  const TlExtent *extent = &packing->extents[index];
  TlKey key = tl_table_get(&packing->track->staged, TL_KEYED_KEY, extent->row);
  guint32 *innermost = tl_map_slot(&packing->innermost, key);
  guint32 outer = *innermost;
  gint64 end = tl_extent_end(extent);
  Plan *plans = packing->plans;

  while (outer && plans[outer - 1].end <= tl_extent_start(extent))
    outer = plans[outer - 1].outer;
  *innermost = index + 1;

  if (outer && (end <= plans[outer - 1].end || end == TL_EXTENT_OPEN_END)) {
    plans[index] = plans[outer - 1];
    plans[index].end = MIN(end, plans[outer - 1].end);
    plans[index].depth++;
  } else {
    plans[index] = plan_outermost(packing, extent, key);
  }
  plans[index].outer = outer;
}

static void
plan_extents(Packing *packing)
{
  for (gsize i = 0; i < packing->n_extents; i++)
    plan_extent(packing, i);

  for (gsize i = 0; i < tl_buffer_count(&packing->groups, TlLayers); i++)
    tl_layers_clear(&tl_buffer_items(&packing->groups, TlLayers)[i]);
  tl_buffer_clear(&packing->groups);
  tl_map_clear(&packing->group_numbers);
  tl_map_clear(&packing->innermost);
}

/* There can be a layer for every slice, and one that is being filled takes far more memory than
 * one that is done. So they are written one at a time. */
static void
write_layers(const Packing *packing)
{
  gsize count = packing->n_extents;
  gpointer *drafts = packing->track->drafts->pdata;
  g_auto(TlBuffer) room = {0};
  TlSortPair *order = tl_buffer_extend(&room, 2 * count * sizeof *order);

  for (gsize i = 0; i < count; i++)
    order[i] = (TlSortPair){packing->plans[i].layer, i};
  order = tl_sort_pairs(order, order + count, count);

  g_autofree guint32 *layers = g_new0(guint32, packing->track->drafts->len);
  for (gsize i = 0; i < count; i++) {
    const Plan *plan = &packing->plans[order[i].value];

    if (i % TL_BLOCK_ROWS == 0 && g_cancellable_is_cancelled(packing->builder->cancellable))
      return;
    if (plan->layer != layers[plan->group])
      tl_draft_end_layer(drafts[plan->group], packing->builder->trace);
    layers[plan->group] = plan->layer;
    tl_place_extent(packing->track, &packing->extents[order[i].value], drafts[plan->group],
                    plan->depth, plan->end);
  }
}

void
tl_finish_async_slices(TlBuilder *builder, TlStagedTrack *track)
{
  g_auto(TlBuffer) extents = {0};
  g_auto(TlBuffer) plans = {0};

  tl_pair_slices(builder, &track->staged, &extents);

  gsize count = tl_buffer_count(&extents, TlExtent);
  Packing packing = {builder, track, tl_buffer_items(&extents, TlExtent),
                     tl_buffer_extend(&plans, count * sizeof(Plan)), count};
  plan_extents(&packing);
  write_layers(&packing);
}
