#include "timeline/overview.h"

#include "controls.h"
#include "paint/timeline.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define GRIP 5
#define ENTRY_MARGIN 5
#define WHEEL_ZOOM 1.45

typedef enum {
  GRAB_NOTHING,
  GRAB_START,
  GRAB_END,
  GRAB_WINDOW,
  GRAB_OUTSIDE,
} Grab;

struct _TlOverview {
  TlPainted parent_instance;

  TlViewState *state;
  GtkWidget *entry;

  Grab grab;
  double grab_x;
  TlViewport grabbed_view;
};

G_DEFINE_FINAL_TYPE(TlOverview, tl_overview, TL_TYPE_PAINTED)

static TlScene
make_scene(TlOverview *self, TlViewport view)
{
  TlScope *scope = tl_view_state_get_scope(self->state);

  return (TlScene){
      .layout = tl_view_state_get_layout(self->state),
      .style = tl_painted_get_style(TL_PAINTED(self)),
      .width = gtk_widget_get_width(GTK_WIDGET(self)),
      .view = view,
      .range = scope->ranged ? scope : NULL,
      .search = tl_view_state_get_search(self->state),
  };
}

static void
tl_overview_paint(TlPainted *painted, TlCanvas *canvas, const TlStyle *style)
{
  TlOverview *self = TL_OVERVIEW(painted);
  TlScene scene = make_scene(self, tl_view_state_get_viewport(self->state));

  tl_paint_overview(canvas, &scene);
}

static Grab
grab_at(TlOverview *self, double x)
{
  TlScene whole = make_scene(self, tl_view_state_get_bounds(self->state));
  TlViewport view = tl_view_state_get_viewport(self->state);
  double start = tl_scene_x(&whole, view.start);
  double end = tl_scene_x(&whole, tl_viewport_time(view, 1));

  if (x < tl_scene_lanes_left(&whole))
    return GRAB_NOTHING;
  if (view.span >= whole.view.span || x < start - GRIP || x > end + GRIP)
    return GRAB_OUTSIDE;
  if (end - start < 4 * GRIP)
    return GRAB_WINDOW;
  return x < start + GRIP ? GRAB_START : x > end - GRIP ? GRAB_END : GRAB_WINDOW;
}

static gint64
time_at(TlOverview *self, double x)
{
  TlScene whole = make_scene(self, tl_view_state_get_bounds(self->state));
  double position = tl_scene_position(&whole, x);

  return tl_viewport_time(whole.view, CLAMP(position, 0, 1));
}

static TlViewport
between(gint64 a, gint64 b)
{
  return tl_viewport_around(MIN(a, b), MAX(a, b), 0);
}

static void
on_drag_begin(TlOverview *self, double x)
{
  self->grab = grab_at(self, x);
  self->grab_x = x;
  self->grabbed_view = tl_view_state_get_viewport(self->state);
}

static void
on_drag_update(TlOverview *self, double dx)
{
  TlViewport view = self->grabbed_view;
  gint64 from = time_at(self, self->grab_x);
  gint64 to = time_at(self, self->grab_x + dx);

  if (self->grab == GRAB_WINDOW)
    view = tl_viewport_pan(view, (double)(to - from) / view.span);
  else if (self->grab == GRAB_START || self->grab == GRAB_END)
    view = between(tl_viewport_time(view, self->grab == GRAB_START), to);
  else if (self->grab == GRAB_OUTSIDE && fabs(dx) >= GRIP)
    view = between(from, to);
  tl_view_state_set_viewport(self->state, view);
}

static void
on_drag_end(TlOverview *self, double dx)
{
  TlViewport at_click = {.start = time_at(self, self->grab_x), .span = self->grabbed_view.span};

  if (self->grab == GRAB_OUTSIDE && fabs(dx) < GRIP)
    tl_view_state_jump_to(self->state, tl_viewport_pan(at_click, -0.5));
}

static void
on_drag_cancel(TlOverview *self)
{
  self->grab = GRAB_NOTHING;
}

static void
on_motion(TlOverview *self, double x)
{
  static const char *const cursors[] = {[GRAB_START] = "col-resize",
                                        [GRAB_END] = "col-resize",
                                        [GRAB_WINDOW] = "grab",
                                        [GRAB_OUTSIDE] = "text"};

  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), cursors[grab_at(self, x)]);
}

static gboolean
on_scroll(TlOverview *self, double dx, double dy)
{
  tl_view_state_step_to(self->state, tl_viewport_zoom(tl_view_state_get_destination(self->state),
                                                      0.5, pow(WHEEL_ZOOM, dy),
                                                      tl_view_state_get_bounds(self->state)));
  return TRUE;
}

