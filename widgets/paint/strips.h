/* Draws one lane. Its summaries become a row of colours, one for each column of pixels, and that
 * row is repeated downwards: the cost is the same for ten rows of the trace as for ten million. */
#pragma once

#include "paint/canvas.h"
#include "paint/scene.h"

/* What the strips of one frame share. Lengths are in device pixels. */
typedef struct {
  TlCanvas *canvas;
  const TlScene *scene;
  const TlPalette *palette;
  int left;
  int n_columns;
  gint64 from;
  gint64 to;
  gint64 resolution;
  double columns_per_nanosecond;

  /* The background with the grid, then the same with the selected range; and the one in use. */
  TlColour *backgrounds;
  const TlColour *blank;
  /* Three rows to draw in. */
  TlColour *colours;
  TlBuffer summaries;
  TlBuffer labels;
  TlBuffer marks;
} TlStripPainter;

void tl_strip_painter_init(TlStripPainter *painter, TlCanvas *canvas, const TlScene *scene);
void tl_strip_painter_clear(TlStripPainter *painter);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlStripPainter, tl_strip_painter_clear)

/* Chooses the background for a band's strips. */
void tl_strip_painter_begin_band(TlStripPainter *painter, const TlBand *band);

/* The column of a time, from -1 to one past the last. */
static inline double
tl_strip_column(const TlStripPainter *painter, gint64 ts)
{
  const TlViewport *view = &painter->scene->view;
  double column = ((double)(ts - view->start) - view->fraction) * painter->columns_per_nanosecond;

  return CLAMP(column, -1, painter->n_columns + 1);
}

/* Each covers all of its rows. */
void tl_paint_boxes(TlStripPainter *painter, TlShownTrace *shown, const TlLane *lane, TlRows rows);
void tl_paint_states(TlStripPainter *painter, TlShownTrace *shown, const TlLane *lane, TlRows rows);
void tl_paint_counter(TlStripPainter *painter, const TlBand *band, const TlLane *lane, TlRows rows);

/* A bar for each of @n_columns levels from 0 to 1, standing on the bottom of @rows. */
void tl_paint_levels(TlCanvas *canvas, int left, TlRows rows, const float *levels, int n_columns,
                     TlColour colour);

/* The colour of a process on CPU lanes, or else of a thread that has none. */
TlColour tl_owner_colour(const TlPalette *palette, const TlTrace *trace, TlOwner owner);
