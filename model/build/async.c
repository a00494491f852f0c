/* Nests async slices by their key, and packs the trees into as few tracks as they need. */
#include "build/layers.h"
#include "build/slices.h"

/* The tracks of one process and name. */
typedef struct {
  TlTrack track;
  GPtrArray *drafts;
  TlLayers layers;
} Group;

typedef struct {
  TlPlace place;
  /* The extent of the same key that was open before this one, plus 1. */
  guint32 outer;
} Placed;

typedef struct {
  TlBuilder *builder;
  TlStagedTrack *track;
  TlExtent *extents;
  Placed *placed;
  /* From a key to its innermost open extent, plus 1. */
  TlMap innermost;
  TlBuffer groups;
  TlMap group_numbers;
} Packing;

static Group *
find_group(Packing *packing, guint32 row)
{
  const TlTable *staged = &packing->track->staged;
  TlUpid upid = tl_table_get(staged, TL_KEYED_PLACE, row);
  TlStringId name = tl_table_get(staged, TL_KEYED_GROUP, row);

  if (!name)
    name = tl_table_get(staged, TL_STAGED_NAME, row);

  guint32 *number = tl_map_slot(&packing->group_numbers, tl_map_pair(upid, name));
  if (!*number) {
    *tl_buffer_push(&packing->groups, Group) = (Group){
        .track = {.kind = TL_KIND_SLICE,
                  .name = name,
                  .owner = TL_OWNER_PROCESS(upid),
                  .async = true},
        .drafts = g_ptr_array_new(),
    };
    *number = tl_buffer_count(&packing->groups, Group);
  }
  return &tl_buffer_items(&packing->groups, Group)[*number - 1];
}

static TlPlace
place_outermost(Packing *packing, TlExtent *extent, TlKey key)
{
  TlTrace *trace = packing->builder->trace;
  Group *group = find_group(packing, extent->row);
  /* No slice lasts until the open end, so only a free layer is found. */
  guint32 layer = tl_layers_find(&group->layers, tl_extent_start(extent), TL_EXTENT_OPEN_END);

  if (layer == group->drafts->len) {
    group->track.layer = layer;
    g_ptr_array_add(group->drafts, tl_draft_new(&group->track, trace->arena));
  }

  gint64 end = tl_builder_source_of(packing->builder, TL_FIRST_KEY, key)->end;
  TlPlace place = tl_place_extent(packing->track, extent, group->drafts->pdata[layer], 0, end);
  tl_layers_set_end(&group->layers, layer, tl_extent_end(extent));
  return place;
}

static void
pack_extent(Packing *packing, guint32 index)
{
  TlExtent *extent = &packing->extents[index];
  TlKey key = tl_table_get(&packing->track->staged, TL_KEYED_KEY, extent->row);
  guint32 *innermost = tl_map_slot(&packing->innermost, key);
  guint32 outer = *innermost;

  while (outer && tl_extent_end(&packing->extents[outer - 1]) <= tl_extent_start(extent))
    outer = packing->placed[outer - 1].outer;
  *innermost = index + 1;
  packing->placed[index].outer = outer;

  gint64 outer_end = outer ? tl_extent_end(&packing->extents[outer - 1]) : 0;
  if (outer &&
      (tl_extent_end(extent) <= outer_end || tl_extent_end(extent) == TL_EXTENT_OPEN_END)) {
    TlPlace parent = packing->placed[outer - 1].place;
    packing->placed[index].place =
        tl_place_extent(packing->track, extent, parent.draft, parent.depth + 1, outer_end);
  } else {
    packing->placed[index].place = place_outermost(packing, extent, key);
  }
}

void
tl_finish_async_slices(TlBuilder *builder, TlStagedTrack *track)
{
  g_auto(TlBuffer) extents = {0};
  g_auto(TlBuffer) placed = {0};

  tl_pair_slices(builder, &track->staged, &extents);

  gsize n_extents = tl_buffer_count(&extents, TlExtent);
  Packing packing = {builder, track, tl_buffer_items(&extents, TlExtent),
                     tl_buffer_extend(&placed, n_extents * sizeof(Placed))};
  for (gsize i = 0; i < n_extents; i++)
    pack_extent(&packing, i);

  for (gsize i = 0; i < tl_buffer_count(&packing.groups, Group); i++) {
    Group *group = &tl_buffer_items(&packing.groups, Group)[i];
    g_ptr_array_extend_and_steal(track->drafts, group->drafts);
    tl_layers_clear(&group->layers);
  }
  tl_map_clear(&packing.innermost);
  tl_map_clear(&packing.group_numbers);
  tl_buffer_clear(&packing.groups);
}
