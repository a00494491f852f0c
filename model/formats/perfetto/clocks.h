/* Converts times between clocks, along the shortest chain of snapshots to the trace's own. */
#pragma once

#include "base/map.h"
#include "formats/perfetto/tally.h"
#include "formats/perfetto/wire.h"

enum {
  TL_PF_CLOCK_MONOTONIC = 3,
  TL_PF_CLOCK_MONOTONIC_RAW = 5,
  TL_PF_CLOCK_BOOTTIME = 6,
};

typedef struct TlPfClock TlPfClock;
typedef struct TlPfClockLink TlPfClockLink;

struct TlPfClock {
  guint32 number;
  /* The nanoseconds of one tick. */
  gint64 multiplier;
  bool incremental;
  /* Of an incremental clock, in ticks. */
  guint64 last;
  /* How many links lead to the trace's clock, and the first of them. */
  guint distance;
  const TlPfClockLink *route;
  GPtrArray *links;
  /* The rows that wait for a route. */
  TlBuffer waiting;
};

typedef struct {
  TlPfTally *tally;
  GPtrArray *all;
  TlMap numbers_by_id;
  GPtrArray *links;
  TlMap links_by_ends;
  TlPfClock *primary;
  /* A time was given on the primary clock, so that it cannot change. */
  bool primary_is_fixed;
  bool has_snapshots;
} TlPfClocks;

void tl_pf_clocks_init(TlPfClocks *clocks, TlPfTally *tally);
void tl_pf_clocks_clear(TlPfClocks *clocks);

/* @sequence matters only for the ids that are private to one. */
TlPfClock *tl_pf_clocks_get(TlPfClocks *clocks, guint32 sequence, guint32 id);
void tl_pf_clocks_read_snapshot(TlPfClocks *clocks, guint32 sequence, TlWire snapshot);
/* Says that the two clocks showed these nanoseconds at one moment. */
void tl_pf_clocks_tie(TlPfClocks *clocks, TlPfClock *first, gint64 first_time, TlPfClock *second,
                      gint64 second_time);
/* At the end of a file with no snapshots: times are taken as they are written. */
void tl_pf_clocks_finish(TlPfClocks *clocks);

#define TL_PF_NO_ROUTE G_MAXUINT

static inline bool
tl_pf_clock_has_route(const TlPfClock *clock)
{
  return clock->distance != TL_PF_NO_ROUTE;
}

gint64 tl_pf_clock_follow_route(const TlPfClock *clock, gint64 nanoseconds);

/* A result that does not fit is a time that the builder drops. */
static inline gint64
tl_pf_scale(gint64 count, gint64 unit)
{
  gint64 product;

  return __builtin_mul_overflow(count, unit, &product) ? G_MAXINT64 : product;
}

/* The clock must have a route. It changes nothing, so any thread can call it. */
static inline gint64
tl_pf_clock_convert(const TlPfClock *clock, gint64 ticks)
{
  gint64 nanoseconds = tl_pf_scale(ticks, clock->multiplier);

  return clock->route ? tl_pf_clock_follow_route(clock, nanoseconds) : nanoseconds;
}
