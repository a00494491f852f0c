#include "paint/strips.h"

#include "paint/ruler.h"

#include <math.h>

/* Of 256. */
#define RANGE_TINT 40

static void
make_backgrounds(TlStripPainter *painter)
{
  const TlScene *scene = painter->scene;
  int scale = painter->canvas->scale;
  int n_columns = painter->n_columns;
  TlColour *plain = painter->backgrounds;
  TlColour *tinted = plain + n_columns;
  TlTicks ticks = tl_scene_ticks(scene);

  for (int column = 0; column < n_columns; column++)
    plain[column] = painter->palette->background;
  for (int i = 0; i < ticks.count; i++) {
    gint64 ts = tl_layout_trace(scene->layout)->start + ticks.first + i * ticks.step;
    int first = (int)tl_scene_x(scene, ts) * scale - painter->left;
    for (int column = MAX(first, 0); column < MIN(first + scale, n_columns); column++)
      plain[column] = painter->palette->grid;
  }

  double from = scene->range ? floor(tl_strip_column(painter, scene->range->from)) : 0;
  double to = scene->range ? tl_strip_column(painter, scene->range->to) : 0;
  for (int column = 0; column < n_columns; column++)
    tinted[column] = tl_colour_mix(plain[column], painter->palette->accent,
                                   column >= from && column < to ? RANGE_TINT : 0);
}

void
tl_strip_painter_init(TlStripPainter *painter, TlCanvas *canvas, const TlScene *scene)
{
  int scale = canvas->scale;
  int left = tl_scene_lanes_left(scene) * scale;
  int n_columns = MAX(canvas->width - left, 1);

  *painter = (TlStripPainter){
      .canvas = canvas,
      .scene = scene,
      .palette = scene->style->palette,
      .left = left,
      .n_columns = n_columns,
      .from = scene->view.start,
      .to = tl_viewport_time(scene->view, 1) + 1,
      .resolution = (gint64)(scene->view.span / n_columns),
      .columns_per_nanosecond = n_columns / scene->view.span,
      .backgrounds = g_new(TlColour, 2 * n_columns),
      .colours = g_new(TlColour, 3 * n_columns),
  };
  make_backgrounds(painter);
}

void
tl_strip_painter_begin_band(TlStripPainter *painter, const TlBand *band)
{
  painter->blank = painter->backgrounds +
                   (tl_scene_band_in_range(painter->scene, band) ? painter->n_columns : 0);
}

void
tl_strip_painter_clear(TlStripPainter *painter)
{
  g_free(painter->backgrounds);
  g_free(painter->colours);
  tl_buffer_clear(&painter->summaries);
  tl_buffer_clear(&painter->labels);
  tl_buffer_clear(&painter->marks);
}

void
tl_paint_levels(TlCanvas *canvas, int left, TlRows rows, const float *levels, int n_columns,
                TlColour colour)
{
  int run_start = 0;
  int run_height = 0;

  for (int column = 0; column <= n_columns; column++) {
    float level = column < n_columns ? levels[column] : 0;
    int height = level > 0
                     ? MAX((int)lroundf(level * (float)(rows.bottom - rows.top)), 2 * canvas->scale)
                     : 0;

    if (height != run_height) {
      tl_canvas_fill_pixels(canvas, left + run_start, rows.bottom - run_height, column - run_start,
                            run_height, colour);
      run_start = column;
      run_height = height;
    }
  }
}
