/* Times as users type them: a number with a unit, such as 1.5s, or a bare integer. */
#pragma once

#include "store/trace.h"

typedef struct {
  gint64 nanoseconds;
  bool has_unit;
} TlTime;

/* Fails with an error of wrong usage. */
bool tl_time_parse(const char *text, TlTime *time, GError **error);

/* A time with a unit counts from the start of the trace, and a bare integer is already a ts. */
static inline gint64
tl_time_to_ts(TlTime time, const TlTrace *trace)
{
  gint64 ts = time.nanoseconds + (time.has_unit ? trace->start : 0);

  return CLAMP(ts, -TL_MAX_TIME, TL_MAX_TIME);
}
