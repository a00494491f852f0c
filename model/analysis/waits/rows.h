/* An answer as tables for people. */
#pragma once

#include "analysis/inspect/rows.h"
#include "analysis/waits/waits.h"

/* A row for each step. */
TlRowSource *tl_wait_rows_new(TlWaits *waits);

typedef enum {
  TL_WAIT_PANE_SLEEPER,
  TL_WAIT_PANE_WAKER,
  TL_WAIT_PANE_CPU,
  TL_N_WAIT_PANES,
} TlWaitPaneKind;

typedef struct {
  /* NULL for a pane that has nothing to say about the step. */
  char *title;
  TlRowSource *rows;
  /* The TlItem that each row leads to. */
  GArray *targets;
  /* Why there are no rows. */
  const char *placeholder;
} TlWaitPane;

/* What lies behind one step. */
typedef struct {
  TlWaitPane panes[TL_N_WAIT_PANES];
} TlWaitDetails;

TlWaitDetails *tl_wait_details_new(const TlWaits *waits, guint32 index, GCancellable *cancellable);
void tl_wait_details_free(TlWaitDetails *details);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlWaitDetails, tl_wait_details_free)
