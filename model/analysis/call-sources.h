/* What call paths can be made from: the slices, or the samples of one unit. */
#pragma once

#include "analysis/scope.h"

typedef struct {
  bool samples;
  /* Of the samples. */
  TlStringId unit;
} TlCallSource;

static inline bool
tl_call_source_equal(TlCallSource a, TlCallSource b)
{
  return a.samples == b.samples && a.unit == b.unit;
}

typedef struct {
  TlCallSource source;
  /* How many slices or samples the trace has, and how many of them the scope has. */
  guint64 n_in_trace;
  guint64 n_in_scope;
  bool periodic;
} TlCallOffer;

/* Returns a TlCallOffer for each source in the scope's trace, in an order that the scope does not
 * change: periodic samples, other samples, slices; and among units, the commonest first. */
GArray *tl_call_offers(const TlScope *scope);
/* The first that the scope has anything of, or else the first, or else slices. */
TlCallSource tl_call_offers_default(const GArray *offers);

/* "Slices", "Samples" or "Samples (cycles)". Returns a new string. */
char *tl_describe_call_source(const TlTrace *trace, TlCallSource source);

/* Whether the scope includes that row of the trace's samples. */
static inline bool
tl_scope_has_sample(const TlScope *scope, guint32 sample)
{
  const TlTable *samples = &scope->trace->samples;

  if (scope->ranged) {
    gint64 ts = tl_table_get(samples, TL_SAMPLE_TS, sample);
    if (ts < scope->from || ts >= tl_scope_limit(scope))
      return false;
  }
  return !scope->threads || tl_scope_has_work(scope, tl_table_get(samples, TL_SAMPLE_UTID, sample),
                                              tl_table_get(samples, TL_SAMPLE_CPU, sample));
}