static void
on_filter_changed(TlOverview *self)
{
  tl_layout_set_filter(tl_view_state_get_layout(self->state),
                       gtk_editable_get_text(GTK_EDITABLE(self->entry)));
  tl_view_state_layout_changed(self->state);
}

static void
clear_filter(TlOverview *self)
{
  gtk_editable_set_text(GTK_EDITABLE(self->entry), "");
}

/* Revealing an item drops a filter that hides it. */
static void
on_layout_changed(TlOverview *self)
{
  if (!tl_view_state_get_layout(self->state)->filter &&
      *gtk_editable_get_text(GTK_EDITABLE(self->entry)))
    clear_filter(self);
}

static void
tl_overview_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline)
{
  TlOverview *self = TL_OVERVIEW(widget);

  gtk_widget_measure(self->entry, orientation, -1, minimum, NULL, NULL, NULL);
  *minimum += 2 * ENTRY_MARGIN;
  *natural = *minimum =
      orientation == GTK_ORIENTATION_VERTICAL ? MAX(*minimum, TL_OVERVIEW_HEIGHT) : 2 * *minimum;
}

static void
tl_overview_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  TlOverview *self = TL_OVERVIEW(widget);
  int names = tl_names_width(tl_painted_get_style(TL_PAINTED(self)), width);

  gtk_widget_size_allocate(self->entry,
                           &(GtkAllocation){ENTRY_MARGIN, ENTRY_MARGIN, names - 2 * ENTRY_MARGIN,
                                            height - 2 * ENTRY_MARGIN},
                           -1);
}

static void
tl_overview_dispose(GObject *object)
{
  TlOverview *self = TL_OVERVIEW(object);

  g_clear_pointer(&self->entry, gtk_widget_unparent);
  g_clear_object(&self->state);
  G_OBJECT_CLASS(tl_overview_parent_class)->dispose(object);
}

static void
tl_overview_class_init(TlOverviewClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = tl_overview_dispose;
  GTK_WIDGET_CLASS(klass)->measure = tl_overview_measure;
  GTK_WIDGET_CLASS(klass)->size_allocate = tl_overview_size_allocate;
  TL_PAINTED_CLASS(klass)->paint = tl_overview_paint;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "overview");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
tl_overview_init(TlOverview *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  GtkGesture *drag = gtk_gesture_drag_new();
  GtkEventController *motion = gtk_event_controller_motion_new();
  GtkEventController *scroll = gtk_event_controller_scroll_new(
      GTK_EVENT_CONTROLLER_SCROLL_VERTICAL | GTK_EVENT_CONTROLLER_SCROLL_DISCRETE);

  tl_add_controller(self, drag, "drag-begin", G_CALLBACK(on_drag_begin));
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
  g_signal_connect_swapped(drag, "cancel", G_CALLBACK(on_drag_cancel), self);
  tl_add_controller(self, motion, "motion", G_CALLBACK(on_motion));
  tl_add_controller(self, scroll, "scroll", G_CALLBACK(on_scroll));

  self->entry = g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _("Filter tracks"), NULL);
  gtk_widget_set_parent(self->entry, widget);
  tl_set_accessible_name(self->entry, _("Filter tracks"));
  tl_set_accessible_name(self, _("Overview"));
  g_signal_connect_swapped(self->entry, "search-changed", G_CALLBACK(on_filter_changed), self);
  g_signal_connect_swapped(self->entry, "stop-search", G_CALLBACK(clear_filter), self);
}

GtkWidget *
tl_overview_new(TlViewState *state)
{
  static const char *const repainting[] = {"viewport-changed", "scope-changed", "search-changed"};
  TlOverview *self = g_object_new(TL_TYPE_OVERVIEW, NULL);

  self->state = g_object_ref(state);
  for (gsize i = 0; i < G_N_ELEMENTS(repainting); i++)
    g_signal_connect_object(state, repainting[i], G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
  g_signal_connect_object(state, "layout-changed", G_CALLBACK(on_layout_changed), self,
                          G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}

GtkWidget *
tl_overview_get_filter_entry(TlOverview *self)
{
  return self->entry;
}

void
tl_overview_copy_filter(TlOverview *self, TlOverview *other)
{
  gtk_editable_set_text(GTK_EDITABLE(self->entry),
                        gtk_editable_get_text(GTK_EDITABLE(other->entry)));
  on_filter_changed(self);
}
