#include "panels/analysis-panel.h"

#include "panels/source-chooser.h"

#include <glib/gi18n-lib.h>

/* Work that is quicker than this shows no spinner. */
#define SLOW_MILLISECONDS 200

typedef struct {
  const TlAnalysis *analysis;
  /* The GCancellable ** of every job that the subclass has started. */
  GPtrArray *slots;
  guint spinner_timeout;

  TlSourceChooser *chooser;
  GtkSpinner *spinner;
  GtkStack *pages;
  GtkLabel *title;
  GtkLabel *advice;
} TlAnalysisPanelPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TlAnalysisPanel, tl_analysis_panel, TL_TYPE_LAZY_PANEL)

static gboolean
update_spinner(gpointer data)
{
  TlAnalysisPanelPrivate *priv = tl_analysis_panel_get_instance_private(data);
  bool busy = tl_lazy_panel_is_working(data);

  for (guint i = 0; i < priv->slots->len; i++)
    busy |= *(GCancellable **)priv->slots->pdata[i] != NULL;
  gtk_spinner_set_spinning(priv->spinner, busy);
  if (!busy)
    priv->spinner_timeout = 0;
  return busy;
}

static void
watch_jobs(TlAnalysisPanel *self)
{
  TlAnalysisPanelPrivate *priv = tl_analysis_panel_get_instance_private(self);

  if (!priv->spinner_timeout)
    priv->spinner_timeout = g_timeout_add(SLOW_MILLISECONDS, update_spinner, self);
}

void
tl_analysis_panel_start_job(TlAnalysisPanel *self, GCancellable **slot, const TlJob *job,
                            gpointer input)
{
  TlAnalysisPanelPrivate *priv = tl_analysis_panel_get_instance_private(self);

  if (!g_ptr_array_find(priv->slots, slot, NULL))
    g_ptr_array_add(priv->slots, slot);
  tl_job_start(slot, job, input, self);
  watch_jobs(self);
}

/* The worker fills in the offers and the result, and the source unless it was chosen. */
typedef struct {
  const TlAnalysis *analysis;
  TlScope *scope;
  bool chosen;
  TlCallSource source;
  GArray *offers;
  gpointer result;
} Question;

static void
free_question(gpointer data)
{
  Question *question = data;

  if (question->result)
    question->analysis->free_result(question->result);
  g_clear_pointer(&question->offers, g_array_unref);
  tl_scope_unref(question->scope);
  g_free(question);
}

static gpointer
answer(gpointer input, GCancellable *cancellable, GError **error)
{
  Question *question = input;

  if (question->analysis->has_source) {
    question->offers = tl_call_offers(question->scope);
    if (!question->chosen)
      question->source = tl_call_offers_default(question->offers);
  }
  question->result = question->analysis->run(question->scope, question->source, cancellable);
  return question;
}

static void
show_answer(gpointer owner, gpointer result, const GError *error)
{
  TlAnalysisPanelPrivate *priv = tl_analysis_panel_get_instance_private(owner);
  Question *question = result;

  if (question->offers)
    tl_source_chooser_show(priv->chooser, question->scope->trace, question->offers,
                           question->source);
  question->analysis->show(owner, g_steal_pointer(&question->result));
}

static void
tl_analysis_panel_refresh(TlLazyPanel *panel)
{
  static const TlJob job = {answer, free_question, NULL, show_answer};
  TlAnalysisPanel *self = TL_ANALYSIS_PANEL(panel);
  TlAnalysisPanelPrivate *priv = tl_analysis_panel_get_instance_private(self);
  Question *question = g_new0(Question, 1);

  question->analysis = priv->analysis;
  question->scope = tl_source_chooser_narrow(
      priv->chooser, tl_view_state_get_scope(tl_lazy_panel_get_state(self)));
  question->chosen = tl_source_chooser_get_source(priv->chooser, &question->source);
  tl_lazy_panel_start_job(panel, &job, question);
  watch_jobs(self);
}

void
tl_analysis_panel_set_analysis(TlAnalysisPanel *self, const TlAnalysis *analysis)
{
  TlAnalysisPanelPrivate *priv = tl_analysis_panel_get_instance_private(self);

  priv->analysis = analysis;
  gtk_widget_set_visible(GTK_WIDGET(priv->chooser), analysis->has_source);
  tl_lazy_panel_invalidate(TL_LAZY_PANEL(self));
}

void
tl_analysis_panel_show_content(TlAnalysisPanel *self)
{
  TlAnalysisPanelPrivate *priv = tl_analysis_panel_get_instance_private(self);

  gtk_stack_set_visible_child_name(priv->pages, "content");
}

void
tl_analysis_panel_show_message(TlAnalysisPanel *self, const char *title, const char *advice)
{
  TlAnalysisPanelPrivate *priv = tl_analysis_panel_get_instance_private(self);

  gtk_label_set_text(priv->title, title);
  gtk_label_set_text(priv->advice, advice);
  gtk_stack_set_visible_child_name(priv->pages, "message");
}

