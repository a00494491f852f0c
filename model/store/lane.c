#include "store/lane.h"

guint32
tl_lane_first_from(const TlLane *lane, gint64 ts)
{
  return tl_table_lower_bound(&lane->table, TL_COLUMN_TS, 0, lane->n_rows, ts);
}

guint32
tl_lane_first_reaching(const TlLane *lane, gint64 ts)
{
  guint32 row = tl_lane_first_from(lane, ts);

  return row > 0 && tl_item_end((TlItem){lane, row - 1}) > ts ? row - 1 : row;
}

TlItem
tl_item_parent(TlItem item)
{
  if (item.lane->depth == 0)
    return (TlItem){0};

  const TlLane *above = item.lane - 1;
  return (TlItem){above, tl_lane_first_from(above, tl_item_start(item) + 1) - 1};
}
