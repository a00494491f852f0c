/* From a lane's summaries to columns of pixels, for the painters of boxes and of states. */
#pragma once

#include "paint/strips.h"
#include "store/zoom.h"

/* Of 256: how strong a colour is when its pixel is barely covered. */
#define FAINTEST 170

/* The columns from @left to before @right. */
typedef struct {
  int left;
  int right;
  bool thin;
} Columns;

static inline const TlSummary *
summarise(TlStripPainter *painter, const TlLane *lane, const TlSummary **end)
{
  gsize count =
      tl_zoom_summarise(lane, painter->from, painter->to, painter->resolution, &painter->summaries);

  *end = tl_buffer_items(&painter->summaries, TlSummary) + count;
  return tl_buffer_items(&painter->summaries, TlSummary);
}

/* Whatever is in view has at least one column, so that it never vanishes. */
static inline Columns
columns_of(const TlStripPainter *painter, const TlSummary *summary)
{
  double start = tl_strip_column(painter, summary->start);
  double end = tl_strip_column(painter, summary->end);
  int left = (int)(start + 1) - 1;
  int right = MAX((int)(end + 1) - 1, left + 1);
  bool thin = summary->end - summary->start <= painter->resolution;

  /* A thin summary that straddles two columns has rows in both. */
  if (thin && end > right)
    right++;
  return (Columns){MAX(left, 0), MIN(right, painter->n_columns), thin};
}

static inline void
fill(TlColour *colours, Columns columns, TlColour colour)
{
  for (int column = columns.left; column < columns.right; column++)
    colours[column] = colour;
}

/* Of 256, more the more of its pixel a summary covers. */
static inline guint
strength_of(const TlStripPainter *painter, const TlSummary *summary)
{
  float covered = summary->busy * (float)painter->columns_per_nanosecond;

  return FAINTEST + (guint)(MIN(covered * 2, 1) * (256 - FAINTEST));
}

static inline void
copy_rows(TlStripPainter *painter, int top, int bottom, const TlColour *colours)
{
  tl_canvas_fill_columns(painter->canvas, painter->left, top, painter->n_columns, bottom - top,
                         colours);
}
