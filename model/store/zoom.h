/* The zoom index: a summary of each few rows of a lane, and of each few summaries.
 *
 * A view descends it only as far as a summary is wider than a pixel, so what it reads depends on
 * the number of pixels and not of rows. It takes under three bytes a row. */
#pragma once

#include "store/lane.h"

#define TL_SUMMARY_MAX_PIXELS 3

/* One row, or neighbouring rows that together last no longer than the resolution. Sixteen of them
 * can last TL_SUMMARY_MAX_PIXELS times that. */
typedef struct {
  gint64 start;
  gint64 end;
  union {
    struct {
      /* The time that its busy rows cover: all but the idle task's, and states other than Running.
       */
      float busy;
      /* Higher for a better representative: negative for a row that is not busy. */
      float rank;
      /* Its representative, which is the longest busy row or else the longest. */
      guint32 row;
      guint32 label;
    };
    /* Of a counter. */
    struct {
      double least;
      double greatest;
    };
  };
} TlSummary;

/* Returns NULL for a lane too short to need an index. */
TlZoomIndex *tl_zoom_index_new(const TlLane *lane, TlArena *arena);

/* Replaces the content of @out with TlSummary items, in time order, that hold every row that
 * touches the times from @from to @to. Returns how many there are. */
gsize tl_zoom_summarise(const TlLane *lane, gint64 from, gint64 to, gint64 resolution,
                        TlBuffer *out);

/* The summary of a whole lane. */
TlSummary tl_zoom_total(const TlLane *lane);
