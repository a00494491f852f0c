/* The time of a recording. */
#pragma once

#include <glib.h>
#include <time.h>

#define TL_NS_PER_SECOND G_GINT64_CONSTANT(1000000000)

static inline gint64
tl_read_clock(clockid_t clock)
{
  struct timespec now;

  clock_gettime(clock, &now);
  return now.tv_sec * TL_NS_PER_SECOND + now.tv_nsec;
}

static inline gint64
tl_recording_now(void)
{
  return tl_read_clock(CLOCK_MONOTONIC);
}
