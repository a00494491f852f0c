#include "statistics/panel.h"

#include "panels/analysis-panel.h"
#include "statistics/histogram-view.h"
#include "statistics/tables.h"
#include "table/table-view.h"

#include <glib/gi18n-lib.h>

#define TL_TYPE_STATISTICS_PANEL (tl_statistics_panel_get_type())
G_DECLARE_FINAL_TYPE(TlStatisticsPanel, tl_statistics_panel, TL, STATISTICS_PANEL, TlAnalysisPanel)

struct _TlStatisticsPanel {
  TlAnalysisPanel parent_instance;

  GtkToggleButton *by_thread;
  GtkLabel *hint;
  TlTableView *table;
  TlHistogramView *histogram;
  GCancellable *histogram_job;
};

G_DEFINE_FINAL_TYPE(TlStatisticsPanel, tl_statistics_panel, TL_TYPE_ANALYSIS_PANEL)

typedef struct {
  TlScope *scope;
  TlStringId name;
} HistogramRequest;

static gpointer
make_histogram(gpointer input, GCancellable *cancellable, GError **error)
{
  HistogramRequest *request = input;

  return tl_histogram_new(request->scope, request->name, cancellable);
}

static void
free_histogram_request(gpointer input)
{
  tl_scope_unref(((HistogramRequest *)input)->scope);
  g_free(input);
}

static void
show_histogram(gpointer owner, gpointer result, const GError *error)
{
  tl_histogram_view_set_histogram(TL_STATISTICS_PANEL(owner)->histogram, result);
}

static void
update_histogram(TlStatisticsPanel *self, const TlStatistics *statistics, guint32 row)
{
  static const TlJob job = {make_histogram, free_histogram_request,
                            (GDestroyNotify)tl_histogram_free, show_histogram};
  bool wanted = statistics->kind == TL_STATISTICS_SLICES && row < statistics->rows->len;

  gtk_widget_set_visible(GTK_WIDGET(self->histogram), wanted);
  if (wanted) {
    HistogramRequest request = {tl_scope_ref(statistics->scope),
                                tl_statistics_subject(statistics, row)};
    tl_analysis_panel_start_job(TL_ANALYSIS_PANEL(self), &self->histogram_job, &job,
                                g_memdup2(&request, sizeof request));
  }
}

static void
row_activated(TlStatisticsPanel *self, guint row)
{
  const TlStatistics *statistics = tl_table_view_get_rows(self->table)->data;

  update_histogram(self, statistics, row);
  tl_view_state_reveal_item(tl_lazy_panel_get_state(self), tl_statistics_item(statistics, row));
}

/* The row of @statistics that is about the same thing as the selected one, or TL_NO_ROW. */
static guint32
find_selected(TlStatisticsPanel *self, const TlStatistics *shown, const TlStatistics *statistics)
{
  guint32 selected = tl_table_view_get_selected(self->table);

  for (guint32 row = 0; selected != TL_NO_ROW && row < statistics->rows->len; row++) {
    if (tl_statistics_subject(statistics, row) == tl_statistics_subject(shown, selected))
      return row;
  }
  return TL_NO_ROW;
}

static const char *
hint_for(const TlStatistics *statistics)
{
  if (statistics->rows->len == 0 || !statistics->scope->trace->timed)
    return "";
  if (statistics->kind == TL_STATISTICS_THREADS)
    return _("Click a thread to go to its longest wait for a CPU");
  return statistics->kind == TL_STATISTICS_SLICES ? _("Click a name to go to its longest slice")
                                                  : _("Click a function to go to where it ran");
}

static void
show_emptiness(TlAnalysisPanel *panel, const TlStatistics *statistics)
{
  if (statistics->rows->len > 0)
    tl_analysis_panel_show_content(panel);
  else if (statistics->kind == TL_STATISTICS_THREADS)
    tl_analysis_panel_show_message(
        panel, _("No Thread Ran or Waited"),
        _("Select a range over CPUs or threads, or press Esc for the whole trace"));
  else
    tl_analysis_panel_show_nothing(panel, statistics->scope,
                                   statistics->calls ? statistics->calls->source
                                                     : (TlCallSource){0});
}

