/* The scope gives the calls. From them come, each by its own job, the trees, the statistics by
 * function and the matches, so that zooming or searching redoes only its own part. */
#include "flame/panel.h"

#include "flame/panel-private.h"

#include <glib/gi18n-lib.h>

G_DEFINE_FINAL_TYPE(TlFlamePanel, tl_flame_panel, TL_TYPE_ANALYSIS_PANEL)

typedef struct {
  TlCalls *calls;
  TlCallView view;
  GArray *zoom;
  char *text;
} Request;

static void
free_request(gpointer data)
{
  Request *request = data;

  tl_calls_unref(request->calls);
  g_clear_pointer(&request->zoom, g_array_unref);
  g_free(request->text);
  g_free(request);
}

static void
start_job(TlFlamePanel *self, GCancellable **slot, const TlJob *job, Request request)
{
  request.calls = tl_calls_ref(self->calls);
  tl_analysis_panel_start_job(TL_ANALYSIS_PANEL(self), slot, job,
                              g_memdup2(&request, sizeof request));
}

static gpointer
make_tree(gpointer input, GCancellable *cancellable, GError **error)
{
  Request *request = input;

  request->view.zoom = (const TlFunction *)(gpointer)request->zoom->data;
  request->view.n_zoom = request->zoom->len;
  return tl_call_tree_new(request->calls, &request->view, cancellable);
}

static void
show_tree(gpointer owner, gpointer result, const GError *error)
{
  TlFlamePanel *self = owner;
  TlCallTree *tree = result;
  TlFlameView *view = self->graphs[tree->of_function && !tree->bottom_up].view;
  TlCalls *calls = tree->calls;

  gtk_widget_set_visible(self->second_half, tree->of_function);
  gtk_widget_set_visible(self->graphs[0].heading, tree->of_function);
  tl_flame_view_set_tree(view, tree);
  if (tree->of_function && view == self->active->view && view->selected == TL_NO_NODE)
    tl_flame_view_select(view, 0);
  tl_flame_panel_update_details(self);

  if (calls->total <= 0)
    tl_analysis_panel_show_nothing(owner, calls->scope, calls->source);
  else
    tl_analysis_panel_show_content(owner);
}

void
tl_flame_panel_update_graph(TlFlamePanel *self, TlFlameGraph *graph)
{
  static const TlJob job = {make_tree, free_request, (GDestroyNotify)tl_call_tree_free, show_tree};
  bool of_function = self->mode == TL_FLAME_FUNCTION;
  TlCallView view = {
      .bottom_up = self->mode != TL_FLAME_TOP_DOWN && graph == self->graphs,
      .of_function = of_function,
      .function = of_function ? self->function : 0,
  };

  tl_job_cancel(&graph->job);
  if (self->calls && (of_function ? self->has_function : graph == self->graphs))
    start_job(self, &graph->job, &job, (Request){.view = view, .zoom = g_array_copy(graph->zoom)});
}

static void
update_graphs(TlFlamePanel *self)
{
  if (self->mode == TL_FLAME_FUNCTION && !self->has_function && self->statistics) {
    self->has_function = self->statistics->len > 0;
    if (self->has_function)
      self->function = g_array_index(self->statistics, TlFunctionStatistic, 0).function;
    else
      tl_analysis_panel_show_nothing(TL_ANALYSIS_PANEL(self), self->calls->scope,
                                     self->calls->source);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(self->graphs); i++)
    tl_flame_panel_update_graph(self, &self->graphs[i]);
}

static void
forget_zoom(TlFlamePanel *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS(self->graphs); i++)
    g_array_set_size(self->graphs[i].zoom, 0);
}

void
tl_flame_panel_set_mode(TlFlamePanel *self, TlFlameMode mode)
{
  const TlFlameView *view = self->active->view;

  self->has_function =
      view->selected != TL_NO_NODE && tl_call_tree_has_function(view->tree, view->selected);
  if (self->has_function)
    self->function = view->tree->nodes[view->selected].function;
  self->mode = mode;
  if (gtk_widget_has_focus(GTK_WIDGET(self->graphs[1].view)))
    gtk_widget_grab_focus(GTK_WIDGET(self->graphs[0].view));
  self->active = self->graphs;
  gtk_toggle_button_set_active(self->mode_buttons[mode], TRUE);
  tl_flame_view_set_tree(self->graphs[1].view, NULL);
  forget_zoom(self);
  update_graphs(self);
  tl_flame_panel_update_details(self);
}