void
tl_analysis_panel_show_nothing(TlAnalysisPanel *self, const TlScope *scope, TlCallSource source)
{
  const TlTrace *trace = scope->trace;
  const char *title = source.samples ? _("No Samples") : _("No Slices");

  if (trace->samples.n_rows == 0 && trace->kinds[TL_KIND_SLICE].n_rows == 0)
    tl_analysis_panel_show_message(self, _("No Slices or Samples"),
                                   _("This trace has no calls or backtraces to add up"));
  else if (scope->ranged)
    tl_analysis_panel_show_message(
        self, title, _("Select another range or other tracks, or press Esc for the whole trace"));
  else if (scope->threads)
    tl_analysis_panel_show_message(self, title, _("Choose another thread"));
  else
    tl_analysis_panel_show_message(self, _("Nothing to Add Up"),
                                   source.samples ? _("The weights of the samples come to nothing")
                                                  : _("The slices are all instants"));
}

GtkToggleButton *
tl_mode_button_add(GtkWidget *row, const char *label, const char *tooltip)
{
  GtkWidget *first = gtk_widget_get_first_child(row);
  GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", label, "tooltip-text", tooltip,
                                   "group", first, "active", !first, "focus-on-click", FALSE, NULL);

  gtk_widget_add_css_class(gtk_button_get_child(GTK_BUTTON(button)), "body");
  gtk_widget_add_css_class(row, "linked");
  gtk_box_append(GTK_BOX(row), button);
  return GTK_TOGGLE_BUTTON(button);
}

static GtkLabel *
add_message_line(GtkWidget *message, const char *style)
{
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "justify", GTK_JUSTIFY_CENTER, NULL);

  gtk_widget_add_css_class(label, style);
  gtk_box_append(GTK_BOX(message), label);
  return GTK_LABEL(label);
}

void
tl_analysis_panel_set_up(TlAnalysisPanel *self, TlViewState *state, GtkWidget *modes,
                         GtkWidget *details, GtkWidget *content)
{
  TlAnalysisPanelPrivate *priv = tl_analysis_panel_get_instance_private(self);
  GtkBox *toolbar = tl_lazy_panel_add_toolbar(TL_LAZY_PANEL(self));
  GtkWidget *message = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);

  tl_lazy_panel_follow(TL_LAZY_PANEL(self), state, "scope-changed");
  priv->chooser = TL_SOURCE_CHOOSER(tl_source_chooser_new(tl_view_state_get_trace(state)));
  priv->spinner = g_object_new(GTK_TYPE_SPINNER, "tooltip-text", _("Working…"), NULL);
  gtk_widget_set_hexpand(details, TRUE);
  gtk_box_append(toolbar, modes);
  gtk_box_append(toolbar, GTK_WIDGET(priv->chooser));
  gtk_box_append(toolbar, details);
  gtk_box_append(toolbar, GTK_WIDGET(priv->spinner));

  gtk_widget_set_valign(message, GTK_ALIGN_CENTER);
  priv->title = add_message_line(message, "title-4");
  priv->advice = add_message_line(message, "dim-label");
  priv->pages = g_object_new(GTK_TYPE_STACK, "vexpand", TRUE, NULL);
  gtk_stack_add_named(priv->pages, message, "message");
  gtk_stack_add_named(priv->pages, content, "content");

  gtk_box_append(GTK_BOX(self), GTK_WIDGET(priv->pages));
  g_signal_connect_swapped(priv->chooser, "changed", G_CALLBACK(tl_lazy_panel_invalidate), self);
}

static void
tl_analysis_panel_dispose(GObject *object)
{
  TlAnalysisPanelPrivate *priv = tl_analysis_panel_get_instance_private(TL_ANALYSIS_PANEL(object));

  for (guint i = 0; i < priv->slots->len; i++)
    tl_job_cancel(priv->slots->pdata[i]);
  g_clear_handle_id(&priv->spinner_timeout, g_source_remove);
  G_OBJECT_CLASS(tl_analysis_panel_parent_class)->dispose(object);
}

static void
tl_analysis_panel_finalize(GObject *object)
{
  TlAnalysisPanelPrivate *priv = tl_analysis_panel_get_instance_private(TL_ANALYSIS_PANEL(object));

  g_ptr_array_unref(priv->slots);
  G_OBJECT_CLASS(tl_analysis_panel_parent_class)->finalize(object);
}

static void
tl_analysis_panel_class_init(TlAnalysisPanelClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = tl_analysis_panel_dispose;
  G_OBJECT_CLASS(klass)->finalize = tl_analysis_panel_finalize;
  TL_LAZY_PANEL_CLASS(klass)->refresh = tl_analysis_panel_refresh;
}

static void
tl_analysis_panel_init(TlAnalysisPanel *self)
{
  TlAnalysisPanelPrivate *priv = tl_analysis_panel_get_instance_private(self);

  priv->slots = g_ptr_array_new();
}
