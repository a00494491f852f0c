/* Moves the viewport to its destination on the frame clock, and on while a key is held. */
#include "timeline/timeline-private.h"

#include <adwaita.h>
#include <math.h>

#define GLIDE_TIME (180 * G_TIME_SPAN_MILLISECOND)
/* A tap takes one step. A key that stays down for longer than this goes on at a steady rate. */
#define HOLD_DELAY (140 * G_TIME_SPAN_MILLISECOND)
#define STEPS_PER_SECOND 7.0
#define ZOOM_STEP 1.6
#define PAN_STEP 0.16

void
tl_timeline_zoom(TlTimeline *self, double factor)
{
  TlScene scene = tl_timeline_get_scene(self);
  TlViewport view = tl_view_state_get_destination(self->state);
  double position = 0.5;

  if (self->has_pointer) {
    position = tl_scene_position(&scene, self->pointer_x);
  } else if (scene.selected.lane) {
    double start = tl_viewport_position(view, tl_item_start(scene.selected));
    double end = tl_viewport_position(view, tl_item_end(scene.selected));
    if (end >= 0 && start <= 1)
      position = (MAX(start, 0) + MIN(end, 1)) / 2;
  }
  tl_view_state_step_to(self->state,
                        tl_viewport_zoom(view, CLAMP(position, 0, 1), factor, scene.layout->whole));
}

static void
take_steps(TlTimeline *self, TlMotion motion, double steps)
{
  int zoom = !!(motion & TL_MOTION_ZOOM_OUT) - !!(motion & TL_MOTION_ZOOM_IN);
  int pan = !!(motion & TL_MOTION_RIGHT) - !!(motion & TL_MOTION_LEFT);

  if (zoom)
    tl_timeline_zoom(self, pow(ZOOM_STEP, zoom * steps));
  if (pan)
    tl_view_state_step_to(self->state, tl_viewport_pan(tl_view_state_get_destination(self->state),
                                                       pan * PAN_STEP * steps));
}

static bool
may_glide(GtkWidget *widget)
{
  /* From GTK 4.22 on, reduced motion is a setting of its own. */
  static const char reduced_motion[] = "gtk-interface-reduced-motion";
  GtkSettings *settings = gtk_widget_get_settings(widget);
  int reduced = 0;

  if (g_object_class_find_property(G_OBJECT_GET_CLASS(settings), reduced_motion))
    g_object_get(settings, reduced_motion, &reduced, NULL);
  return !reduced && adw_get_enable_animations(widget);
}

static gboolean
on_frame(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  TlTimeline *self = TL_TIMELINE(widget);
  gint64 now = g_get_monotonic_time();
  gint64 elapsed = now - self->last_frame;

  if (self->held && now - self->held_since > HOLD_DELAY)
    take_steps(self, self->held, MIN((double)elapsed / G_TIME_SPAN_SECOND * STEPS_PER_SECOND, 1));

  /* A cubic ease-out, taken as a share of what is left so that the destination can change. */
  double left = (double)MAX(self->arrival - now, 0);
  tl_view_state_advance(self->state,
                        may_glide(widget) ? 1 - pow(left / (left + (double)elapsed + 1), 3) : 1);
  self->last_frame = now;

  if (self->held || !tl_viewport_equal(tl_view_state_get_viewport(self->state),
                                       tl_view_state_get_destination(self->state)))
    return G_SOURCE_CONTINUE;
  self->tick = 0;
  gtk_widget_queue_draw(widget);
  return G_SOURCE_REMOVE;
}

static void
destination_changed(TlTimeline *self)
{
  self->arrival = g_get_monotonic_time() + GLIDE_TIME;
  if (!gtk_widget_get_mapped(GTK_WIDGET(self))) {
    tl_view_state_advance(self->state, 1);
  } else if (!self->tick) {
    self->last_frame = g_get_monotonic_time();
    self->tick = gtk_widget_add_tick_callback(GTK_WIDGET(self), on_frame, NULL, NULL);
  }
}

void
tl_timeline_hold(TlTimeline *self, TlMotion motion)
{
  if (self->held & motion)
    return;
  if (!self->held)
    self->held_since = g_get_monotonic_time();
  self->held |= motion;
  take_steps(self, motion, 1);
}

void
tl_timeline_release(TlTimeline *self, TlMotion motion)
{
  self->held &= ~motion;
}

void
tl_timeline_init_motion(TlTimeline *self)
{
  g_signal_connect_object(self->state, "destination-changed", G_CALLBACK(destination_changed), self,
                          G_CONNECT_SWAPPED);
}
