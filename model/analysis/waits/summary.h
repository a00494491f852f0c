/* An answer in a sentence. */
#pragma once

#include "analysis/waits/waits.h"

/* The steps that the sentence names together. */
typedef struct {
  TlWaitKind kind;
  /* Such as "61.0 ms running in postgres". */
  char *text;
  gint64 time;
  /* The index of its longest step. */
  guint32 longest;
} TlWaitShare;

typedef struct {
  /* TlWaitShare items, the longest first. The last may stand for all that are too small to name. */
  GArray *shares;
  char *sentence;
  /* What the trace lacks for a whole answer, and what to do about that; or NULL. */
  const char *caveat;
} TlWaitSummary;

/* It is incomplete if it was cancelled. */
TlWaitSummary *tl_wait_summary_new(const TlWaits *waits, GCancellable *cancellable);
void tl_wait_summary_free(TlWaitSummary *summary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlWaitSummary, tl_wait_summary_free)
