/* Hovering, clicks, the wheel and pinching. */
#include "controls.h"
#include "paint/flags.h"
#include "timeline/timeline-private.h"

#include <math.h>

#define WHEEL_ZOOM 1.45
#define WHEEL_PAN 0.1
/* How far a touchpad scrolls, in units, to do what one notch of a wheel does. */
#define TOUCHPAD_NOTCH 30.0
/* The events of one swipe follow each other within this time. */
#define SWIPE_GAP (150 * G_TIME_SPAN_MILLISECOND)
/* A panel opens no higher than this, as a share of the window. */
#define PANEL_TOP 0.6
#define BUTTON_BACK 8
#define BUTTON_FORWARD 9

static void
on_motion(TlTimeline *self, double x, double y)
{
  /* GTK repeats the last position after each frame. */
  if (self->has_pointer && x == self->pointer_x && y == self->pointer_y)
    return;

  self->has_pointer = true;
  self->pointer_x = x;
  self->pointer_y = y;
  if (self->drag.kind <= TL_DRAG_UNDECIDED) {
    TlBand *band;
    TlDragKind kind = tl_timeline_drag_kind_at(self, x, y, &band);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), kind == TL_DRAG_RESIZE       ? "row-resize"
                                                      : kind == TL_DRAG_RANGE_EDGE ? "col-resize"
                                                                                   : NULL);
  }
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
on_leave(TlTimeline *self)
{
  self->has_pointer = false;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
click_name(TlTimeline *self, const TlScene *scene, TlBand *band, double x)
{
  bool on_pin = !band->members && x >= tl_scene_lanes_left(scene) - TL_PIN_WIDTH;

  tl_view_state_select_item(self->state, (TlItem){0});
  tl_timeline_focus_band(self, band);
  if (on_pin)
    gtk_widget_activate_action(GTK_WIDGET(self), "timeline.toggle-pin", NULL);
  else if (band->members || x < TL_FOLD_WIDTH)
    gtk_widget_activate_action(GTK_WIDGET(self), "timeline.toggle-fold", NULL);
}

static gboolean
pick_selected_item(gpointer data)
{
  TlTimeline *self = data;

  tl_timeline_pick_item(self, tl_view_state_get_item(self->state));
  return G_SOURCE_REMOVE;
}

/* Low in the window, the panel that a pick opens would take the second click of two. */
static void
click_item(TlTimeline *self, TlItem item, double y)
{
  GtkWidget *widget = GTK_WIDGET(self);
  GtkWidget *window = GTK_WIDGET(gtk_widget_get_root(widget));
  int double_click_time;

  gtk_widget_translate_coordinates(widget, window, 0, y, NULL, &y);
  if (y < gtk_widget_get_height(window) * PANEL_TOP) {
    tl_timeline_pick_item(self, item);
    return;
  }
  g_object_get(gtk_widget_get_settings(widget), "gtk-double-click-time", &double_click_time, NULL);
  tl_view_state_select_item(self->state, item);
  g_clear_handle_id(&self->pick_timer, g_source_remove);
  self->pick_timer = g_timeout_add(double_click_time, pick_selected_item, self);
}

static void
click_primary(TlTimeline *self, int n_presses, double x, double y)
{
  TlScene scene = tl_timeline_get_scene(self);
  TlBand *band = tl_scene_band_at(&scene, y);
  TlItem item = tl_scene_item_at(&scene, x, y);
  const TlNote *note = tl_scene_note_at(&scene, x, y);
  TlBand *resized;

  if (note) {
    tl_view_state_select_times(self->state, note->ts, note->ts + note->dur);
    tl_timeline_edit_note(self, note);
  } else if (tl_timeline_drag_kind_at(self, x, y, &resized) == TL_DRAG_RESIZE && n_presses == 2) {
    tl_timeline_stretch_band(self, resized, 1);
  } else if (band && (band->members || x < tl_scene_lanes_left(&scene))) {
    click_name(self, &scene, band, x);
  } else if (n_presses == 2) {
    pick_selected_item(self);
    tl_timeline_zoom_to_selection(self);
  } else if (item.lane) {
    click_item(self, item, y);
  } else {
    /* The range stays for a click inside it, which may be the first of two. */
    if (scene.range &&
        (x < tl_scene_x(&scene, scene.range->from) || x > tl_scene_x(&scene, scene.range->to)))
      tl_view_state_set_scope(self->state, NULL);
    tl_view_state_select_item(self->state, (TlItem){0});
    tl_timeline_focus_band(self, NULL);
  }
}

static void
on_pressed(TlTimeline *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  guint button = gtk_gesture_single_get_current_button(gesture);

  gtk_widget_grab_focus(GTK_WIDGET(self));
  if (button == BUTTON_BACK || button == BUTTON_FORWARD)
    tl_view_state_travel(self->state, button == BUTTON_FORWARD);
}

static void
click_secondary(TlTimeline *self, double x, double y)
{
  TlScene scene = tl_timeline_get_scene(self);

  tl_view_state_select_item(self->state, tl_scene_item_at(&scene, x, y));
  tl_timeline_focus_band(self, tl_scene_band_at(&scene, y));
  tl_timeline_show_menu(self, x, y);
}

static void
on_released(TlTimeline *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  guint button = gtk_gesture_single_get_current_button(gesture);

  if (button == GDK_BUTTON_PRIMARY)
    click_primary(self, n_presses, x, y);
  else if (button == GDK_BUTTON_SECONDARY)
    click_secondary(self, x, y);
}

static bool
scroll_pinned(TlTimeline *self, const TlScene *scene, double notches)
{
  TlRows area = tl_scene_area(scene, true);

  if (self->pointer_y >= area.bottom || scene->layout->pinned_height <= area.bottom - area.top)
    return false;
  self->pinned_scroll = scene->pinned_scroll + (int)lround(notches * 3 * TL_LANE_HEIGHT);
  gtk_widget_queue_draw(GTK_WIDGET(self));
  return true;
}

static gboolean
on_scroll(TlTimeline *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller));
  bool wheel = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;
  TlScene scene = tl_timeline_get_scene(self);
  double notches = wheel ? dy : dy / TOUCHPAD_NOTCH;

  if (modifiers & GDK_CONTROL_MASK) {
    tl_timeline_zoom(self, pow(WHEEL_ZOOM, notches));
    return TRUE;
  }

  /* Given one event of a sideways swipe, the scrolled window would capture all the rest. */
  bool swiping = !wheel && g_get_monotonic_time() - self->swipe_time < SWIPE_GAP;
  bool shifted = modifiers & GDK_SHIFT_MASK;
  bool sideways = fabs(dx) > fabs(dy) || (swiping && !shifted);

  if (sideways)
    self->swipe_time = g_get_monotonic_time();
  else if (!shifted)
    return scroll_pinned(self, &scene, notches);

  double amount = (sideways ? dx : dy) * (wheel ? WHEEL_PAN : WHEEL_PAN / TOUCHPAD_NOTCH / 2);
  tl_view_state_step_to(self->state,
                        tl_viewport_pan(tl_view_state_get_destination(self->state), amount));
  return TRUE;
}

