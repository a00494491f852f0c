/* Moves the selection and the focus by keyboard. */
#include "timeline/timeline-private.h"

static bool
is_blank(TlItem item)
{
  return item.lane->kind == TL_KIND_SCHED && tl_item_get(item, TL_COLUMN_LABEL) == TL_IDLE_UTID;
}

/* The first item that is drawn, from @row on in that direction. */
static TlItem
drawn_item_from(const TlLane *lane, guint32 row, bool forward)
{
  for (; row < lane->n_rows; row += forward ? 1 : -1) {
    if (!is_blank((TlItem){lane, row}))
      return (TlItem){lane, row};
  }
  return (TlItem){0};
}

/* The first item that overlaps the times, or no item. */
static TlItem
item_within(const TlLane *lane, gint64 from, gint64 to)
{
  TlItem item = drawn_item_from(lane, tl_lane_first_reaching(lane, from), true);

  return item.lane && (tl_item_start(item) < to || tl_item_start(item) == from) ? item
                                                                                : (TlItem){0};
}

static void
move_to(TlTimeline *self, TlItem item)
{
  tl_timeline_pick_item(self, item);
  tl_timeline_pan_to_item(self, item);
}

static void
focus_neighbouring_band(TlTimeline *self, bool down)
{
  TlScene scene = tl_timeline_get_scene(self);
  const GPtrArray *bands = scene.layout->bands;
  TlBand *band = self->focused_band;

  if (!band || !band->visible)
    band = tl_scene_band_at(&scene, tl_scene_area(&scene, true).top);
  else if (down ? band->index + 1 < bands->len : band->index > 0)
    band = bands->pdata[down ? band->index + 1 : band->index - 1];
  tl_view_state_select_item(self->state, (TlItem){0});
  tl_timeline_focus_band(self, band);
  tl_timeline_scroll_to_selection(self);
}

void
tl_timeline_step_sideways(TlTimeline *self, bool forward)
{
  TlItem item = tl_view_state_get_item(self->state);
  TlBand *band = self->focused_band;

  if (item.lane) {
    item = drawn_item_from(item.lane, forward ? item.row + 1 : item.row - 1, forward);
  } else if (!band || !band->visible) {
    focus_neighbouring_band(self, true);
    return;
  } else if (band->members) {
    band->folded = !forward;
    tl_timeline_arrange(self);
    return;
  } else {
    const TlLane *lane = tl_band_strip(band, 0)->lane;
    gint64 edge = tl_viewport_time(tl_view_state_get_destination(self->state), forward ? 0 : 1);
    item = drawn_item_from(
        lane, forward ? tl_lane_first_reaching(lane, edge) : tl_lane_first_from(lane, edge) - 1,
        forward);
  }

  if (item.lane)
    move_to(self, item);
  else
    gtk_widget_error_bell(GTK_WIDGET(self));
}

/* Within a chart this finds the parent or the first child, and from a chart's edge it goes on to
 * the thread's states, its other layers, and then the next band. */
void
tl_timeline_step_vertically(TlTimeline *self, bool down)
{
  TlLayout *layout = tl_view_state_get_layout(self->state);
  TlItem item = tl_view_state_get_item(self->state);
  TlItem next = {0};

  if (!item.lane) {
    focus_neighbouring_band(self, down);
    return;
  }

  TlTrackPlace place = tl_layout_find_lane(layout, item.lane);
  for (guint strip = place.strip; !next.lane;) {
    strip += down ? 1 : -1;
    if (strip >= place.band->strips->len) {
      focus_neighbouring_band(self, down);
      return;
    }
    next =
        item_within(tl_band_strip(place.band, strip)->lane, tl_item_start(item), tl_item_end(item));
    if (next.lane && tl_layout_expose(layout, place.band, strip))
      tl_view_state_layout_changed(self->state);
  }
  move_to(self, next);
}

void
tl_timeline_follow_link(TlTimeline *self, bool forward)
{
  const GArray *links = tl_view_state_get_links(self->state);
  TlItem item = tl_view_state_get_item(self->state);

  for (guint i = 0; i < links->len; i++) {
    TlLink link = g_array_index(links, TlLink, i);
    if (tl_item_equal(forward ? link.from : link.to, item)) {
      tl_view_state_reveal_item(self->state, forward ? link.to : link.from);
      return;
    }
  }
  gtk_widget_error_bell(GTK_WIDGET(self));
}
