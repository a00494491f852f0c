#include "flame/view.h"

#include "analysis/compare/describe.h"
#include "controls.h"
#include "paint/tooltip.h"

#include <glib/gi18n-lib.h>

/* How many levels stay in sight above a node that is zoomed to. */
#define LEVELS_ABOVE_ZOOM 1

G_DEFINE_FINAL_TYPE(TlFlameView, tl_flame_view, TL_TYPE_PAINTED)

static guint selection_changed_signal;

char *
tl_flame_describe_weight(const TlCalls *calls, double weight)
{
  return g_strdup_printf("%s (%s)", tl_calls_format(calls, weight).text,
                         tl_format_percent(calls->total > 0 ? weight / calls->total : 0).text);
}

char *
tl_flame_describe_node(const TlCallTree *tree, guint32 node)
{
  const TlCallNode *call = &tree->nodes[node];
  g_autofree char *total = tl_flame_describe_weight(tree->calls, call->total);

  if (tree->bottom_up || !tl_call_tree_has_function(tree, node))
    return g_steal_pointer(&total);

  TlQuantity self = tl_calls_format(tree->calls, call->self);
  if (tree->calls->source.samples)
    return g_strdup_printf(_("%s · self %s"), total, self.text);
  return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s · self %s · %s call",
                                     "%s · self %s · %s calls", call->count),
                         total, self.text, tl_format_count(call->count).text);
}

char *
tl_flame_view_describe(TlFlameView *self, guint32 node)
{
  if (!self->changes)
    return tl_flame_describe_node(self->tree, node);

  const TlNodeChange *change = &self->changes->nodes[node];
  const char *unit = self->changes->comparison->measure.unit;
  g_autofree char *total = tl_describe_change(change->total, unit);
  double own = tl_change_amount(change->self);

  if (own == 0)
    return g_steal_pointer(&total);
  return g_strdup_printf(_("%s · self %s"), total, tl_format_change(own, unit).text);
}

static TlFlameScene
get_scene(TlFlameView *self)
{
  return (TlFlameScene){
      .tree = self->tree,
      .style = tl_painted_get_style(TL_PAINTED(self)),
      .width = gtk_widget_get_width(GTK_WIDGET(self)),
      .scroll = (int)gtk_adjustment_get_value(self->scroll),
      .selected = self->selected,
      .hovered = TL_NO_NODE,
      .matches = self->matches,
      .changes = self->changes,
  };
}

guint32
tl_flame_view_node_at(TlFlameView *self, double x, double y)
{
  TlFlameScene scene = get_scene(self);

  return self->tree ? tl_flame_node_at(&scene, x, y) : TL_NO_NODE;
}

static void
tl_flame_view_paint(TlPainted *painted, TlCanvas *canvas, const TlStyle *style)
{
  TlFlameView *self = TL_FLAME_VIEW(painted);
  TlFlameScene scene = get_scene(self);

  if (!self->tree) {
    tl_canvas_fill_pixels(canvas, 0, 0, canvas->width, canvas->height, style->palette->background);
    return;
  }
  if (self->has_pointer)
    scene.hovered = tl_flame_node_at(&scene, self->pointer_x, self->pointer_y);
  tl_paint_flame(canvas, &scene);
  if (scene.hovered != TL_NO_NODE) {
    g_autofree char *weights = tl_flame_view_describe(self, scene.hovered);
    tl_paint_bubble(canvas, style, self->pointer_x, self->pointer_y,
                    tl_call_tree_name(self->tree, scene.hovered), weights);
  }
}

static int
level_height(TlFlameView *self)
{
  return tl_flame_level_height(tl_painted_get_style(TL_PAINTED(self)));
}

static void
configure_scroll(TlFlameView *self, double value)
{
  double page = gtk_widget_get_height(GTK_WIDGET(self));
  double height = self->tree ? (double)self->tree->n_levels * level_height(self) : 0;

  gtk_adjustment_configure(self->scroll, value, 0, MAX(height, page), level_height(self),
                           page * 0.9, page);
}

static void
announce(TlFlameView *self)
{
  g_autofree char *text = NULL;

  if (self->selected != TL_NO_NODE) {
    g_autofree char *weights = tl_flame_view_describe(self, self->selected);
    text = g_strjoin(", ", tl_call_tree_name(self->tree, self->selected), weights, NULL);
  }
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 text ? text : "", -1);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
tl_flame_view_select(TlFlameView *self, guint32 node)
{
  self->selected = node;
  if (node != TL_NO_NODE) {
    double top = (double)self->tree->nodes[node].depth * level_height(self);
    gtk_adjustment_clamp_page(self->scroll, top, top + level_height(self));
  }
  announce(self);
  g_signal_emit(self, selection_changed_signal, 0);
}

