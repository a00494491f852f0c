#include "paint/waits/chain.h"

#include <math.h>

/* Of steps that start in the same unit of width, the rest are skipped. */
#define MAX_STEPS_A_COLUMN 3
/* The least room that an arrow needs from the one before it. */
#define ARROW_SPACING 12
#define HEAD_LENGTH 7
#define HEAD_HALF_WIDTH 4.0
#define OUTLINE 2
/* No state, range or search has it, and it stands out on light and on dark. */
#define COLOUR 0xd433d4

/* Where a step is on screen. */
typedef struct {
  int left;
  int right;
  TlRows rows;
  /* The part of the timeline in which its rows can be seen. */
  TlRows area;
  /* Its track is not filtered out. */
  bool shown;
} Place;

typedef struct {
  TlCanvas *canvas;
  const TlScene *scene;
  const TlWaits *waits;
  int lanes_left;
  /* A heading that covers the top of the scrolling part, and where. */
  const TlBand *sticky;
  TlRows sticky_rows;
  int last_arrow;
} Painter;

static int
column_of(const Painter *painter, gint64 ts)
{
  double x = floor(tl_scene_x(painter->scene, ts));

  return (int)CLAMP(x, painter->lanes_left - 1, painter->scene->width + 1);
}

static Place
find_place(const Painter *painter, guint32 index)
{
  const TlScene *scene = painter->scene;
  const TlWaitStep *step = tl_waits_step(painter->waits, index);
  const TlLane *lane = painter->waits->trace->threads[step->utid].states;
  Place place = {column_of(painter, step->ts),
                 column_of(painter, tl_waits_step_end(painter->waits, index))};

  place.shown = lane && tl_scene_lane_rows(scene, lane, &place.rows);
  if (!place.shown)
    return place;

  const TlBand *band = tl_layout_find_lane(scene->layout, lane).band;
  place.area = tl_scene_area(scene, band->visible && band->pinned);
  if (!band->visible && band->heading == painter->sticky)
    place.rows = painter->sticky_rows;
  else if (painter->sticky && !band->pinned)
    place.area.top = painter->sticky_rows.bottom;
  return place;
}

static void
fill_within(const Painter *painter, const Place *place, int top, int bottom)
{
  int left = MAX(place->left, painter->lanes_left);
  int right = MIN(MAX(place->right, place->left + 1), painter->scene->width);

  top = MAX(top, place->area.top);
  bottom = MIN(bottom, place->area.bottom);
  if (left < right && top < bottom)
    tl_canvas_fill(painter->canvas, left, top, right - left, bottom - top, COLOUR);
}

/* Lines above and below leave the state's own colour and shape to be seen. */
static void
draw_stretch(const Painter *painter, const Place *place)
{
  fill_within(painter, place, place->rows.top - OUTLINE, place->rows.top);
  fill_within(painter, place, place->rows.bottom - 1, place->rows.bottom - 1 + OUTLINE);
}

/* It goes from edge to edge, and stops at the timeline's for a thread that is scrolled away. */
static void
draw_arrow(Painter *painter, const Place *from, const Place *to)
{
  cairo_t *cr = painter->canvas->cr;
  bool down = to->rows.top > from->rows.top;
  int start = CLAMP(down ? from->rows.top : from->rows.bottom, from->area.top, from->area.bottom);
  int edge = down ? to->rows.top - OUTLINE : to->rows.bottom - 1 + OUTLINE;
  int tip = CLAMP(edge, to->area.top, to->area.bottom);
  int back = tip > start ? -HEAD_LENGTH : HEAD_LENGTH;

  if (to->rows.top == from->rows.top || tip == start || to->left <= painter->lanes_left)
    return;
  cairo_rectangle(cr, to->left - 1, start, 2, tip + back / 2.0 - start);
  cairo_fill(cr);
  cairo_move_to(cr, to->left, tip);
  cairo_rel_line_to(cr, -HEAD_HALF_WIDTH, back);
  cairo_rel_line_to(cr, 2 * HEAD_HALF_WIDTH, 0);
  cairo_fill(cr);
}

/* Where hand-overs crowd together, arrows would hide the tracks between the threads. */
static void
join(Painter *painter, const Place *from, const Place *to)
{
  if (!from->shown || !to->shown || from->rows.top == to->rows.top)
    return;
  if (to->left - painter->last_arrow >= ARROW_SPACING || to->right - to->left >= ARROW_SPACING)
    draw_arrow(painter, from, to);
  painter->last_arrow = to->left;
}

static guint32
index_at_column(const Painter *painter, int x)
{
  const TlScene *scene = painter->scene;

  return tl_waits_index_at(painter->waits,
                           tl_viewport_time(scene->view, tl_scene_position(scene, x)));
}

void
tl_paint_wait_chain(TlCanvas *canvas, const TlScene *scene, const TlWaits *waits)
{
  Painter painter = {canvas, scene, waits, tl_scene_lanes_left(scene)};
  guint32 first = index_at_column(&painter, painter.lanes_left - 1);
  Place last = {0};
  guint n_in_column = 0;

  painter.sticky = tl_scene_sticky_heading(scene, &painter.sticky_rows);
  tl_canvas_clip(canvas, tl_scene_area(scene, true).top, scene->height);
  tl_set_colour(canvas->cr, COLOUR, 1);
  for (guint32 index = first - (first > 0); index < tl_waits_count(waits);) {
    Place place = find_place(&painter, index);
    if (place.left >= scene->width)
      break;

    if (place.shown)
      draw_stretch(&painter, &place);
    join(&painter, &last, &place);
    n_in_column = place.left == last.left ? n_in_column + 1 : 1;
    last = place;
    index++;
    if (n_in_column >= MAX_STEPS_A_COLUMN && place.right == place.left) {
      guint32 reaching = index_at_column(&painter, place.left + 1);

      last.shown &= reaching <= index;
      index = MAX(index, reaching);
    }
  }
}
