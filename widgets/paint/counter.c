/* A counter is a filled step chart. Where values share a pixel, it spans their least and greatest,
 * so that no spike is lost. */
#include "paint/strips.h"

#include "base/units.h"
#include "store/zoom.h"

#include <math.h>

typedef struct {
  TlStripPainter *painter;
  TlRows rows;
  double least;
  double greatest;
  TlColour area;
  TlColour line;
} Chart;

static int
row_of(const Chart *chart, double value)
{
  int top = chart->rows.top;
  int bottom = chart->rows.bottom - chart->painter->canvas->scale;
  double height = (value - chart->least) / (chart->greatest - chart->least);

  return isfinite(height) ? bottom - (int)lround(CLAMP(height, 0, 1) * (bottom - top)) : bottom;
}

/* The line goes through all values from @low to @high, and the area reaches from it to zero. */
static void
draw_step(const Chart *chart, int left, int right, double low, double high)
{
  TlCanvas *canvas = chart->painter->canvas;
  int top = row_of(chart, high);
  int bottom = row_of(chart, low) + canvas->scale;
  int zero = row_of(chart, 0) + canvas->scale;
  int x = chart->painter->left + MAX(left, 0);
  int width = right - MAX(left, 0);

  tl_canvas_fill_pixels(canvas, x, MIN(bottom, zero), width, MAX(zero - bottom, top - zero),
                        chart->area);
  tl_canvas_fill_pixels(canvas, x, top, width, bottom - top, chart->line);
}

static double
value_before(const TlLane *lane, gint64 ts, bool *found)
{
  guint32 row = tl_lane_first_from(lane, ts);

  *found = row > 0;
  return *found ? tl_cell_to_real(tl_lane_get(lane, TL_COLUMN_LABEL, row - 1)) : 0;
}

static void
draw_scale(const Chart *chart)
{
  const TlStripPainter *painter = chart->painter;
  const TlStyle *style = painter->scene->style;
  TlQuantity top = tl_format_number(chart->greatest);
  int width = (int)tl_font_measure(style->small, top.text) + 8;
  int height = tl_style_size(style, 14);
  int x = painter->left / style->scale;
  int y = chart->rows.top / style->scale;

  if (chart->rows.bottom - chart->rows.top < height * style->scale)
    return;
  tl_set_colour(painter->canvas->cr, painter->palette->background, 0.75);
  cairo_rectangle(painter->canvas->cr, x, y, width, height);
  cairo_fill(painter->canvas->cr);
  tl_set_colour(painter->canvas->cr, painter->palette->dim_text, 1);
  tl_font_draw(style->small, painter->canvas->cr, top.text, x + 4, y + height / 2.0, width);
}

void
tl_paint_counter(TlStripPainter *painter, const TlBand *band, const TlLane *lane, TlRows rows)
{
  const TlPalette *palette = painter->palette;
  TlColour hue = palette->hues[tl_hue_of(band->title)];
  TlSummary total = tl_zoom_total(lane);
  Chart chart = {painter,
                 rows,
                 MIN(total.least, 0),
                 MAX(total.greatest, 0),
                 tl_colour_mix(palette->background, hue, 130),
                 tl_colour_mix(hue, palette->text, 56)};
  gsize count =
      tl_zoom_summarise(lane, painter->from, painter->to, painter->resolution, &painter->summaries);
  bool has_value;
  double value = value_before(lane, painter->from, &has_value);
  int column = 0;

  tl_canvas_fill_columns(painter->canvas, painter->left, rows.top, painter->n_columns,
                         rows.bottom - rows.top, painter->blank);

  const TlSummary *summary = tl_buffer_items(&painter->summaries, TlSummary);
  for (const TlSummary *end = summary + count; summary < end; column++) {
    int first = (int)floor(tl_strip_column(painter, summary->start));
    double low = has_value ? value : summary->least;
    double high = low;

    if (has_value)
      draw_step(&chart, column, first, value, value);
    for (column = first; summary < end && tl_strip_column(painter, summary->start) < column + 1;
         summary++) {
      low = MIN(low, summary->least);
      high = MAX(high, summary->greatest);
    }
    draw_step(&chart, column, column + 1, low, high);
    value = summary[-1].least == summary[-1].greatest
                ? summary[-1].least
                : value_before(lane, summary[-1].end + 1, &has_value);
    has_value = true;
  }

  gint64 trace_end = tl_layout_trace(painter->scene->layout)->end;
  if (has_value)
    draw_step(&chart, column, (int)tl_strip_column(painter, trace_end), value, value);
  draw_scale(&chart);
}
