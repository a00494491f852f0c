#include "compare/graph.h"

#include "flame/toolbar.h"
#include "flame/view.h"
#include "job.h"
#include "telling.h"

#include <glib/gi18n-lib.h>

/* What a tree is made from. */
typedef struct {
  TlComparison *comparison;
  TlSide side;
  char *filter;
  /* TlFunction items, as TlCallView takes them. */
  GArray *zoom;
} Subject;

struct _TlChangeGraph {
  GtkGrid parent_instance;

  Subject subject;
  TlCallMatches *matches;
  GCancellable *job;
  TlFlameView *view;
  GtkLabel *details;
  GtkLabel *missing;
};

G_DEFINE_FINAL_TYPE(TlChangeGraph, tl_change_graph, GTK_TYPE_GRID)

static guint reveal_signal;

static void
clear_subject(Subject *subject)
{
  g_clear_pointer(&subject->comparison, tl_comparison_unref);
  g_clear_pointer(&subject->filter, g_free);
  g_clear_pointer(&subject->zoom, g_array_unref);
}

/* The worker fills in all but the subject. */
typedef struct {
  Subject subject;
  TlCallTree *tree;
  TlTreeChanges *changes;
  TlCallMatches *matches;
} Request;

static void
free_request(gpointer data)
{
  Request *request = data;

  clear_subject(&request->subject);
  g_clear_pointer(&request->tree, tl_call_tree_free);
  g_clear_pointer(&request->changes, tl_tree_changes_free);
  g_free(request->matches);
  g_free(request);
}

static gpointer
make_tree(gpointer input, GCancellable *cancellable, GError **error)
{
  Request *request = input;
  const Subject *subject = &request->subject;
  TlCalls *calls = subject->comparison->calls[subject->side];
  TlCallView view = {.zoom = (gpointer)subject->zoom->data, .n_zoom = subject->zoom->len};

  request->tree = tl_call_tree_new(calls, &view, cancellable);
  if (request->tree)
    request->changes = tl_tree_changes_new(subject->comparison, request->tree, cancellable);
  if (*subject->filter)
    request->matches = tl_call_matches_new(calls, subject->filter, cancellable);
  return request;
}

/* Returns whether there is any. */
static bool
find_selected_items(TlChangeGraph *self, TlItem items[TL_N_SIDES])
{
  const TlTreeChanges *changes = self->view->changes;

  tl_comparison_find_items(changes->comparison, changes->nodes[self->view->selected].examples,
                           items);
  return items[TL_BEFORE].lane || items[TL_AFTER].lane;
}

static char *
describe_selection(TlChangeGraph *self, const char *separator)
{
  g_autofree char *name = tl_line_of(tl_call_tree_name(self->view->tree, self->view->selected));
  g_autofree char *change = tl_flame_view_describe(self->view, self->view->selected);

  return g_strjoin(separator, name, change, NULL);
}

static void
update_details(TlChangeGraph *self)
{
  bool selected = self->view->selected != TL_NO_NODE;
  g_autofree char *details = selected ? describe_selection(self, "   ") : NULL;
  TlItem items[TL_N_SIDES];

  tl_flame_update_actions(GTK_WIDGET(self), self->view,
                          selected && find_selected_items(self, items));
  gtk_label_set_text(self->details,
                     selected ? details
                              : _("Red with a solid line grew; blue with a dashed line shrank"));
}

static void
tell_what_is_missing(TlChangeGraph *self, const TlTreeChanges *changes)
{
  TlQuantity weight = tl_format_weight(changes->missing, changes->comparison->measure.unit);
  g_autofree char *text =
      g_strdup_printf(changes->side == TL_AFTER ? _("Gone, and only shown in Before: %s")
                                                : _("New, and only shown in After: %s"),
                      weight.text);

  gtk_label_set_text(self->missing, changes->missing > 0 ? text : "");
}

static void
show_tree(gpointer owner, gpointer result, const GError *error)
{
  TlChangeGraph *self = owner;
  Request *request = result;

  tell_what_is_missing(self, request->changes);
  g_free(self->matches);
  self->matches = g_steal_pointer(&request->matches);
  tl_flame_view_set_matches(self->view, self->matches);
  tl_flame_view_set_changed_tree(self->view, g_steal_pointer(&request->tree),
                                 g_steal_pointer(&request->changes));
  update_details(self);
}

