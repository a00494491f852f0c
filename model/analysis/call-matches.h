/* The functions among some calls that a search finds. */
#pragma once

#include "analysis/calls.h"

typedef struct {
  /* The weight of all that is in or below a match. */
  double weight;
  /* By TlFunction. */
  bool functions[];
} TlCallMatches;

/* Returns NULL if it was cancelled. It is freed with g_free(). */
TlCallMatches *tl_call_matches_new(const TlCalls *calls, const char *text,
                                   GCancellable *cancellable);