static gpointer
make_statistics(gpointer input, GCancellable *cancellable, GError **error)
{
  return tl_function_statistics(((Request *)input)->calls, TL_GROUP_BY_FUNCTION, cancellable);
}

static void
show_statistics(gpointer owner, gpointer result, const GError *error)
{
  TlFlamePanel *self = owner;

  self->statistics = result;
  if (self->mode == TL_FLAME_FUNCTION && !self->has_function)
    update_graphs(self);
  tl_flame_panel_update_details(self);
}

static gpointer
find_matches(gpointer input, GCancellable *cancellable, GError **error)
{
  Request *request = input;

  return tl_call_matches_new(request->calls, request->text, cancellable);
}

static void
show_matches(gpointer owner, gpointer result, const GError *error)
{
  TlFlamePanel *self = owner;
  g_autofree char *share = NULL;

  g_free(self->matches);
  self->matches = result;
  for (gsize i = 0; i < G_N_ELEMENTS(self->graphs); i++)
    tl_flame_view_set_matches(self->graphs[i].view, self->matches);
  if (self->matches && self->calls->total > 0) {
    g_autofree char *weight = tl_flame_describe_weight(self->calls, self->matches->weight);
    share = self->matches->weight != 0 ? g_strdup_printf(_("Matches: %s"), weight)
                                       : g_strdup(_("No matches"));
  }
  gtk_label_set_text(self->matched, share ? share : "");
}

static void
update_matches(TlFlamePanel *self)
{
  static const TlJob job = {find_matches, free_request, g_free, show_matches};
  TlSearch *search = tl_view_state_get_search(tl_lazy_panel_get_state(self));

  tl_job_cancel(&self->matches_job);
  if (search && self->calls && gtk_widget_get_mapped(GTK_WIDGET(self)))
    start_job(self, &self->matches_job, &job, (Request){.text = g_strdup(tl_search_text(search))});
  else
    show_matches(self, NULL, NULL);
}

static gpointer
make_calls(TlScope *scope, TlCallSource source, GCancellable *cancellable)
{
  return tl_calls_new(scope, source, cancellable);
}

static void
show_calls(TlAnalysisPanel *panel, gpointer result)
{
  static const TlJob job = {make_statistics, free_request, (GDestroyNotify)g_array_unref,
                            show_statistics};
  TlFlamePanel *self = TL_FLAME_PANEL(panel);
  g_autoptr(TlCalls) old = self->calls;

  self->calls = result;
  g_clear_pointer(&self->statistics, g_array_unref);
  /* The functions of one source mean nothing in another. */
  if (old && !tl_call_source_equal(old->source, self->calls->source)) {
    self->has_function = false;
    forget_zoom(self);
    show_matches(self, NULL, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(self->graphs); i++)
      tl_flame_view_set_tree(self->graphs[i].view, NULL);
    tl_flame_panel_update_details(self);
  }
  update_graphs(self);
  update_matches(self);
  start_job(self, &self->statistics_job, &job, (Request){0});
}

static void
selection_changed(TlFlamePanel *self, TlFlameView *view)
{
  TlFlameGraph *graph = &self->graphs[view == self->graphs[1].view];

  if (graph != self->active)
    tl_flame_view_deselect(self->active->view);
  self->active = graph;
  tl_flame_panel_update_details(self);
}

