/* What each function weighs, wherever it was called from. */
#pragma once

#include "analysis/calls.h"

typedef struct {
  TlFunction function;
  /* The samples that it is in, or its outermost slices. Recursion adds nothing to these two. */
  guint32 count;
  double total;
  double self;
  /* Its heaviest path. */
  const TlCall *example;
} TlFunctionStatistic;

typedef enum {
  TL_GROUP_BY_FUNCTION,
  /* Functions of one name count as one, whatever their modules and files. */
  TL_GROUP_BY_NAME,
} TlGrouping;

/* Returns TlFunctionStatistic items, with the greatest self first, or NULL if it was cancelled. */
GArray *tl_function_statistics(const TlCalls *calls, TlGrouping grouping,
                               GCancellable *cancellable);
