#pragma once

#include "base/time-text.h"
#include "store/trace.h"

/* A time with a unit counts from the start of the trace, and a bare integer is already a ts. */
static inline gint64
tl_time_to_ts(TlTime time, const TlTrace *trace)
{
  gint64 ts = time.nanoseconds + (time.has_unit ? trace->start : 0);

  return CLAMP(ts, -TL_MAX_TIME, TL_MAX_TIME);
}
