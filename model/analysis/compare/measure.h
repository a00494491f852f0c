/* What two traces can be compared by: their slices, or samples whose units convert. */
#pragma once

#include "analysis/call-sources.h"

typedef enum {
  TL_BEFORE,
  TL_AFTER,
  TL_N_SIDES,
} TlSide;

static inline TlSide
tl_other_side(TlSide side)
{
  return side == TL_BEFORE ? TL_AFTER : TL_BEFORE;
}

typedef struct {
  TlCallSource sources[TL_N_SIDES];
  /* What a side's weights are multiplied by to be in @unit. */
  double scales[TL_N_SIDES];
  /* That of both sides, or else "ns". It lasts as long as the traces. */
  const char *unit;
} TlMeasure;

/* Returns the TlMeasure items that the traces of @scopes share: slices first, and then samples as
 * tl_call_offers() orders them. Slices are never measured against samples. */
GArray *tl_measures_in_common(TlScope *const scopes[TL_N_SIDES]);

/* Returns one line that says what each side has, for when that is not what was wanted. */
char *tl_explain_mismatch(TlScope *const scopes[TL_N_SIDES], const char *const titles[TL_N_SIDES]);
