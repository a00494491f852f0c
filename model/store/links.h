/* What leads to an item and what it leads to: flows between slices, wakeups between threads. */
#pragma once

#include "store/trace.h"

typedef struct {
  TlItem from;
  gint64 from_ts;
  TlItem to;
  gint64 to_ts;
} TlLink;

/* The most that one item has in each direction; beyond it, arrows say nothing. */
#define TL_MAX_LINKS 200

/* Returns TlLink items in time order: those that reach @item, then those that leave it. */
GArray *tl_links_of(const TlTrace *trace, TlItem item);

/* The row of @lane that holds @ts, or no item. @lane can be NULL. */
TlItem tl_lane_item_at(const TlLane *lane, gint64 ts);
/* What ran on a CPU at @ts, or no item. */
TlItem tl_trace_running_at(const TlTrace *trace, gint32 cpu, gint64 ts);
/* For a scheduler row or a Running state: the wait for a CPU that it ended, or no item. */
TlItem tl_wait_before(const TlTrace *trace, TlItem running);
