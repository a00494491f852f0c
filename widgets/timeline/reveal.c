/* Brings the selection into view. */
#include "timeline/timeline-private.h"

/* Something narrower than this, in units, is too small to make out. */
#define MIN_REVEALED_WIDTH 12
/* On each side, as a multiple of the thing's own length. */
#define REVEAL_MARGIN 2.0
#define FIT_MARGIN 0.06
/* An instant is zoomed to by this much each time. */
#define INSTANT_ZOOM 0.1

static void
scroll_to_rows(TlTimeline *self, bool pinned, TlRows rows)
{
  TlScene scene = tl_timeline_get_scene(self);
  TlRows area = tl_scene_area(&scene, pinned);
  /* Room for the heading that sticks to the top. */
  int margin = MIN(tl_style_size(scene.style, pinned ? 2 : 32), (area.bottom - area.top) / 3);
  int above = area.top + margin - rows.top;
  int below = rows.bottom - (area.bottom - margin / 3);
  int shift = above > 0 ? -above : CLAMP(below, 0, -above);

  /* What was far away is easier to find, and shows more context, away from the edge. */
  if (rows.bottom < area.top - margin || rows.top > area.bottom + 4 * margin)
    shift = rows.top - (area.top + (area.bottom - area.top) / 3);
  if (pinned)
    self->pinned_scroll = scene.pinned_scroll + shift;
  else if (self->vadjustment)
    gtk_adjustment_set_value(self->vadjustment, scene.scroll + shift);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
tl_timeline_scroll_to_selection(TlTimeline *self)
{
  TlScene scene = tl_timeline_get_scene(self);
  const TlBand *band = self->focused_band;
  TlRows rows;

  if (!band || !band->visible)
    return;
  if (!scene.selected.lane || !tl_scene_lane_rows(&scene, scene.selected.lane, &rows)) {
    rows = tl_scene_band_rows(&scene, band);
    rows.bottom = MIN(rows.bottom, rows.top + 3 * TL_LANE_HEIGHT);
  }

  TlRows area = tl_scene_area(&scene, band->pinned);
  TlRows sticky = {area.top, area.top};
  if (!band->pinned && !band->members)
    tl_scene_sticky_heading(&scene, &sticky);
  if (rows.top < sticky.bottom || rows.bottom > area.bottom)
    scroll_to_rows(self, band->pinned, rows);
}

static TlViewport
centred(TlViewport view, gint64 from, gint64 to)
{
  TlViewport moved = {.start = from, .span = view.span};

  return tl_viewport_pan(moved, MIN((double)(to - from) / view.span, 0.8) / 2 - 0.5);
}

void
tl_timeline_pan_to_item(TlTimeline *self, TlItem item)
{
  TlViewport view = tl_view_state_get_destination(self->state);

  if (tl_viewport_position(view, tl_item_end(item)) < 0.01 ||
      tl_viewport_position(view, tl_item_start(item)) > 0.99)
    tl_view_state_step_to(self->state, centred(view, tl_item_start(item), tl_item_end(item)));
}

static void
show_times(TlTimeline *self, gint64 from, gint64 to)
{
  TlViewport view = tl_view_state_get_destination(self->state);
  double share = (double)(to - from) / view.span;

  if (to > from && share * gtk_widget_get_width(GTK_WIDGET(self)) < MIN_REVEALED_WIDTH)
    view = tl_viewport_around(from, to, REVEAL_MARGIN);
  else if (share > 0.8)
    view = tl_viewport_around(from, to, share > 1 ? FIT_MARGIN : (1 / share - 1) / 2);
  else if (tl_viewport_position(view, from) < 0 || tl_viewport_position(view, to) > 1)
    view = centred(view, from, to);
  tl_view_state_jump_to(self->state, view);
}

bool
tl_timeline_selected_times(TlTimeline *self, gint64 *from, gint64 *to)
{
  TlItem item = tl_view_state_get_item(self->state);
  TlScope *range = tl_view_state_get_scope(self->state);
  gint64 moment = tl_view_state_get_moment(self->state, NULL);

  *from = item.lane ? tl_item_start(item) : moment != TL_NO_TIME ? moment : range->from;
  *to = item.lane ? tl_item_end(item) : moment != TL_NO_TIME ? moment : range->to;
  return item.lane || moment != TL_NO_TIME || range->ranged;
}

static TlTrackPlace
selected_place(TlTimeline *self)
{
  TlLayout *layout = tl_view_state_get_layout(self->state);
  TlItem item = tl_view_state_get_item(self->state);
  TlOwner owner;

  if (item.lane)
    return tl_layout_find_lane(layout, item.lane);
  if (tl_view_state_get_moment(self->state, &owner) != TL_NO_TIME)
    return (TlTrackPlace){tl_layout_find_owner(layout, owner)};
  return (TlTrackPlace){0};
}

void
tl_timeline_reveal(TlTimeline *self)
{
  TlTrackPlace place = selected_place(self);
  gint64 from;
  gint64 to;

  if (place.band) {
    if (tl_layout_expose(tl_view_state_get_layout(self->state), place.band, place.strip))
      tl_view_state_layout_changed(self->state);
    tl_timeline_focus_band(self, place.band);
    self->wants_reveal = true;
    gtk_widget_queue_resize(GTK_WIDGET(self));
  }
  if (tl_timeline_selected_times(self, &from, &to))
    show_times(self, from, to);
}

void
tl_timeline_zoom_to_selection(TlTimeline *self)
{
  TlViewport view = tl_view_state_get_destination(self->state);
  gint64 from;
  gint64 to;

  if (!tl_timeline_selected_times(self, &from, &to))
    return;
  view.span = MAX(view.span * INSTANT_ZOOM, TL_MIN_SPAN);
  tl_view_state_jump_to(self->state, to > from ? tl_viewport_around(from, to, FIT_MARGIN)
                                               : centred(view, from, to));
}