static void
update_tree(TlChangeGraph *self)
{
  static const TlJob job = {make_tree, free_request, NULL, show_tree};
  const Subject *subject = &self->subject;
  Request *request = g_new0(Request, 1);

  request->subject = (Subject){tl_comparison_ref(subject->comparison), subject->side,
                               g_strdup(subject->filter), g_array_ref(subject->zoom)};
  tl_job_start(&self->job, &job, request, self);
}

void
tl_change_graph_show(TlChangeGraph *self, TlComparison *comparison, TlSide side, const char *filter)
{
  Subject old = self->subject;

  /* Each comparison has its own numbers for functions. */
  self->subject =
      (Subject){tl_comparison_ref(comparison), side, g_strdup(filter),
                comparison == old.comparison ? g_array_ref(old.zoom)
                                             : g_array_new(FALSE, FALSE, sizeof(TlFunction))};
  clear_subject(&old);
  update_tree(self);
}

static void
zoom(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlChangeGraph *self = TL_CHANGE_GRAPH(widget);
  guint32 node = g_str_equal(action, "flame.zoom-in") ? self->view->selected : 0;

  if (self->view->changes->comparison != self->subject.comparison)
    return;
  g_array_unref(self->subject.zoom);
  self->subject.zoom = tl_call_tree_path(self->view->tree, node);
  update_tree(self);
}

static void
reveal(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlItem items[TL_N_SIDES];

  find_selected_items(TL_CHANGE_GRAPH(widget), items);
  g_signal_emit(widget, reveal_signal, 0, items);
}

static void
copy(GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *text = describe_selection(TL_CHANGE_GRAPH(widget), "\n");

  tl_copy_text(widget, text);
}

static gboolean
tl_change_graph_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(TL_CHANGE_GRAPH(widget)->view));
}

static void
tl_change_graph_dispose(GObject *object)
{
  TlChangeGraph *self = TL_CHANGE_GRAPH(object);

  tl_job_cancel(&self->job);
  clear_subject(&self->subject);
  g_clear_pointer(&self->matches, g_free);
  G_OBJECT_CLASS(tl_change_graph_parent_class)->dispose(object);
}

static void
tl_change_graph_class_init(TlChangeGraphClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = tl_change_graph_dispose;
  widget_class->grab_focus = tl_change_graph_grab_focus;
  reveal_signal = g_signal_new("reveal", TL_TYPE_CHANGE_GRAPH, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_install_action(widget_class, "flame.zoom-in", NULL, zoom);
  gtk_widget_class_install_action(widget_class, "flame.zoom-out", NULL, zoom);
  gtk_widget_class_install_action(widget_class, "flame.reveal", NULL, reveal);
  gtk_widget_class_install_action(widget_class, "flame.copy", NULL, copy);
}

static void
tl_change_graph_init(TlChangeGraph *self)
{
  GtkWidget *bar = g_object_new(GTK_TYPE_BOX, "spacing", 12, "height-request", 34, NULL);

  self->view = tl_flame_view_new(_("Differential flame graph"));
  self->details = tl_flame_add_caption(bar, PANGO_ELLIPSIZE_MIDDLE);
  self->missing = tl_flame_add_caption(bar, PANGO_ELLIPSIZE_START);
  gtk_widget_set_hexpand(GTK_WIDGET(self->details), TRUE);
  tl_flame_add_buttons(bar, true);
  gtk_widget_add_css_class(bar, "panel-bar");
  gtk_widget_add_css_class(GTK_WIDGET(self), "view");
  gtk_grid_attach(GTK_GRID(self), GTK_WIDGET(self->view), 0, 0, 1, 1);
  gtk_grid_attach(GTK_GRID(self), tl_flame_view_new_scrollbar(self->view), 1, 0, 1, 1);
  gtk_grid_attach(GTK_GRID(self), bar, 0, 1, 2, 1);
  g_signal_connect_swapped(self->view, "selection-changed", G_CALLBACK(update_details), self);
  update_details(self);
}
