#include "controls.h"
#include "timeline/timeline-private.h"

/* Letters go by where they are on the keyboard, so that W, A, S and D stay together in any layout.
 * X11 and Wayland both number keys as Linux's evdev does, plus 8. */
enum {
  KEY_0 = 19,
  KEY_MINUS = 20,
  KEY_EQUAL = 21,
  KEY_W = 25,
  KEY_R = 27,
  KEY_T = 28,
  KEY_Y = 29,
  KEY_P = 33,
  KEY_LEFT_BRACKET = 34,
  KEY_RIGHT_BRACKET = 35,
  KEY_A = 38,
  KEY_S = 39,
  KEY_D = 40,
  KEY_F = 41,
  KEY_M = 58,
};

#define EVERY_MOTION (TL_MOTION_ZOOM_IN | TL_MOTION_ZOOM_OUT | TL_MOTION_LEFT | TL_MOTION_RIGHT)
#define SIGN_ZOOM 2.0

static TlMotion
motion_of(guint keycode)
{
  switch (keycode) {
  case KEY_W:
    return TL_MOTION_ZOOM_IN;
  case KEY_S:
    return TL_MOTION_ZOOM_OUT;
  case KEY_A:
    return TL_MOTION_LEFT;
  case KEY_D:
    return TL_MOTION_RIGHT;
  default:
    return 0;
  }
}

static const char *
action_of(guint keyval, guint keycode)
{
  if (keyval == GDK_KEY_Escape)
    return "timeline.deselect";
  if (keyval == GDK_KEY_0 || keyval == GDK_KEY_KP_0 || keycode == KEY_0)
    return "timeline.zoom-to-all";

  switch (keycode) {
  case KEY_F:
    return "timeline.zoom-to-selection";
  case KEY_R:
    return "timeline.select-as-range";
  case KEY_M:
    return "timeline.add-note";
  case KEY_T:
    return "timeline.pick-thread";
  case KEY_Y:
    return "panels.explain-waits";
  case KEY_P:
    return "timeline.toggle-pin";
  default:
    return NULL;
  }
}

/* The keys that mean the same wherever the focus is. */
static bool
handle_anywhere(TlTimeline *self, guint keyval, guint keycode)
{
  const char *action = action_of(keyval, keycode);
  /* Where + is on the key for ], that key follows links, and the one for = still zooms. */
  bool link = keycode == KEY_LEFT_BRACKET || keycode == KEY_RIGHT_BRACKET;

  if (motion_of(keycode))
    tl_timeline_hold(self, motion_of(keycode));
  else if (action)
    gtk_widget_activate_action(GTK_WIDGET(self), action, NULL);
  else if (link || keyval == GDK_KEY_bracketleft || keyval == GDK_KEY_bracketright)
    tl_timeline_follow_link(self,
                            link ? keycode == KEY_RIGHT_BRACKET : keyval == GDK_KEY_bracketright);
  else if (keyval == GDK_KEY_plus || keyval == GDK_KEY_KP_Add || keycode == KEY_EQUAL)
    tl_timeline_zoom(self, 1 / SIGN_ZOOM);
  else if (keyval == GDK_KEY_minus || keyval == GDK_KEY_KP_Subtract || keycode == KEY_MINUS)
    tl_timeline_zoom(self, SIGN_ZOOM);
  else
    return false;
  return true;
}

static gboolean
on_key_anywhere(TlTimeline *self, guint keyval, guint keycode, GdkModifierType modifiers)
{
  bool back = keyval == GDK_KEY_Left;

  if (!gtk_widget_get_mapped(GTK_WIDGET(self)) || modifiers & (GDK_CONTROL_MASK | GDK_SUPER_MASK))
    return FALSE;
  if (!(modifiers & GDK_ALT_MASK))
    return handle_anywhere(self, keyval, keycode);
  if (!back && keyval != GDK_KEY_Right)
    return FALSE;
  if (!tl_view_state_travel(self->state, !back))
    gtk_widget_error_bell(GTK_WIDGET(self));
  return TRUE;
}

static void
on_key_released(TlTimeline *self, guint keyval, guint keycode)
{
  tl_timeline_release(self, motion_of(keycode));
}

static void
release_all(TlTimeline *self)
{
  tl_timeline_release(self, EVERY_MOTION);
}

static void
show_menu_at_focus(TlTimeline *self)
{
  TlScene scene = tl_timeline_get_scene(self);
  int y = self->focused_band ? tl_scene_band_rows(&scene, self->focused_band).top : 0;

  tl_timeline_show_menu(self, tl_scene_lanes_left(&scene), CLAMP(y, 0, scene.height));
}

/* The keys that other widgets have their own use for. */
static gboolean
on_key_with_focus(TlTimeline *self, guint keyval, guint keycode, GdkModifierType modifiers)
{
  GtkWidget *widget = GTK_WIDGET(self);
  bool shift = modifiers & GDK_SHIFT_MASK;

  if (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK) ||
      !gtk_widget_is_focus(widget))
    return FALSE;

  if (keyval == GDK_KEY_Left || keyval == GDK_KEY_Right)
    tl_timeline_step_sideways(self, keyval == GDK_KEY_Right);
  else if ((keyval == GDK_KEY_Up || keyval == GDK_KEY_Down) && shift)
    gtk_widget_activate_action(widget,
                               keyval == GDK_KEY_Up ? "timeline.shorter" : "timeline.taller", NULL);
  else if (keyval == GDK_KEY_Up || keyval == GDK_KEY_Down)
    tl_timeline_step_vertically(self, keyval == GDK_KEY_Down);
  else if (keyval == GDK_KEY_space)
    gtk_widget_activate_action(widget, "timeline.toggle-fold", NULL);
  else if (keyval == GDK_KEY_Menu || (keyval == GDK_KEY_F10 && shift))
    show_menu_at_focus(self);
  else
    return FALSE;
  return TRUE;
}

void
tl_timeline_listen_for_keys(TlTimeline *self, GtkWidget *ancestor)
{
  GtkEventController *with_focus = gtk_event_controller_key_new();
  GtkEventController *anywhere = gtk_event_controller_key_new();
  GtkEventController *releases = gtk_event_controller_key_new();
  GtkEventController *focus = gtk_event_controller_focus_new();

  tl_add_controller(self, with_focus, "key-pressed", G_CALLBACK(on_key_with_focus));

  g_signal_connect_object(anywhere, "key-pressed", G_CALLBACK(on_key_anywhere), self,
                          G_CONNECT_SWAPPED);
  gtk_widget_add_controller(ancestor, anywhere);

  /* A held key must stop wherever the focus has gone by the time that it is let go. */
  gtk_event_controller_set_propagation_phase(releases, GTK_PHASE_CAPTURE);
  g_signal_connect_object(releases, "key-released", G_CALLBACK(on_key_released), self,
                          G_CONNECT_SWAPPED);
  gtk_widget_add_controller(ancestor, releases);
  g_signal_connect_object(focus, "leave", G_CALLBACK(release_all), self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller(ancestor, focus);
}
