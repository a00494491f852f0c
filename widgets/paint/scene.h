/* Everything that one frame of the timeline shows, and where each part of it is. Painting and
 * pointing share this geometry. Lengths are in units, from the timeline's top left corner. */
#pragma once

#include "analysis/scope.h"
#include "analysis/search.h"
#include "analysis/waits/waits.h"
#include "notes/notes.h"
#include "paint/layout.h"
#include "paint/style.h"

typedef struct {
  const TlLayout *layout;
  const TlStyle *style;
  int width;
  int height;
  TlViewport view;
  int scroll;
  int pinned_scroll;

  /* The rest is optional. */
  TlItem selected;
  /* TlLink items. */
  const GArray *links;
  const TlScope *range;
  bool has_moment;
  gint64 moment;
  const TlSearch *search;
  const TlWaits *waits;
  /* Stands out on every CPU. */
  TlUtid picked_thread;
  TlItem hovered;
  const TlBand *hovered_band;
  const TlNote *hovered_note;
  const TlBand *focused_band;
} TlScene;

typedef struct {
  int top;
  int bottom;
} TlRows;

#define TL_RULER_HEIGHT 26
/* The arrow at the left end of a band's name, with its indent, and the pin at the right. */
#define TL_FOLD_WIDTH 48
#define TL_PIN_WIDTH 24

/* The names are on the left, and the lanes take the rest. */
int tl_names_width(const TlStyle *style, int width);

static inline int
tl_scene_lanes_left(const TlScene *scene)
{
  return tl_names_width(scene->style, scene->width);
}

double tl_scene_x(const TlScene *scene, gint64 ts);
/* As in TlViewport. */
double tl_scene_position(const TlScene *scene, double x);

/* The row of the notes, right under the ruler. It is empty while there are none. */
TlRows tl_scene_flag_rows(const TlScene *scene);
/* Under that come the pinned bands, and under them the scrolling ones. */
TlRows tl_scene_area(const TlScene *scene, bool pinned);
/* Of a visible band, whether or not it is scrolled into view. */
TlRows tl_scene_band_rows(const TlScene *scene, const TlBand *band);
/* Of a lane, or else of the folded band or heading that hides it. False if it is filtered out. */
bool tl_scene_lane_rows(const TlScene *scene, const TlLane *lane, TlRows *rows);

/* The heading that stays at the top while its members scroll by, or NULL. */
TlBand *tl_scene_sticky_heading(const TlScene *scene, TlRows *rows);

/* Whether the selected range is over the band. */
bool tl_scene_band_in_range(const TlScene *scene, const TlBand *band);

/* NULL on the ruler and under the last band. */
TlBand *tl_scene_band_at(const TlScene *scene, double y);
/* What is drawn at a point, or close beside it. */
TlItem tl_scene_item_at(const TlScene *scene, double x, double y);
