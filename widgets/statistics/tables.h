/* The statistics as rows for a table. */
#pragma once

#include "analysis/calls.h"
#include "analysis/inspect/rows.h"

typedef enum {
  TL_STATISTICS_SLICES,
  TL_STATISTICS_FUNCTIONS,
  TL_STATISTICS_THREADS,
} TlStatisticsKind;

/* The data of the row sources below. */
typedef struct {
  TlStatisticsKind kind;
  TlScope *scope;
  /* Only for functions. */
  TlCalls *calls;
  GArray *rows;
  /* The column that the rows are in the order of, greatest first. */
  guint sort_column;
} TlStatistics;

/* Each blocks, and returns a TlRowSource, or NULL if it was cancelled. */
gpointer tl_statistics_by_name(TlScope *scope, TlCallSource source, GCancellable *cancellable);
gpointer tl_statistics_by_thread(TlScope *scope, TlCallSource source, GCancellable *cancellable);

/* What a row is about, in any scope: a TlStringId, a TlFunction or a TlUtid. */
guint32 tl_statistics_subject(const TlStatistics *statistics, guint32 row);
/* Where a row leads: the longest slice, a call on the heaviest path, or the longest wait. */
TlItem tl_statistics_item(const TlStatistics *statistics, guint32 row);