static void
show_rows(TlAnalysisPanel *panel, gpointer result)
{
  TlStatisticsPanel *self = TL_STATISTICS_PANEL(panel);
  g_autoptr(TlRowSource) rows = result;
  const TlStatistics *statistics = rows->data;
  const TlRowSource *old = tl_table_view_get_rows(self->table);
  const TlStatistics *shown = old ? old->data : NULL;
  bool same_kind = shown && shown->kind == statistics->kind;
  guint32 selected = same_kind ? find_selected(self, shown, statistics) : TL_NO_ROW;

  tl_table_view_set_rows(self->table, rows);
  if (!same_kind)
    tl_table_view_sort(self->table, statistics->sort_column, true);
  tl_table_view_select(self->table, selected);
  update_histogram(self, statistics, selected == TL_NO_ROW ? 0 : selected);
  gtk_label_set_text(self->hint, hint_for(statistics));
  show_emptiness(panel, statistics);
}

static void
mode_changed(TlStatisticsPanel *self)
{
  static const TlAnalysis by_name = {true, tl_statistics_by_name, (GDestroyNotify)tl_rows_unref,
                                     show_rows};
  static const TlAnalysis by_thread = {false, tl_statistics_by_thread,
                                       (GDestroyNotify)tl_rows_unref, show_rows};

  tl_analysis_panel_set_analysis(TL_ANALYSIS_PANEL(self),
                                 gtk_toggle_button_get_active(self->by_thread) ? &by_thread
                                                                               : &by_name);
}

static GtkWidget *
build_modes(TlStatisticsPanel *self, const TlTrace *trace)
{
  GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  bool has_states = trace->kinds[TL_KIND_STATE].n_rows > 0;
  bool has_names = trace->kinds[TL_KIND_SLICE].n_rows > 0 || trace->samples.n_rows > 0;

  tl_mode_button_add(row, _("By Name"), _("The time of each slice or function"));
  self->by_thread = tl_mode_button_add(row, _("By Thread"), _("CPU time and wakeup latency"));
  if (has_states && !has_names)
    gtk_toggle_button_set_active(self->by_thread, TRUE);
  gtk_widget_set_visible(row, has_states && has_names);
  g_signal_connect_swapped(self->by_thread, "toggled", G_CALLBACK(mode_changed), self);
  return row;
}

static GtkWidget *
build_details(TlStatisticsPanel *self)
{
  GtkWidget *details = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *hint = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0F, "hexpand", TRUE, "ellipsize",
                                 PANGO_ELLIPSIZE_END, "css-classes",
                                 (const char *[]){"caption", "dim-label", NULL}, NULL);

  self->hint = GTK_LABEL(hint);
  gtk_box_append(GTK_BOX(details), hint);
  gtk_box_append(GTK_BOX(details), tl_table_view_new_save_button(self->table));
  return details;
}

GtkWidget *
tl_statistics_panel_new(TlViewState *state)
{
  TlStatisticsPanel *self = g_object_new(TL_TYPE_STATISTICS_PANEL, NULL);

  self->table = tl_table_view_new(_("Statistics"));
  self->histogram = tl_histogram_view_new(state);
  g_signal_connect_swapped(self->table, "row-activated", G_CALLBACK(row_activated), self);

  GtkWidget *content = g_object_new(GTK_TYPE_PANED, "start-child", tl_table_view_wrap(self->table),
                                    "end-child", self->histogram, "resize-end-child", FALSE,
                                    "shrink-start-child", FALSE, "shrink-end-child", FALSE, NULL);
  tl_analysis_panel_set_up(TL_ANALYSIS_PANEL(self), state,
                           build_modes(self, tl_view_state_get_trace(state)), build_details(self),
                           content);
  mode_changed(self);
  return GTK_WIDGET(self);
}

static gboolean
tl_statistics_panel_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(TL_STATISTICS_PANEL(widget)->table));
}

static void
tl_statistics_panel_class_init(TlStatisticsPanelClass *klass)
{
  GTK_WIDGET_CLASS(klass)->grab_focus = tl_statistics_panel_grab_focus;
}

static void
tl_statistics_panel_init(TlStatisticsPanel *self)
{
}
