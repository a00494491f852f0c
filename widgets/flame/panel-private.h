#pragma once

#include "analysis/function-statistics.h"
#include "flame/view.h"
#include "panels/analysis-panel.h"

#define TL_TYPE_FLAME_PANEL (tl_flame_panel_get_type())
G_DECLARE_FINAL_TYPE(TlFlamePanel, tl_flame_panel, TL, FLAME_PANEL, TlAnalysisPanel)

typedef enum {
  TL_FLAME_TOP_DOWN,
  TL_FLAME_BOTTOM_UP,
  /* One function's callers in the first graph, and its callees in the second. */
  TL_FLAME_FUNCTION,
  TL_N_FLAME_MODES,
} TlFlameMode;

typedef struct {
  TlFlameView *view;
  GtkWidget *heading;
  /* TlFunction items, as TlCallView takes them. */
  GArray *zoom;
  GCancellable *job;
} TlFlameGraph;

struct _TlFlamePanel {
  TlAnalysisPanel parent_instance;

  TlFlameMode mode;
  /* Until it has one, TL_FLAME_FUNCTION waits for the statistics and takes the hottest. */
  bool has_function;
  TlFunction function;
  TlFlameGraph graphs[2];
  /* The one that commands apply to. */
  TlFlameGraph *active;

  /* Each is NULL until its job is done. */
  TlCalls *calls;
  GArray *statistics;
  TlCallMatches *matches;
  GCancellable *statistics_job;
  GCancellable *matches_job;

  GtkToggleButton *mode_buttons[TL_N_FLAME_MODES];
  GtkWidget *second_half;
  GtkLabel *name;
  GtkLabel *weights;
  GtkLabel *matched;
};

void tl_flame_panel_set_mode(TlFlamePanel *self, TlFlameMode mode);
void tl_flame_panel_update_graph(TlFlamePanel *self, TlFlameGraph *graph);

void tl_flame_panel_install_commands(GtkWidgetClass *klass);
/* The part of the toolbar that is about the selected node. */
GtkWidget *tl_flame_panel_build_details(TlFlamePanel *self, bool timed);
void tl_flame_panel_update_details(TlFlamePanel *self);
