/* What is drawn over the lanes to show the selection. */
#include "paint/overlays.h"

#include "store/links.h"

#include <math.h>

#define ARROW_LENGTH 7
/* Cairo's coordinates have 24 bits, and a curve from far away looks the same from nearer. */
#define FAR 4000

static void
clip_to_lanes(cairo_t *cr, const TlScene *scene)
{
  int left = tl_scene_lanes_left(scene);

  cairo_rectangle(cr, left, 0, scene->width - left, scene->height);
  cairo_clip(cr);
}

static double
near_x(const TlScene *scene, gint64 ts)
{
  double x = tl_scene_x(scene, ts);

  return CLAMP(x, -FAR, scene->width + FAR);
}

static void
outline(cairo_t *cr, const TlScene *scene, TlItem item, bool pinned, double line_width)
{
  if (!item.lane)
    return;

  TlTrackPlace place = tl_layout_find_lane(scene->layout, item.lane);
  TlRows rows;
  if (place.band->pinned != pinned || !tl_scene_lane_rows(scene, item.lane, &rows) ||
      rows.bottom < 0 || rows.top > scene->height)
    return;

  gint64 end = tl_item_end(item);
  if (item.lane->kind == TL_KIND_COUNTER)
    end = item.row + 1 < item.lane->n_rows ? tl_item_start((TlItem){item.lane, item.row + 1})
                                           : tl_layout_trace(scene->layout)->end;

  double left = floor(near_x(scene, tl_item_start(item)));
  double right = floor(near_x(scene, end)) - 1;
  if (right - left < 4) {
    left = floor((left + right) / 2) - 3;
    right = left + 8;
  }
  cairo_set_line_width(cr, line_width);
  cairo_rectangle(cr, left + line_width / 2 - 1, rows.top + line_width / 2 - 1,
                  right - left - line_width + 2, rows.bottom - rows.top - line_width + 1);
  cairo_stroke(cr);
}

void
tl_paint_outlines(TlCanvas *canvas, const TlScene *scene, bool pinned)
{
  cairo_t *cr = canvas->cr;

  cairo_save(cr);
  clip_to_lanes(cr, scene);
  tl_set_colour(cr, scene->style->palette->text, 0.6);
  outline(cr, scene, scene->hovered, pinned, 1);
  tl_set_colour(cr, scene->style->palette->text, 1);
  outline(cr, scene, scene->selected, pinned, 2);
  cairo_restore(cr);
}

static double
near_y(const TlScene *scene, TlRows rows)
{
  double middle = ((double)rows.top + rows.bottom) / 2;

  return CLAMP(middle, -FAR, scene->height + FAR);
}

static void
draw_link(cairo_t *cr, const TlScene *scene, const TlLink *link)
{
  TlRows from_rows;
  TlRows to_rows;
  if (!tl_scene_lane_rows(scene, link->from.lane, &from_rows) ||
      !tl_scene_lane_rows(scene, link->to.lane, &to_rows))
    return;

  double from_x = near_x(scene, link->from_ts);
  double from_y = near_y(scene, from_rows);
  double to_x = near_x(scene, link->to_ts);
  double to_y = near_y(scene, to_rows);
  double bend = CLAMP(fabs(to_x - from_x) / 2, 24, 120);

  cairo_move_to(cr, from_x, from_y);
  cairo_curve_to(cr, from_x + bend, from_y, to_x - bend, to_y, to_x - ARROW_LENGTH, to_y);
  cairo_stroke(cr);
  cairo_arc(cr, from_x, from_y, 2.5, 0, 2 * G_PI);
  cairo_move_to(cr, to_x, to_y);
  cairo_rel_line_to(cr, -ARROW_LENGTH, -4);
  cairo_rel_line_to(cr, 0, 8);
  cairo_fill(cr);
}

static void
draw_time_line(TlCanvas *canvas, const TlScene *scene, gint64 ts)
{
  int x = (int)floor(near_x(scene, ts));

  if (x >= tl_scene_lanes_left(scene))
    tl_canvas_fill(canvas, x, 0, 1, scene->height, scene->style->palette->accent);
}

void
tl_paint_guides(TlCanvas *canvas, const TlScene *scene)
{
  cairo_t *cr = canvas->cr;

  tl_canvas_clip(canvas, tl_scene_area(scene, true).top, scene->height);
  if (scene->range) {
    draw_time_line(canvas, scene, scene->range->from);
    draw_time_line(canvas, scene, scene->range->to);
  }
  if (scene->has_moment)
    draw_time_line(canvas, scene, scene->moment);

  clip_to_lanes(cr, scene);
  tl_set_colour(cr, scene->style->palette->text, 0.9);
  cairo_set_line_width(cr, 1.5);
  for (guint i = 0; scene->links && i < scene->links->len; i++)
    draw_link(cr, scene, &g_array_index(scene->links, TlLink, i));
}