void
tl_flame_view_deselect(TlFlameView *self)
{
  self->selected = TL_NO_NODE;
  announce(self);
}

static bool
is_same_view(const TlCallTree *a, const TlCallTree *b)
{
  return a && b && tl_call_source_equal(a->calls->source, b->calls->source) &&
         a->bottom_up == b->bottom_up && a->of_function == b->of_function &&
         a->nodes[0].function == b->nodes[0].function;
}

static void
replace_tree(TlFlameView *self, TlCallTree *tree, bool same)
{
  g_autoptr(TlCallTree) old = self->tree;
  g_autoptr(GArray) path =
      same && self->selected != TL_NO_NODE ? tl_call_tree_path(old, self->selected) : NULL;
  double scroll = same ? gtk_adjustment_get_value(self->scroll) : 0;

  self->tree = tree;
  self->selected = path ? tl_call_tree_find(tree, path) : TL_NO_NODE;
  if (same && tree->zoomed != old->zoomed)
    scroll = ((double)tree->zoomed - LEVELS_ABOVE_ZOOM) * level_height(self);
  configure_scroll(self, scroll);
  announce(self);
}

void
tl_flame_view_set_tree(TlFlameView *self, TlCallTree *tree)
{
  replace_tree(self, tree, is_same_view(self->tree, tree));
}

void
tl_flame_view_set_changed_tree(TlFlameView *self, TlCallTree *tree, TlTreeChanges *changes)
{
  g_autoptr(TlTreeChanges) old = self->changes;

  self->changes = changes;
  replace_tree(self, tree, old && old->comparison == changes->comparison);
}

void
tl_flame_view_set_matches(TlFlameView *self, const TlCallMatches *matches)
{
  self->matches = matches;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
tl_flame_view_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  TlFlameView *self = TL_FLAME_VIEW(widget);

  configure_scroll(self, gtk_adjustment_get_value(self->scroll));
  GTK_WIDGET_CLASS(tl_flame_view_parent_class)->size_allocate(widget, width, height, baseline);
}

static void
tl_flame_view_dispose(GObject *object)
{
  TlFlameView *self = TL_FLAME_VIEW(object);

  g_clear_pointer(&self->tree, tl_call_tree_free);
  g_clear_pointer(&self->changes, tl_tree_changes_free);
  g_clear_object(&self->scroll);
  G_OBJECT_CLASS(tl_flame_view_parent_class)->dispose(object);
}

static void
tl_flame_view_class_init(TlFlameViewClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = tl_flame_view_dispose;
  GTK_WIDGET_CLASS(klass)->size_allocate = tl_flame_view_size_allocate;
  TL_PAINTED_CLASS(klass)->paint = tl_flame_view_paint;
  selection_changed_signal = g_signal_new("selection-changed", TL_TYPE_FLAME_VIEW,
                                          G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "flamegraph");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
tl_flame_view_init(TlFlameView *self)
{
  self->selected = TL_NO_NODE;
  self->scroll = g_object_ref_sink(gtk_adjustment_new(0, 0, 0, 0, 0, 0));
  g_signal_connect_object(self->scroll, "value-changed", G_CALLBACK(gtk_widget_queue_draw), self,
                          G_CONNECT_SWAPPED);
  tl_flame_view_init_input(self);
}

TlFlameView *
tl_flame_view_new(const char *label)
{
  TlFlameView *self =
      g_object_new(TL_TYPE_FLAME_VIEW, "focusable", TRUE, "hexpand", TRUE, "vexpand", TRUE, NULL);

  tl_set_accessible_name(self, label);
  return self;
}

/* It keeps its room, or the graph would change width as it is zoomed. */
static void
hide_if_idle(GtkWidget *scrollbar, GtkAdjustment *scroll)
{
  gtk_widget_set_opacity(scrollbar,
                         gtk_adjustment_get_upper(scroll) > gtk_adjustment_get_page_size(scroll));
}

GtkWidget *
tl_flame_view_new_scrollbar(TlFlameView *self)
{
  GtkWidget *scrollbar = gtk_scrollbar_new(GTK_ORIENTATION_VERTICAL, self->scroll);

  g_signal_connect_object(self->scroll, "changed", G_CALLBACK(hide_if_idle), scrollbar,
                          G_CONNECT_SWAPPED);
  return scrollbar;
}
