#include "symbols/range-map.h"

typedef struct {
  guint64 start;
  guint64 end;
  gpointer value;
  GDestroyNotify clear_value;
} Range;

struct TlRangeMap {
  /* Its keys are the ranges, in order of their ends. */
  GTree *ranges;
  GDestroyNotify clear_value;
};

static int
compare_ends(gconstpointer first, gconstpointer second, gpointer data)
{
  const Range *a = first;
  const Range *b = second;

  return (a->end > b->end) - (a->end < b->end);
}

static void
free_range(gpointer data)
{
  Range *range = data;

  g_rc_box_release_full(range->value, range->clear_value);
  g_free(range);
}

TlRangeMap *
tl_range_map_new(GDestroyNotify clear_value)
{
  TlRangeMap *map = g_new(TlRangeMap, 1);

  *map = (TlRangeMap){g_tree_new_full(compare_ends, NULL, free_range, NULL), clear_value};
  return map;
}

void
tl_range_map_free(TlRangeMap *map)
{
  g_tree_unref(map->ranges);
  g_free(map);
}

static void
insert(TlRangeMap *map, guint64 start, guint64 end, gpointer value)
{
  Range range = {start, end, value, map->clear_value};

  g_tree_insert(map->ranges, g_memdup2(&range, sizeof range), NULL);
}

TlRangeMap *
tl_range_map_copy(TlRangeMap *map)
{
  TlRangeMap *copy = tl_range_map_new(map->clear_value);

  for (GTreeNode *node = g_tree_node_first(map->ranges); node; node = g_tree_node_next(node)) {
    const Range *range = g_tree_node_key(node);
    insert(copy, range->start, range->end, g_rc_box_acquire(range->value));
  }
  return copy;
}

static Range *
first_overlap(TlRangeMap *map, guint64 start, guint64 end)
{
  GTreeNode *node = g_tree_upper_bound(map->ranges, &(Range){.end = start});
  Range *range = node ? g_tree_node_key(node) : NULL;

  return range && start < end && range->start < end ? range : NULL;
}

void
tl_range_map_erase(TlRangeMap *map, guint64 start, guint64 end)
{
  for (Range *range; (range = first_overlap(map, start, end));) {
    if (range->start < start)
      insert(map, range->start, start, g_rc_box_acquire(range->value));
    if (range->end > end)
      range->start = end;
    else
      g_tree_remove(map->ranges, range);
  }
}

void
tl_range_map_set(TlRangeMap *map, guint64 start, guint64 end, gpointer value)
{
  tl_range_map_erase(map, start, end);
  if (start < end)
    insert(map, start, end, value);
  else
    g_rc_box_release_full(value, map->clear_value);
}

void
tl_range_map_remove(TlRangeMap *map, guint64 address)
{
  Range *range = first_overlap(map, address, address + 1);

  if (range)
    g_tree_remove(map->ranges, range);
}

gpointer
tl_range_map_find_overlap(TlRangeMap *map, guint64 start, guint64 end)
{
  Range *range = first_overlap(map, start, end);

  return range ? range->value : NULL;
}

gpointer
tl_range_map_find(TlRangeMap *map, guint64 address)
{
  return tl_range_map_find_overlap(map, address, address + 1);
}
