#include "paint/scene.h"

#include "store/zoom.h"

#include <math.h>

/* How far from a thin item the pointer can be. */
#define REACH 4.0
#define FLAGS_HEIGHT 22

int
tl_names_width(const TlStyle *style, int width)
{
  int wanted = CLAMP(width / 6, tl_style_size(style, 160), tl_style_size(style, 260));

  return MIN(wanted, width / 2);
}

double
tl_scene_x(const TlScene *scene, gint64 ts)
{
  int left = tl_scene_lanes_left(scene);

  return left + tl_viewport_position(scene->view, ts) * (scene->width - left);
}

double
tl_scene_position(const TlScene *scene, double x)
{
  int left = tl_scene_lanes_left(scene);

  return (x - left) / MAX(scene->width - left, 1);
}

TlRows
tl_scene_flag_rows(const TlScene *scene)
{
  const GPtrArray *notes = scene->layout->notes;
  int top = tl_style_size(scene->style, TL_RULER_HEIGHT);
  int bottom = top + (notes && notes->len ? tl_style_size(scene->style, FLAGS_HEIGHT) : 0);

  return (TlRows){MIN(top, scene->height), MIN(bottom, scene->height)};
}

TlRows
tl_scene_area(const TlScene *scene, bool pinned)
{
  const TlLayout *layout = scene->layout;
  int top = tl_scene_flag_rows(scene).bottom;
  int room = scene->height - top;
  int divide = top + MIN(layout->pinned_height, MAX(room / 2, room - layout->scrolling_height));

  return pinned ? (TlRows){top, divide} : (TlRows){divide, scene->height};
}

static int
area_origin(const TlScene *scene, bool pinned)
{
  return tl_scene_area(scene, pinned).top - (pinned ? scene->pinned_scroll : scene->scroll);
}

TlRows
tl_scene_band_rows(const TlScene *scene, const TlBand *band)
{
  int top = area_origin(scene, band->pinned) + band->y;

  return (TlRows){top, top + band->height};
}

bool
tl_scene_lane_rows(const TlScene *scene, const TlLane *lane, TlRows *rows)
{
  TlTrackPlace place = tl_layout_find_lane(scene->layout, lane);
  const TlBand *band = place.band;

  if (band->visible) {
    const TlStrip *strip = tl_band_strip(band, MIN(place.strip, band->n_shown_strips - 1));
    int top = tl_scene_band_rows(scene, band).top + strip->y;
    *rows = (TlRows){top, top + strip->height};
    return true;
  }
  *rows = tl_scene_band_rows(scene, band->heading);
  return band->heading->visible && band->heading->folded;
}

bool
tl_scene_band_in_range(const TlScene *scene, const TlBand *band)
{
  if (!scene->range || band->shown->trace != scene->range->trace)
    return false;
  if (band->members)
    return band->folded && tl_scene_band_in_range(scene, band->members->pdata[0]);
  return tl_scope_has_track(scene->range, tl_band_strip(band, 0)->lane->track);
}

static TlBand *
band_in_area(const TlScene *scene, bool pinned, int y)
{
  const TlLayout *layout = scene->layout;
  guint first = pinned ? 0 : layout->n_pinned;
  guint end = pinned ? layout->n_pinned : layout->bands->len;
  if (first == end)
    return NULL;

  y -= area_origin(scene, pinned);
  TlBand *band = layout->bands->pdata[tl_layout_band_index_at(layout, first, end, y)];
  return y < band->y + band->height ? band : NULL;
}

TlBand *
tl_scene_sticky_heading(const TlScene *scene, TlRows *rows)
{
  int top = tl_scene_area(scene, false).top;
  TlBand *first = band_in_area(scene, false, top);
  if (!first)
    return NULL;

  TlBand *heading = first->heading ? first->heading : first;
  TlBand *below = band_in_area(scene, false, top + heading->height);
  int bottom = top + heading->height;
  if (below && below->members)
    bottom = MIN(bottom, tl_scene_band_rows(scene, below).top);
  *rows = (TlRows){bottom - heading->height, bottom};
  return heading;
}

TlBand *
tl_scene_band_at(const TlScene *scene, double y)
{
  TlRows pinned = tl_scene_area(scene, true);
  TlRows sticky;

  if (y < pinned.top)
    return NULL;
  if (y < pinned.bottom)
    return band_in_area(scene, true, (int)y);

  TlBand *heading = tl_scene_sticky_heading(scene, &sticky);
  return heading && y < sticky.bottom ? heading : band_in_area(scene, false, (int)y);
}

static TlItem
nearest_in_lane(const TlScene *scene, const TlLane *lane, double x)
{
  g_auto(TlBuffer) buffer = {0};
  double unit_time = scene->view.span / (scene->width - tl_scene_lanes_left(scene));
  gsize count = tl_zoom_summarise(
      lane, tl_viewport_time(scene->view, tl_scene_position(scene, x - REACH)) - 1,
      tl_viewport_time(scene->view, tl_scene_position(scene, x + REACH)) + 1,
      (gint64)(unit_time / scene->style->scale), &buffer);
  TlItem nearest = {0};
  double least = REACH;

  for (gsize i = 0; i < count; i++) {
    const TlSummary *summary = &tl_buffer_items(&buffer, TlSummary)[i];
    double left = tl_scene_x(scene, summary->start);
    double right = MAX(tl_scene_x(scene, summary->end), left + 1);
    double distance = fmax(fmax(left - x, x - right), 0);
    bool blank = lane->kind == TL_KIND_SCHED && summary->rank < 0;

    if (distance < least && !blank) {
      nearest = (TlItem){lane, summary->row};
      least = distance;
    }
  }
  return nearest;
}

TlItem
tl_scene_item_at(const TlScene *scene, double x, double y)
{
  const TlBand *band = tl_scene_band_at(scene, y);
  if (!band || band->members || x < tl_scene_lanes_left(scene))
    return (TlItem){0};

  int y_in_band = (int)y - tl_scene_band_rows(scene, band).top;
  const TlLane *lane = tl_band_strip(band, tl_band_strip_index_at(band, y_in_band))->lane;
  if (lane->kind != TL_KIND_COUNTER)
    return nearest_in_lane(scene, lane, x);

  guint32 after =
      tl_lane_first_from(lane, tl_viewport_time(scene->view, tl_scene_position(scene, x)) + 1);
  return after ? (TlItem){lane, after - 1} : (TlItem){0};
}
