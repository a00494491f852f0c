/* The scopes give the comparison. From that come the rows and the graph, each by its own job. */
#include "compare/changes.h"

#include "analysis/compare/describe.h"
#include "compare/graph.h"
#include "compare/rows.h"
#include "job.h"
#include "places.h"
#include "table/table-view.h"
#include "telling.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define MAX_MEASURE_BYTES 60

struct _TlChangesPanel {
  GtkBox parent_instance;

  GtkWidget *toolbar;
  GtkToggleButton *graph_button;
  GtkToggleButton *total_button;
  GtkToggleButton *before_button;
  GtkDropDown *measure_chooser;
  GtkLabel *summary;
  GtkSpinner *spinner;
  GtkEditable *filter;
  GtkLabel *caveats;
  GtkStack *pages;
  GtkLabel *mismatch;
  AdwBin *table_bin;
  TlChangeGraph *graph;

  TlTableView *table;
  TlViewState *states[TL_N_SIDES];
  char *titles[TL_N_SIDES];
  /* Both are NULL until the first job is done. */
  GArray *measures;
  TlComparison *comparison;
  GCancellable *job;
  GCancellable *rows_job;
};

G_DEFINE_FINAL_TYPE(TlChangesPanel, tl_changes_panel, GTK_TYPE_BOX)

static guint reveal_signal;

typedef struct {
  TlComparison *comparison;
  bool by_total;
  char *filter;
} RowsRequest;

static void
free_rows_request(gpointer data)
{
  RowsRequest *request = data;

  tl_comparison_unref(request->comparison);
  g_free(request->filter);
  g_free(request);
}

static gpointer
make_rows(gpointer input, GCancellable *cancellable, GError **error)
{
  const RowsRequest *request = input;

  return tl_change_rows_new(request->comparison, request->by_total, request->filter);
}

static void
show_rows(gpointer owner, gpointer result, const GError *error)
{
  TlChangesPanel *self = owner;
  g_autoptr(TlRowSource) rows = result;

  tl_table_view_set_placeholder(self->table, self->comparison->names->len ? _("No matches") : NULL);
  tl_table_view_set_rows(self->table, rows);
}

static void
update_table(TlChangesPanel *self)
{
  static const TlJob job = {make_rows, free_rows_request, (GDestroyNotify)tl_rows_unref, show_rows};
  RowsRequest request = {tl_comparison_ref(self->comparison),
                         gtk_toggle_button_get_active(self->total_button),
                         g_strdup(gtk_editable_get_text(self->filter))};

  tl_job_start(&self->rows_job, &job, g_memdup2(&request, sizeof request), self);
}

static void
update_graph(TlChangesPanel *self)
{
  if (gtk_toggle_button_get_active(self->graph_button))
    tl_change_graph_show(self->graph, self->comparison,
                         gtk_toggle_button_get_active(self->before_button) ? TL_BEFORE : TL_AFTER,
                         gtk_editable_get_text(self->filter));
}

static void
update_page(TlChangesPanel *self)
{
  if (!self->comparison)
    return;
  gtk_stack_set_visible_child_name(
      self->pages, gtk_toggle_button_get_active(self->graph_button) ? "graph" : "table");
  update_graph(self);
}

static void
update_both(TlChangesPanel *self)
{
  if (!self->comparison)
    return;
  update_table(self);
  update_page(self);
}

/* The worker fills in the measures unless they are known, and then the comparison or the mismatch.
 */
typedef struct {
  TlScope *scopes[TL_N_SIDES];
  const char *titles[TL_N_SIDES];
  guint chosen;
  GArray *measures;
  TlComparison *comparison;
  char *mismatch;
} Question;

static void
free_question(gpointer data)
{
  Question *question = data;

  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    tl_scope_unref(question->scopes[side]);
    g_free((char *)question->titles[side]);
  }
  g_clear_pointer(&question->measures, g_array_unref);
  tl_job_discard(question->comparison, (GDestroyNotify)tl_comparison_unref);
  g_free(question->mismatch);
  g_free(question);
}

static gpointer
answer(gpointer input, GCancellable *cancellable, GError **error)
{
  Question *question = input;

  if (!question->measures)
    question->measures = tl_measures_in_common(question->scopes);
  if (question->measures->len == 0)
    question->mismatch = tl_explain_mismatch(question->scopes, question->titles);
  else
    question->comparison = tl_comparison_new(
        question->scopes, &g_array_index(question->measures, TlMeasure, question->chosen),
        cancellable);
  return question;
}

static void
offer_measures(TlChangesPanel *self, GArray *measures)
{
  GtkStringList *names = GTK_STRING_LIST(gtk_drop_down_get_model(self->measure_chooser));
  const TlTrace *trace = tl_view_state_get_trace(self->states[TL_AFTER]);

  for (guint i = 0; i < measures->len; i++) {
    g_autofree char *name =
        tl_describe_call_source(trace, g_array_index(measures, TlMeasure, i).sources[TL_AFTER]);

    gtk_string_list_take(names, tl_short_line_of(name, MAX_MEASURE_BYTES));
  }
  gtk_widget_set_visible(GTK_WIDGET(self->measure_chooser), measures->len > 1);
  self->measures = g_array_ref(measures);
}

static void
summarise(TlChangesPanel *self)
{
  g_autofree char *change =
      tl_describe_change(self->comparison->total, self->comparison->measure.unit);
  g_autofree char *total = g_strdup_printf(_("In all, %s"), change);
  g_auto(GStrv) lines = tl_comparison_caveats(self->comparison);
  g_autofree char *caveats = g_strjoinv(" ", lines);

  gtk_label_set_text(self->summary, total);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->summary), total);
  tl_label_set_line(self->caveats, caveats);
  gtk_widget_set_visible(GTK_WIDGET(self->caveats), *lines != NULL);
}