static void
on_pinch_begin(TlTimeline *self, GdkEventSequence *sequence, GtkGesture *gesture)
{
  self->pinch_scale = 1;
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void
on_pinch(TlTimeline *self, double scale, GtkGesture *gesture)
{
  TlScene scene = tl_timeline_get_scene(self);
  double x;
  double y;

  if (scale > 0 && gtk_gesture_get_bounding_box_center(gesture, &x, &y)) {
    tl_view_state_set_viewport(self->state,
                               tl_viewport_zoom(scene.view, tl_scene_position(&scene, x),
                                                self->pinch_scale / scale, scene.layout->whole));
    self->pinch_scale = scale;
  }
}

void
tl_timeline_init_pointer(TlTimeline *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new();
  GtkEventController *scroll =
      gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkGesture *click = gtk_gesture_click_new();
  GtkGesture *pinch = gtk_gesture_zoom_new();

  tl_add_controller(self, motion, "enter", G_CALLBACK(on_motion));
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);

  tl_add_controller(self, scroll, "scroll", G_CALLBACK(on_scroll));

  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), 0);
  tl_add_controller(self, click, "pressed", G_CALLBACK(on_pressed));
  g_signal_connect_swapped(click, "released", G_CALLBACK(on_released), self);

  tl_add_controller(self, pinch, "begin", G_CALLBACK(on_pinch_begin));
  g_signal_connect_swapped(pinch, "scale-changed", G_CALLBACK(on_pinch), self);
}
