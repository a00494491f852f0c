/* Nests async slices by their key, and packs the trees into as few tracks as they need. */
#include "build/layers.h"
#include "build/slices.h"

/* The tracks of one process and name. */
typedef struct {
  GPtrArray *drafts;
  TlLayers layers;
} Group;

typedef struct {
  TlPlan plan;
  guint32 group;
  /* The extent of the same key that was open before this one, plus 1. */
  guint32 outer;
} Packed;

typedef struct {
  TlPlacing *placing;
  /* By extent. */
  Packed *packed;
  /* From a key to its innermost open extent, plus 1. */
  TlMap innermost;
  TlBuffer groups;
  TlMap group_numbers;
} Packing;

static Group *
group_at(const Packing *packing, guint32 index)
{
  return &tl_buffer_items(&packing->groups, Group)[index];
}

static guint32
find_group(Packing *packing, guint32 row)
{
  const TlTable *staged = &packing->placing->track->staged;
  TlUpid upid = tl_table_get(staged, TL_KEYED_PLACE, row);
  TlStringId name = tl_table_get(staged, TL_KEYED_GROUP, row);

  if (!name)
    name = tl_table_get(staged, TL_STAGED_NAME, row);

  guint32 *number = tl_map_slot(&packing->group_numbers, tl_map_pair(upid, name));
  if (!*number) {
    TlTrack track = {TL_KIND_SLICE, name, TL_OWNER_PROCESS(upid), .async = true};
    GPtrArray *drafts = g_ptr_array_new();

    g_ptr_array_add(drafts, tl_draft_new(&track, packing->placing->builder->trace->arena));
    *tl_buffer_push(&packing->groups, Group) = (Group){drafts};
    *number = tl_buffer_count(&packing->groups, Group);
  }
  return *number - 1;
}

static Packed
pack_outermost(Packing *packing, const TlExtent *extent, TlKey key)
{
  guint32 group = find_group(packing, extent->row);
  TlLayers *layers = &group_at(packing, group)->layers;
  /* No slice lasts until the open end, so only a free layer is found. */
  TlPlan plan = {tl_extent_end(extent),
                 tl_layers_find(layers, tl_extent_start(extent), TL_EXTENT_OPEN_END)};

  if (plan.end == TL_EXTENT_OPEN_END)
    plan.end = tl_builder_source_of(packing->placing->builder, TL_FIRST_KEY, key)->end;
  tl_layers_set_end(layers, plan.layer, plan.end);
  return (Packed){plan, group};
}

static void
pack_extent(Packing *packing, guint32 index)
{
  const TlExtent *extent = &packing->placing->extents[index];
  TlKey key = tl_table_get(&packing->placing->track->staged, TL_KEYED_KEY, extent->row);
  guint32 *innermost = tl_map_slot(&packing->innermost, key);
  guint32 outer = *innermost;
  gint64 end = tl_extent_end(extent);
  Packed *packed = &packing->packed[index];

  while (outer && packing->packed[outer - 1].plan.end <= tl_extent_start(extent))
    outer = packing->packed[outer - 1].outer;
  *innermost = index + 1;

  if (outer && (end <= packing->packed[outer - 1].plan.end || end == TL_EXTENT_OPEN_END)) {
    *packed = packing->packed[outer - 1];
    packed->plan.end = MIN(end, packed->plan.end);
    packed->plan.depth++;
  } else {
    *packed = pack_outermost(packing, extent, key);
  }
  packed->outer = outer;
  tl_place_extent(packing->placing, index, group_at(packing, packed->group)->drafts, packed->plan);
}

static void
pack_extents(TlPlacing *placing, gsize count)
{
  g_auto(TlBuffer) packed = {0};
  Packing packing = {placing, tl_buffer_extend(&packed, count * sizeof(Packed))};

  for (gsize i = 0; i < count && !g_cancellable_is_cancelled(placing->builder->cancellable); i++)
    pack_extent(&packing, i);

  for (gsize i = 0; i < tl_buffer_count(&packing.groups, Group); i++) {
    g_ptr_array_extend_and_steal(placing->track->drafts, group_at(&packing, i)->drafts);
    tl_layers_clear(&group_at(&packing, i)->layers);
  }
  tl_map_clear(&packing.innermost);
  tl_map_clear(&packing.group_numbers);
  tl_buffer_clear(&packing.groups);
}

void
tl_finish_async_slices(TlBuilder *builder, TlStagedTrack *track)
{
  g_auto(TlBuffer) extents = {0};

  tl_pair_slices(builder, &track->staged, &extents);

  TlPlacing placing = {builder, track, tl_buffer_items(&extents, TlExtent)};
  pack_extents(&placing, tl_buffer_count(&extents, TlExtent));
  tl_placing_finish(&placing);
}
