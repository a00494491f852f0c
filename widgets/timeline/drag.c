/* Dragging: to select a range or move its ends, to pan, and to resize a band. */
#include "controls.h"
#include "timeline/timeline-private.h"

#include <math.h>

#define GRIP 3
#define DRAG_THRESHOLD 4

TlDragKind
tl_timeline_drag_kind_at(TlTimeline *self, double x, double y, TlBand **band)
{
  TlScene scene = tl_timeline_get_scene(self);

  if (x < tl_scene_lanes_left(&scene)) {
    *band = tl_scene_band_at(&scene, y - GRIP);
    bool on_edge =
        *band && !(*band)->members && fabs(y - tl_scene_band_rows(&scene, *band).bottom) < GRIP;
    return on_edge ? TL_DRAG_RESIZE : TL_DRAG_NONE;
  }

  *band = tl_scene_band_at(&scene, y);
  if (scene.range && (fabs(x - tl_scene_x(&scene, scene.range->from)) <= GRIP ||
                      fabs(x - tl_scene_x(&scene, scene.range->to)) <= GRIP))
    return TL_DRAG_RANGE_EDGE;
  return TL_DRAG_RANGE;
}

static gint64
time_at(const TlScene *scene, double x)
{
  double position = tl_scene_position(scene, x);
  gint64 ts = tl_viewport_time(scene->view, CLAMP(position, 0, 1));

  return MAX(ts, tl_layout_trace(scene->layout)->start);
}

static void
decide(TlTimeline *self, GtkGestureSingle *gesture)
{
  TlDrag *drag = &self->drag;
  TlScene scene = tl_timeline_get_scene(self);
  GtkEventController *controller = GTK_EVENT_CONTROLLER(gesture);
  GdkDevice *device = gtk_event_controller_get_current_event_device(controller);

  drag->kind = tl_timeline_drag_kind_at(self, drag->x, drag->y, &drag->band);
  if (gtk_gesture_single_get_current_button(gesture) == GDK_BUTTON_MIDDLE ||
      gtk_event_controller_get_current_event_state(controller) & GDK_SHIFT_MASK ||
      (device && gdk_device_get_source(device) == GDK_SOURCE_TOUCHSCREEN))
    drag->kind = TL_DRAG_PAN;

  drag->view = scene.view;
  drag->scroll = scene.scroll;
  drag->anchor = time_at(&scene, drag->x);
  if (drag->kind == TL_DRAG_PAN) {
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "grabbing");
  } else if (drag->kind == TL_DRAG_RESIZE) {
    drag->stretch = drag->band->stretch;
    drag->band_height = drag->band->height;
  } else if (drag->kind == TL_DRAG_RANGE_EDGE) {
    bool at_start = fabs(drag->x - tl_scene_x(&scene, scene.range->from)) <= GRIP;
    drag->anchor = at_start ? scene.range->to : scene.range->from;
  }
  gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_CLAIMED);
}

/* A drag that starts on the ruler, or under the last band, is over all the tracks: none. */
static void
list_dragged_tracks(const TlDrag *drag, const TlScene *scene, double y, GArray *tracks)
{
  const GPtrArray *bands = scene->layout->bands;
  const TlBand *last =
      tl_scene_band_at(scene, CLAMP(y, tl_scene_area(scene, true).top, scene->height - 1));
  guint other = last ? last->index : bands->len - 1;

  if (!drag->band || !drag->band->visible)
    return;
  for (guint i = MIN(drag->band->index, other); i <= MAX(drag->band->index, other); i++) {
    const TlBand *band = bands->pdata[i];
    /* An open heading stands for its members only if the drag stays on it. */
    bool counts = !band->members || band->folded || other == drag->band->index;
    if (counts && band->shown->trace == tl_layout_trace(scene->layout))
      tl_band_list_tracks(band, tracks);
  }
}

static void
update_range(TlTimeline *self, double x, double y)
{
  TlDrag *drag = &self->drag;
  TlScene scene = tl_timeline_get_scene(self);
  const TlScope *before = tl_view_state_get_scope(self->state);
  g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(TlTrackId));
  gint64 ts = time_at(&scene, x);

  if (drag->kind == TL_DRAG_RANGE)
    list_dragged_tracks(drag, &scene, y, tracks);
  for (TlTrackId id = 1;
       drag->kind == TL_DRAG_RANGE_EDGE && before->tracks && id < before->trace->track_limit;
       id++) {
    if (before->tracks[id])
      g_array_append_val(tracks, id);
  }

  g_clear_pointer(&drag->range, tl_scope_unref);
  drag->range = tl_scope_new(before->trace, MIN(ts, drag->anchor), MAX(ts, drag->anchor),
                             tracks->len ? (TlTrackId *)(gpointer)tracks->data : NULL, tracks->len);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
on_begin(TlTimeline *self, double x, double y, GtkGestureSingle *gesture)
{
  if (gtk_gesture_single_get_current_button(gesture) <= GDK_BUTTON_MIDDLE)
    self->drag = (TlDrag){.kind = TL_DRAG_UNDECIDED, .x = x, .y = y};
}

static void
on_update(TlTimeline *self, double dx, double dy, GtkGestureSingle *gesture)
{
  TlDrag *drag = &self->drag;

  if (drag->kind == TL_DRAG_UNDECIDED && hypot(dx, dy) >= DRAG_THRESHOLD)
    decide(self, gesture);

  if (drag->kind == TL_DRAG_PAN) {
    TlScene scene = tl_timeline_get_scene(self);
    double amount = tl_scene_position(&scene, 0) - tl_scene_position(&scene, dx);
    tl_view_state_set_viewport(self->state, tl_viewport_pan(drag->view, amount));
    gtk_adjustment_set_value(self->vadjustment, drag->scroll - dy);
  } else if (drag->kind == TL_DRAG_RESIZE) {
    tl_timeline_stretch_band(self, drag->band, drag->stretch * (1 + dy / drag->band_height));
  } else if (drag->kind == TL_DRAG_RANGE || drag->kind == TL_DRAG_RANGE_EDGE) {
    update_range(self, drag->x + dx, drag->y + dy);
  }
}

void
tl_timeline_cancel_drag(TlTimeline *self)
{
  g_clear_pointer(&self->drag.range, tl_scope_unref);
  self->drag.kind = TL_DRAG_NONE;
  gtk_widget_set_cursor(GTK_WIDGET(self), NULL);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* The panels get the range only now, so that they do not start afresh at every motion. */
static void
on_end(TlTimeline *self)
{
  if (self->drag.range && self->drag.range->to > self->drag.range->from) {
    tl_timeline_focus_band(self, NULL);
    tl_timeline_pick_range(self, self->drag.range);
  }
  tl_timeline_cancel_drag(self);
}

void
tl_timeline_init_drag(TlTimeline *self)
{
  GtkGesture *gesture = gtk_gesture_drag_new();

  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(gesture), 0);
  tl_add_controller(self, gesture, "drag-begin", G_CALLBACK(on_begin));
  g_signal_connect_swapped(gesture, "drag-update", G_CALLBACK(on_update), self);
  g_signal_connect_swapped(gesture, "drag-end", G_CALLBACK(on_end), self);
  g_signal_connect_swapped(gesture, "cancel", G_CALLBACK(tl_timeline_cancel_drag), self);
}
