/* How a stretch of time is shared among the labels of some lanes: states, threads or names. */
#pragma once

#include "base/map.h"
#include "store/lane.h"

#include <gio/gio.h>

typedef struct {
  guint32 label;
  /* A real, since the sum over many lanes can pass the range of a time. */
  double time;
  TlItem longest;
  gint64 longest_time;
} TlLabelTime;

/* All zeros is an empty one. */
typedef struct {
  TlBuffer items;
  TlMap places;
  double total;
} TlLabelTimes;

void tl_label_times_clear(TlLabelTimes *times);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlLabelTimes, tl_label_times_clear)

/* Adds what lies between @from and @to. It stops early if it is cancelled. */
void tl_label_times_add(TlLabelTimes *times, const TlLane *lane, gint64 from, gint64 to,
                        GCancellable *cancellable);
/* Returns the items with the most time first. Nothing can be added afterwards. */
const TlLabelTime *tl_label_times_finish(TlLabelTimes *times, gsize *count);
