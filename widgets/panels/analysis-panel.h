/* What the flame graph and the statistics share: a toolbar over an answer about the selected scope,
 * which is worked out off the main thread, and only while the panel is shown. */
#pragma once

#include "analysis/call-sources.h"
#include "panels/lazy-panel.h"

#define TL_TYPE_ANALYSIS_PANEL (tl_analysis_panel_get_type())
G_DECLARE_DERIVABLE_TYPE(TlAnalysisPanel, tl_analysis_panel, TL, ANALYSIS_PANEL, TlLazyPanel)

struct _TlAnalysisPanelClass {
  TlLazyPanelClass parent_class;
};

typedef struct {
  /* Whether it is about slices or samples, so that the user has a source to choose. */
  bool has_source;
  /* On a worker thread. It returns NULL if it was cancelled. */
  gpointer (*run)(TlScope *scope, TlCallSource source, GCancellable *cancellable);
  GDestroyNotify free_result;
  /* It takes @result. */
  void (*show)(TlAnalysisPanel *panel, gpointer result);
} TlAnalysis;

/* For a subclass's constructor. The toolbar has @modes, the source, @details and a spinner. */
void tl_analysis_panel_set_up(TlAnalysisPanel *self, TlViewState *state, GtkWidget *modes,
                              GtkWidget *details, GtkWidget *content);
void tl_analysis_panel_set_analysis(TlAnalysisPanel *self, const TlAnalysis *analysis);

/* As tl_job_start() with the panel as owner, but the spinner shows while the job is slow, and the
 * panel cancels it when disposed. */
void tl_analysis_panel_start_job(TlAnalysisPanel *self, GCancellable **slot, const TlJob *job,
                                 gpointer input);

void tl_analysis_panel_show_content(TlAnalysisPanel *self);
void tl_analysis_panel_show_message(TlAnalysisPanel *self, const char *title, const char *advice);
/* Says that there is nothing of @source in @scope, and what to do about it. */
void tl_analysis_panel_show_nothing(TlAnalysisPanel *self, const TlScope *scope,
                                    TlCallSource source);

/* Adds one to a row of linked buttons of which one is active, and returns it. */
GtkToggleButton *tl_mode_button_add(GtkWidget *row, const char *label, const char *tooltip);