static void
show_answer(gpointer owner, gpointer result, const GError *error)
{
  TlChangesPanel *self = owner;
  Question *question = result;
  TlComparison *old = self->comparison;

  gtk_spinner_stop(self->spinner);
  if (!self->measures)
    offer_measures(self, question->measures);
  if (question->mismatch) {
    tl_label_set_line(self->mismatch, question->mismatch);
    gtk_stack_set_visible_child_name(self->pages, "mismatch");
    gtk_widget_set_visible(self->toolbar, FALSE);
    return;
  }
  self->comparison = question->comparison;
  question->comparison = old;
  summarise(self);
  update_both(self);
}

static void
compare(TlChangesPanel *self)
{
  static const TlJob job = {answer, free_question, NULL, show_answer};
  Question *question = g_new0(Question, 1);

  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    question->scopes[side] = tl_scope_ref(tl_view_state_get_scope(self->states[side]));
    question->titles[side] = g_strdup(self->titles[side]);
  }
  if (self->measures) {
    question->measures = g_array_ref(self->measures);
    question->chosen = gtk_drop_down_get_selected(self->measure_chooser);
  }
  gtk_spinner_start(self->spinner);
  tl_job_start(&self->job, &job, question, self);
}

static void
on_measure_chosen(TlChangesPanel *self)
{
  if (self->measures)
    compare(self);
}

static void
pass_on_reveal(TlChangesPanel *self, const TlItem *items)
{
  g_signal_emit(self, reveal_signal, 0, items);
}

static void
on_row_activated(TlChangesPanel *self, guint row)
{
  TlItem items[TL_N_SIDES];

  tl_change_rows_get_items(tl_table_view_get_rows(self->table), row, items);
  pass_on_reveal(self, items);
}

GtkWidget *
tl_changes_panel_new(TlViewState *const states[TL_N_SIDES], const char *const titles[TL_N_SIDES])
{
  TlChangesPanel *self = g_object_new(TL_TYPE_CHANGES_PANEL, NULL);

  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    self->states[side] = g_object_ref(states[side]);
    self->titles[side] = g_strdup(titles[side]);
    g_signal_connect_object(states[side], "scope-changed", G_CALLBACK(compare), self,
                            G_CONNECT_SWAPPED);
  }
  compare(self);
  return GTK_WIDGET(self);
}

static gboolean
tl_changes_panel_grab_focus(GtkWidget *widget)
{
  TlChangesPanel *self = TL_CHANGES_PANEL(widget);

  return gtk_widget_grab_focus(gtk_toggle_button_get_active(self->graph_button)
                                   ? GTK_WIDGET(self->graph)
                                   : GTK_WIDGET(self->table));
}

static void
tl_changes_panel_dispose(GObject *object)
{
  TlChangesPanel *self = TL_CHANGES_PANEL(object);

  tl_job_cancel(&self->job);
  tl_job_cancel(&self->rows_job);
  g_clear_pointer(&self->measures, g_array_unref);
  tl_job_discard(g_steal_pointer(&self->comparison), (GDestroyNotify)tl_comparison_unref);
  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    g_clear_object(&self->states[side]);
    g_clear_pointer(&self->titles[side], g_free);
  }
  G_OBJECT_CLASS(tl_changes_panel_parent_class)->dispose(object);
}

static void
tl_changes_panel_class_init(TlChangesPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = tl_changes_panel_dispose;
  widget_class->grab_focus = tl_changes_panel_grab_focus;
  reveal_signal = g_signal_new("reveal", TL_TYPE_CHANGES_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);

  g_type_ensure(TL_TYPE_CHANGE_GRAPH);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              TL_RESOURCE_PATH "/ui/comparison-changes.ui");
  gtk_widget_class_bind_template_child(widget_class, TlChangesPanel, toolbar);
  gtk_widget_class_bind_template_child(widget_class, TlChangesPanel, graph_button);
  gtk_widget_class_bind_template_child(widget_class, TlChangesPanel, total_button);
  gtk_widget_class_bind_template_child(widget_class, TlChangesPanel, before_button);
  gtk_widget_class_bind_template_child(widget_class, TlChangesPanel, measure_chooser);
  gtk_widget_class_bind_template_child(widget_class, TlChangesPanel, summary);
  gtk_widget_class_bind_template_child(widget_class, TlChangesPanel, spinner);
  gtk_widget_class_bind_template_child(widget_class, TlChangesPanel, filter);
  gtk_widget_class_bind_template_child(widget_class, TlChangesPanel, caveats);
  gtk_widget_class_bind_template_child(widget_class, TlChangesPanel, pages);
  gtk_widget_class_bind_template_child(widget_class, TlChangesPanel, mismatch);
  gtk_widget_class_bind_template_child(widget_class, TlChangesPanel, table_bin);
  gtk_widget_class_bind_template_child(widget_class, TlChangesPanel, graph);
  gtk_widget_class_bind_template_callback(widget_class, update_page);
  gtk_widget_class_bind_template_callback(widget_class, update_both);
  gtk_widget_class_bind_template_callback(widget_class, on_measure_chosen);
  gtk_widget_class_bind_template_callback(widget_class, pass_on_reveal);
}

static void
tl_changes_panel_init(TlChangesPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->table = tl_table_view_new(_("Changes"));
  adw_bin_set_child(self->table_bin, tl_table_view_wrap(self->table));
  g_signal_connect_swapped(self->table, "row-activated", G_CALLBACK(on_row_activated), self);
}
