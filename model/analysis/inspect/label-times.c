#include "analysis/inspect/label-times.h"

#include <stdlib.h>

#define ROWS_BETWEEN_CHECKS 4096

void
tl_label_times_clear(TlLabelTimes *times)
{
  tl_buffer_clear(&times->items);
  tl_map_clear(&times->places);
}

static void
add_item(TlLabelTimes *times, TlItem item, gint64 time)
{
  guint32 label = tl_item_get(item, TL_COLUMN_LABEL);
  guint32 *place = tl_map_slot(&times->places, label);

  if (!*place) {
    *tl_buffer_push(&times->items, TlLabelTime) = (TlLabelTime){label};
    *place = tl_buffer_count(&times->items, TlLabelTime);
  }

  TlLabelTime *sum = &tl_buffer_items(&times->items, TlLabelTime)[*place - 1];
  sum->time += (double)time;
  times->total += (double)time;
  if (time > sum->longest_time) {
    sum->longest = item;
    sum->longest_time = time;
  }
}

void
tl_label_times_add(TlLabelTimes *times, const TlLane *lane, gint64 from, gint64 to,
                   GCancellable *cancellable)
{
  guint32 end = tl_lane_first_from(lane, to);

  for (TlItem item = {lane, tl_lane_first_reaching(lane, from)}; item.row < end; item.row++) {
    gint64 time = MIN(tl_item_end(item), to) - MAX(tl_item_start(item), from);

    if (item.row % ROWS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled(cancellable))
      return;
    if (time > 0)
      add_item(times, item, time);
  }
}

static int
compare_times(const void *a, const void *b)
{
  const TlLabelTime *first = a;
  const TlLabelTime *second = b;

  if (first->time != second->time)
    return first->time > second->time ? -1 : 1;
  return first->label < second->label ? -1 : 1;
}

const TlLabelTime *
tl_label_times_finish(TlLabelTimes *times, gsize *count)
{
  *count = tl_buffer_count(&times->items, TlLabelTime);
  if (*count > 0)
    qsort(times->items.data, *count, sizeof(TlLabelTime), compare_times);
  return tl_buffer_items(&times->items, TlLabelTime);
}
