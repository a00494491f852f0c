/* The widget itself: its scene, its scrolling and what it tells a screen reader. */
#include "paint/timeline.h"
#include "base/units.h"
#include "paint/flags.h"
#include "paint/tooltip.h"
#include "store/describe.h"
#include "timeline/timeline-private.h"

#include <glib/gi18n-lib.h>

G_DEFINE_FINAL_TYPE_WITH_CODE(TlTimeline, tl_timeline, TL_TYPE_PAINTED,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL))

enum {
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

static guint item_picked_signal;
static guint range_picked_signal;

static void
add_hover(TlTimeline *self, TlScene *scene)
{
  const TlBand *band = tl_scene_band_at(scene, self->pointer_y);

  if (self->pointer_x < tl_scene_lanes_left(scene)) {
    scene->hovered_band = band;
    return;
  }
  scene->hovered_note = tl_scene_note_at(scene, self->pointer_x, self->pointer_y);
  scene->hovered = tl_scene_item_at(scene, self->pointer_x, self->pointer_y);
  if (scene->hovered.lane && scene->hovered.lane->kind == TL_KIND_SCHED && !scene->picked_thread)
    scene->picked_thread = tl_item_get(scene->hovered, TL_COLUMN_LABEL);
}

TlScene
tl_timeline_get_scene(TlTimeline *self)
{
  TlScope *range = self->drag.range ? self->drag.range : tl_view_state_get_scope(self->state);
  TlScene scene = {
      .layout = tl_view_state_get_layout(self->state),
      .style = tl_painted_get_style(TL_PAINTED(self)),
      .width = gtk_widget_get_width(GTK_WIDGET(self)),
      .height = gtk_widget_get_height(GTK_WIDGET(self)),
      .view = tl_view_state_get_viewport(self->state),
      .scroll = self->vadjustment ? (int)gtk_adjustment_get_value(self->vadjustment) : 0,
      .selected = tl_view_state_get_item(self->state),
      .links = tl_view_state_get_links(self->state),
      .range = range->ranged ? range : NULL,
      .moment = tl_view_state_get_moment(self->state, NULL),
      .search = tl_view_state_get_search(self->state),
      .waits = tl_view_state_get_waits(self->state),
      .picked_thread = self->picked_thread,
      .focused_band = self->focused_band,
  };
  TlRows pinned = tl_scene_area(&scene, true);

  scene.has_moment = scene.moment != TL_NO_TIME;
  scene.pinned_scroll =
      CLAMP(self->pinned_scroll, 0, scene.layout->pinned_height - (pinned.bottom - pinned.top));
  if (self->has_pointer && self->drag.kind <= TL_DRAG_UNDECIDED)
    add_hover(self, &scene);
  return scene;
}

static void
tl_timeline_paint(TlPainted *painted, TlCanvas *canvas, const TlStyle *style)
{
  TlTimeline *self = TL_TIMELINE(painted);
  TlScene scene = tl_timeline_get_scene(self);

  tl_paint_timeline(canvas, &scene);
  if (!self->tick)
    tl_paint_tooltip(canvas, &scene, self->pointer_x, self->pointer_y);
}

static void
announce(TlTimeline *self)
{
  TlItem item = tl_view_state_get_item(self->state);
  g_autofree char *track = self->focused_band ? tl_band_full_title(self->focused_band) : NULL;
  g_autofree char *label =
      track ? g_strdup_printf(_("Timeline, track %s"), track) : g_strdup(_("Timeline"));
  g_autofree char *description = NULL;

  if (item.lane) {
    g_autofree char *name = tl_describe_item(tl_view_state_get_item_trace(self->state), item);
    gint64 start = tl_item_start(item) - tl_view_state_get_trace(self->state)->start;
    description =
        g_strdup_printf(_("%s, starts at %s, lasts %s"), name, tl_format_time(start, 1).text,
                        tl_format_duration((double)tl_item_get(item, TL_COLUMN_DUR)).text);
  }
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                 GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 description ? description : "", -1);
}

void
tl_timeline_focus_band(TlTimeline *self, TlBand *band)
{
  self->focused_band = band;
  announce(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
selection_changed(TlTimeline *self)
{
  TlItem item = tl_view_state_get_item(self->state);
  TlLayout *layout = tl_view_state_get_layout(self->state);

  tl_timeline_focus_band(self, item.lane ? tl_layout_find_lane(layout, item.lane).band
                                         : self->focused_band);
}

void
tl_timeline_pick_item(TlTimeline *self, TlItem item)
{
  g_clear_handle_id(&self->pick_timer, g_source_remove);
  tl_view_state_select_item(self->state, item);
  if (!item.lane)
    return;

  /* A panel may open over the place where it is. */
  self->wants_reveal = true;
  gtk_widget_queue_resize(GTK_WIDGET(self));
  g_signal_emit(self, item_picked_signal, 0);
}

void
tl_timeline_pick_range(TlTimeline *self, TlScope *range)
{
  tl_view_state_select_item(self->state, (TlItem){0});
  tl_view_state_set_scope(self->state, range);
  g_signal_emit(self, range_picked_signal, 0);
}

void
tl_timeline_arrange(TlTimeline *self)
{
  tl_layout_arrange(tl_view_state_get_layout(self->state));
  tl_view_state_layout_changed(self->state);
}

static void
layout_changed(TlTimeline *self)
{
  gtk_widget_queue_resize(GTK_WIDGET(self));
}

/* From the natural height, the scrolled window knows beforehand whether it needs a scroll bar. */
static void
tl_timeline_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline)
{
  TlLayout *layout = tl_view_state_get_layout(TL_TIMELINE(widget)->state);
  const TlStyle *style = tl_painted_get_style(TL_PAINTED(widget));

  if (layout->text_scale != style->text_scale) {
    layout->text_scale = style->text_scale;
    tl_layout_arrange(layout);
  }
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *natural = tl_scene_flag_rows(&(TlScene){layout, style, 0, G_MAXINT}).bottom +
               layout->pinned_height + layout->scrolling_height;
}

static void
tl_timeline_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  TlTimeline *self = TL_TIMELINE(widget);
  TlLayout *layout = tl_view_state_get_layout(self->state);
  const TlStyle *style = tl_painted_get_style(TL_PAINTED(self));

  GTK_WIDGET_CLASS(tl_timeline_parent_class)->size_allocate(widget, width, height, baseline);
  if (!self->vadjustment)
    return;

  TlRows area = tl_scene_area(&(TlScene){layout, style, width, height}, false);
  double page = area.bottom - area.top;
  gtk_adjustment_configure(self->vadjustment, gtk_adjustment_get_value(self->vadjustment), 0,
                           MAX(layout->scrolling_height, page), TL_LANE_HEIGHT, page * 0.9, page);
  if (self->wants_reveal)
    tl_timeline_scroll_to_selection(self);
  self->wants_reveal = false;
}

