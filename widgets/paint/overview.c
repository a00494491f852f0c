#include "paint/strips.h"
#include "paint/timeline.h"

#include <math.h>

#define PADDING 6
#define MATCH_HEIGHT 8
#define HANDLE_WIDTH 2

static void
paint_matches(TlCanvas *canvas, const TlScene *whole, int y)
{
  const TlTrace *trace = tl_layout_trace(whole->layout);
  const bool *buckets = tl_search_buckets(whole->search);
  double left = tl_scene_x(whole, trace->start);
  double step = (tl_scene_x(whole, trace->end) - left) / TL_SEARCH_BUCKETS;

  for (int i = 0; i < TL_SEARCH_BUCKETS; i++) {
    if (buckets[i])
      tl_canvas_fill(canvas, (int)(left + i * step), y, 2, MATCH_HEIGHT,
                     whole->style->palette->match);
  }
}

void
tl_paint_overview(TlCanvas *canvas, const TlScene *scene)
{
  const TlPalette *palette = scene->style->palette;
  int scale = canvas->scale;
  int height = canvas->height / scale;
  int left = tl_scene_lanes_left(scene);
  int n_columns = MAX(canvas->width - left * scale, 1);
  g_autofree float *levels = g_new(float, n_columns);
  TlRows bars = {PADDING * scale, (height - 1) * scale};
  TlScene whole = *scene;

  whole.view = scene->layout->whole;
  tl_activity_measure(scene->layout->overview, whole.view, levels, n_columns);

  int from = (int)floor(tl_scene_x(&whole, scene->view.start));
  int to = (int)ceil(tl_scene_x(&whole, tl_viewport_time(scene->view, 1)));
  from = CLAMP(from, left, scene->width - 2 * HANDLE_WIDTH);
  to = CLAMP(to, from + 2 * HANDLE_WIDTH, scene->width);

  int first = MAX((from - left) * scale, 0);
  int n_inside = CLAMP((to - from) * scale, 0, n_columns - first);
  tl_canvas_fill(canvas, 0, 0, scene->width, height, palette->heading);
  tl_paint_levels(canvas, left * scale, bars, levels, n_columns,
                  tl_colour_mix(palette->heading, palette->dim_text, 80));
  tl_canvas_fill(canvas, from, 0, to - from, height, palette->background);
  tl_paint_levels(canvas, from * scale, bars, levels + first, n_inside,
                  tl_colour_mix(palette->background, palette->accent, 110));
  tl_canvas_fill(canvas, 0, height - 1, scene->width, 1, palette->border);

  if (scene->range) {
    int start = (int)tl_scene_x(&whole, scene->range->from);
    tl_canvas_fill(canvas, start, height - 3, (int)tl_scene_x(&whole, scene->range->to) - start + 1,
                   3, palette->accent);
  }
  if (scene->view.span < whole.view.span) {
    tl_canvas_fill(canvas, from, 0, HANDLE_WIDTH, height, palette->accent);
    tl_canvas_fill(canvas, to - HANDLE_WIDTH, 0, HANDLE_WIDTH, height, palette->accent);
  }
  if (scene->search)
    paint_matches(canvas, &whole, 1);
}
