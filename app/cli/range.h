/* The options that choose a range of time. */
#pragma once

#include "analysis/scope.h"
#include "base/time-text.h"

typedef struct {
  bool given;
  TlTime time;
} TlBound;

/* An end that is not given is the trace's own. */
typedef struct {
  TlBound from;
  TlBound to;
} TlRange;

/* All three fail with an error of wrong usage. */

/* Reads "T..T", of which either time can be left out. */
bool tl_range_parse(const char *text, TlRange *range, GError **error);
/* @option is named in the message. */
TlScope *tl_range_to_scope(TlRange range, TlTrace *trace, const char *option, GError **error);

/* --from and --to. */
extern const GOptionEntry tl_range_options[];

/* The range that they gave, or else the whole trace. */
TlScope *tl_range_scope(TlTrace *trace, GError **error);