static void
set_vadjustment(TlTimeline *self, GtkAdjustment *adjustment)
{
  if (self->vadjustment)
    g_signal_handlers_disconnect_by_data(self->vadjustment, self);
  g_set_object(&self->vadjustment, adjustment);
  if (adjustment)
    g_signal_connect_swapped(adjustment, "value-changed", G_CALLBACK(gtk_widget_queue_draw), self);
}

static void
tl_timeline_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  TlTimeline *self = TL_TIMELINE(object);

  if (id == PROP_VADJUSTMENT)
    set_vadjustment(self, g_value_get_object(value));
  else if (id == PROP_HADJUSTMENT)
    g_set_object(&self->hadjustment, g_value_get_object(value));
}

static void
tl_timeline_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  TlTimeline *self = TL_TIMELINE(object);

  if (id == PROP_VADJUSTMENT)
    g_value_set_object(value, self->vadjustment);
  else if (id == PROP_HADJUSTMENT)
    g_value_set_object(value, self->hadjustment);
  else
    g_value_set_enum(value, GTK_SCROLL_NATURAL);
}

static void
tl_timeline_dispose(GObject *object)
{
  TlTimeline *self = TL_TIMELINE(object);

  set_vadjustment(self, NULL);
  g_clear_handle_id(&self->pick_timer, g_source_remove);
  g_clear_object(&self->hadjustment);
  g_clear_pointer(&self->drag.range, tl_scope_unref);
  G_OBJECT_CLASS(tl_timeline_parent_class)->dispose(object);
}

static void
tl_timeline_finalize(GObject *object)
{
  g_object_unref(TL_TIMELINE(object)->state);
  G_OBJECT_CLASS(tl_timeline_parent_class)->finalize(object);
}

static void
tl_timeline_class_init(TlTimelineClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  object_class->set_property = tl_timeline_set_property;
  object_class->get_property = tl_timeline_get_property;
  object_class->dispose = tl_timeline_dispose;
  object_class->finalize = tl_timeline_finalize;
  widget_class->measure = tl_timeline_measure;
  widget_class->size_allocate = tl_timeline_size_allocate;
  TL_PAINTED_CLASS(klass)->paint = tl_timeline_paint;

  g_object_class_override_property(object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property(object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property(object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property(object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  item_picked_signal = g_signal_new("item-picked", TL_TYPE_TIMELINE, G_SIGNAL_RUN_LAST, 0, NULL,
                                    NULL, NULL, G_TYPE_NONE, 0);
  range_picked_signal = g_signal_new("range-picked", TL_TYPE_TIMELINE, G_SIGNAL_RUN_LAST, 0, NULL,
                                     NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_css_name(widget_class, "timeline");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  tl_timeline_install_actions(widget_class);
}

static void
tl_timeline_init(TlTimeline *self)
{
  gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
  gtk_widget_set_vexpand(GTK_WIDGET(self), TRUE);
}

GtkWidget *
tl_timeline_new(TlViewState *state)
{
  TlTimeline *self = g_object_new(TL_TYPE_TIMELINE, NULL);
  const struct {
    const char *signal;
    GCallback callback;
  } handlers[] = {
      {"viewport-changed", G_CALLBACK(gtk_widget_queue_draw)},
      {"search-changed", G_CALLBACK(gtk_widget_queue_draw)},
      {"waits-changed", G_CALLBACK(gtk_widget_queue_draw)},
      {"selection-changed", G_CALLBACK(selection_changed)},
      {"layout-changed", G_CALLBACK(layout_changed)},
      {"notes-changed", G_CALLBACK(layout_changed)},
      {"reveal", G_CALLBACK(tl_timeline_reveal)},
  };

  self->state = g_object_ref(state);
  for (gsize i = 0; i < G_N_ELEMENTS(handlers); i++)
    g_signal_connect_object(state, handlers[i].signal, handlers[i].callback, self,
                            G_CONNECT_SWAPPED);
  tl_timeline_init_motion(self);
  tl_timeline_init_pointer(self);
  tl_timeline_init_drag(self);
  announce(self);
  return GTK_WIDGET(self);
}
