/* A lane is one line of the timeline: the rows of one track and depth, in time order. */
#pragma once

#include "store/ids.h"
#include "store/table.h"

typedef enum {
  TL_KIND_SLICE,
  TL_KIND_SCHED,
  TL_KIND_STATE,
  TL_KIND_COUNTER,
  /* A thread's timed samples of one unit. Each lasts for the time that it stands for, which is 0
   * if an event triggered it. */
  TL_KIND_SAMPLE,
  /* The flame chart of periodic samples: neighbours that share a call path, merged. */
  TL_KIND_CALL,
  /* The events of a thread or CPU that nothing else on the timeline shows. */
  TL_KIND_MARK,
  TL_N_KINDS,
} TlKind;

/* The columns of every kind of lane. */
enum {
  TL_COLUMN_TS,
  /* Never negative: what has no end lasts to the end of its parent, or of its source. */
  TL_COLUMN_DUR,
  /* What gives the row its name and colour: a TlUtid for TL_KIND_SCHED, a real for
   * TL_KIND_COUNTER, else a TlStringId. */
  TL_COLUMN_LABEL,
  /* 1 if the row never ends. */
  TL_COLUMN_OPEN,
  TL_N_SHARED_COLUMNS,
};

enum {
  TL_SLICE_CATEGORY = TL_N_SHARED_COLUMNS,
  TL_SLICE_ARGS,
  TL_SLICE_STACK,
  /* -1 if unknown. */
  TL_SLICE_THREAD_DUR,
  TL_N_SLICE_COLUMNS,
};

enum {
  TL_SCHED_END_STATE = TL_N_SHARED_COLUMNS,
  TL_SCHED_PRIORITY,
  TL_N_SCHED_COLUMNS,
};

enum {
  TL_STATE_CPU = TL_N_SHARED_COLUMNS,
  /* The thread that was running where the wakeup was issued, even if only by chance. */
  TL_STATE_WAKER,
  /* The TlStringId of the interrupt that issued the wakeup, TL_WOKEN_EARLY, or 0. */
  TL_STATE_WAKEUP,
  TL_N_STATE_COLUMNS,
};

/* Of a sleep whose wakeup came before the thread had left its CPU, so that it only waited for one.
 */
#define TL_WOKEN_EARLY (-1)

/* Of TL_KIND_SAMPLE and TL_KIND_CALL. */
enum {
  TL_CALL_STACK = TL_N_SHARED_COLUMNS,
  /* The row in the trace's samples; for a call, of its first sample. */
  TL_CALL_SAMPLE,
  TL_N_CALL_COLUMNS,
};

enum {
  /* The row in the trace's events. */
  TL_MARK_EVENT = TL_N_SHARED_COLUMNS,
  TL_N_MARK_COLUMNS,
};

typedef struct TlZoomIndex TlZoomIndex;

typedef struct {
  TlTable table;
  TlZoomIndex *index;
  guint32 n_rows;
  /* The rows of one kind are numbered from 0, lane after lane. These are the ids in SQL. */
  guint32 first_id;
  TlTrackId track;
  guint32 depth;
  TlKind kind;
  /* For a lane of states, the label "Running". */
  TlStringId running;
} TlLane;

/* One row of a lane. With a NULL lane, it is no item. */
typedef struct {
  const TlLane *lane;
  guint32 row;
} TlItem;

static inline gint64
tl_lane_get(const TlLane *lane, guint column, guint32 row)
{
  return tl_table_get(&lane->table, column, row);
}

/* The first row that starts at or after @ts, or the number of rows. */
guint32 tl_lane_first_from(const TlLane *lane, gint64 ts);
/* The first row that ends after @ts or starts at or after it, or the number of rows. */
guint32 tl_lane_first_reaching(const TlLane *lane, gint64 ts);

static inline gint64
tl_item_get(TlItem item, guint column)
{
  return tl_lane_get(item.lane, column, item.row);
}

static inline gint64
tl_item_start(TlItem item)
{
  return tl_item_get(item, TL_COLUMN_TS);
}

static inline gint64
tl_item_end(TlItem item)
{
  return tl_item_start(item) + tl_item_get(item, TL_COLUMN_DUR);
}

static inline guint32
tl_item_id(TlItem item)
{
  return item.lane->first_id + item.row;
}

static inline bool
tl_item_equal(TlItem a, TlItem b)
{
  return a.lane == b.lane && (!a.lane || a.row == b.row);
}

/* The item of the lane above that contains @item. At depth 0 there is none. */
TlItem tl_item_parent(TlItem item);
