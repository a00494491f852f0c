/* What changed from one scope to another, by name. It never changes, so threads can share it. */
#pragma once

#include "analysis/calls.h"
#include "analysis/compare/measure.h"

/* A name with less of both sides' weight than this never counts as a regression. */
#define TL_NOTABLE_PERCENT 1

/* One figure on both sides, in the measure's unit. */
typedef struct {
  double sides[TL_N_SIDES];
} TlChange;

/* After minus before, without the rounding errors of sums. */
double tl_change_amount(TlChange change);
/* 0.5 for half as much again, -1 for what is gone, and infinite for what is new. */
double tl_change_growth(TlChange change);

typedef struct {
  TlFunction function;
  TlChange self;
  /* These two are as in TlFunctionStatistic. */
  TlChange total;
  guint32 counts[TL_N_SIDES];
  /* Its heaviest path, or NULL on a side that does not have it. */
  const TlCall *examples[TL_N_SIDES];
} TlNameChange;

typedef struct {
  TlMeasure measure;
  /* A name is the same TlFunction in both. Their weights are in their own units. */
  TlCalls *calls[TL_N_SIDES];
  TlChange total;
  /* The sum of every name's self, with negative ones counted as positive. */
  TlChange volume;
  /* How many functions had only an address. */
  guint32 n_addresses[TL_N_SIDES];
  /* TlNameChange items, with the largest change of self first, whether up or down. */
  GArray *names;
} TlComparison;

/* Returns NULL if it was cancelled. */
TlComparison *tl_comparison_new(TlScope *const scopes[TL_N_SIDES], const TlMeasure *measure,
                                GCancellable *cancellable);
TlComparison *tl_comparison_ref(TlComparison *comparison);
void tl_comparison_unref(TlComparison *comparison);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlComparison, tl_comparison_unref)

static inline const TlNameChange *
tl_comparison_row(const TlComparison *comparison, guint32 row)
{
  return &g_array_index(comparison->names, TlNameChange, row);
}

static inline const char *
tl_comparison_name(const TlComparison *comparison, TlFunction function)
{
  return tl_calls_name(comparison->calls[TL_AFTER], function);
}

/* Where each timeline shows its call. There is no item for NULL, or for samples with no time. */
void tl_comparison_find_items(const TlComparison *comparison, const TlCall *const calls[TL_N_SIDES],
                              TlItem items[TL_N_SIDES]);

/* Whether the name's self is notable on either side, and grew by more than @percent. */
bool tl_comparison_regressed(const TlComparison *comparison, const TlNameChange *name,
                             double percent);
