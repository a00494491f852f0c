#pragma once

#include "analysis/waits/question.h"
#include "analysis/waits/summary.h"
#include "table/table-view.h"
#include "waits/panel.h"
#include "waits/step-panes.h"

#include <adwaita.h>

struct _TlWaitsPanel {
  TlLazyPanel parent_instance;

  GtkStack *pages;
  GtkLabel *hint_title;
  GtkLabel *hint;
  GtkDropDown *chooser;
  GtkLabel *thread;
  GtkLabel *sentence;
  GtkLabel *caveat;
  GtkToggleButton *pin_button;
  AdwBin *bar;
  TlTableView *steps;
  TlStepPanes *panes;

  TlWaitQuestion question;
  /* The TlUtid of each thread in the chooser. It is NULL while that is being filled. */
  GArray *offered;
  GCancellable *asking;
  /* Of the view state's answer, or NULL. */
  TlWaitSummary *summary;
  /* The TlBand pointers that the button has pinned, and of those folded. */
  GPtrArray *pinned;
  GPtrArray *folded;
};

/* parts.c. Makes the widgets, and connects none. */
void tl_waits_panel_add_parts(TlWaitsPanel *self);