static GtkWidget *
build_graph(TlFlamePanel *self, TlFlameGraph *graph, const char *label, const char *heading)
{
  GtkWidget *grid = gtk_grid_new();

  graph->view = tl_flame_view_new(label);
  graph->zoom = g_array_new(FALSE, FALSE, sizeof(TlFunction));
  graph->heading = g_object_new(GTK_TYPE_LABEL, "label", heading, "xalign", 0.0F, "margin-start", 3,
                                "margin-top", 3, "margin-bottom", 3, NULL);
  gtk_widget_add_css_class(graph->heading, "caption-heading");
  gtk_grid_attach(GTK_GRID(grid), graph->heading, 0, 0, 2, 1);
  gtk_grid_attach(GTK_GRID(grid), GTK_WIDGET(graph->view), 0, 1, 1, 1);
  gtk_grid_attach(GTK_GRID(grid), tl_flame_view_new_scrollbar(graph->view), 1, 1, 1, 1);
  g_signal_connect_swapped(graph->view, "selection-changed", G_CALLBACK(selection_changed), self);
  return grid;
}

static void
mode_clicked(TlFlamePanel *self, GtkToggleButton *button)
{
  for (TlFlameMode mode = 0; mode < TL_N_FLAME_MODES; mode++) {
    if (button == self->mode_buttons[mode])
      tl_flame_panel_set_mode(self, mode);
  }
}

static GtkWidget *
build_modes(TlFlamePanel *self)
{
  const char *const texts[TL_N_FLAME_MODES][2] = {
      {_("Top Down"), _("Each function above those that it calls")},
      {_("Bottom Up"), _("Functions by their self time, each above its callers")},
      {_("Callers and Callees"), _("Of the selected function, or else of the hottest")},
  };
  GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);

  for (TlFlameMode mode = 0; mode < TL_N_FLAME_MODES; mode++) {
    self->mode_buttons[mode] = tl_mode_button_add(row, texts[mode][0], texts[mode][1]);
    g_signal_connect_swapped(self->mode_buttons[mode], "clicked", G_CALLBACK(mode_clicked), self);
  }
  return row;
}

GtkWidget *
tl_flame_panel_new(TlViewState *state)
{
  static const TlAnalysis analysis = {true, make_calls, (GDestroyNotify)tl_calls_unref, show_calls};
  TlFlamePanel *self = g_object_new(TL_TYPE_FLAME_PANEL, NULL);
  GtkWidget *halves = g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, NULL);

  gtk_widget_add_css_class(halves, "view");
  gtk_box_append(GTK_BOX(halves),
                 build_graph(self, &self->graphs[0], _("Flame graph"), _("Callers")));
  self->second_half = build_graph(self, &self->graphs[1], _("Callees"), _("Callees"));
  gtk_box_append(GTK_BOX(halves), self->second_half);

  tl_analysis_panel_set_up(
      TL_ANALYSIS_PANEL(self), state, build_modes(self),
      tl_flame_panel_build_details(self, tl_view_state_get_trace(state)->timed), halves);
  tl_analysis_panel_set_analysis(TL_ANALYSIS_PANEL(self), &analysis);
  tl_flame_panel_update_details(self);
  g_signal_connect_object(state, "search-changed", G_CALLBACK(update_matches), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_after(self, "map", G_CALLBACK(update_matches), NULL);
  return GTK_WIDGET(self);
}

static gboolean
tl_flame_panel_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(TL_FLAME_PANEL(widget)->active->view));
}

static void
tl_flame_panel_finalize(GObject *object)
{
  TlFlamePanel *self = TL_FLAME_PANEL(object);

  for (gsize i = 0; i < G_N_ELEMENTS(self->graphs); i++)
    g_array_unref(self->graphs[i].zoom);
  g_clear_pointer(&self->statistics, g_array_unref);
  g_clear_pointer(&self->calls, tl_calls_unref);
  g_free(self->matches);
  G_OBJECT_CLASS(tl_flame_panel_parent_class)->finalize(object);
}

static void
tl_flame_panel_class_init(TlFlamePanelClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = tl_flame_panel_finalize;
  GTK_WIDGET_CLASS(klass)->grab_focus = tl_flame_panel_grab_focus;
  tl_flame_panel_install_commands(GTK_WIDGET_CLASS(klass));
}

static void
tl_flame_panel_init(TlFlamePanel *self)
{
  self->active = self->graphs;
}
