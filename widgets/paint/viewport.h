/* The stretch of time that is on screen. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A double cannot hold nanoseconds since 1970, so times stay integers until the start is taken
 * off. The fraction lets a view of a few nanoseconds move smoothly. */
typedef struct {
  gint64 start;
  double fraction;
  double span;
} TlViewport;

#define TL_MIN_SPAN 10.0

/* Shows the times from @from to @to, and on each side @margin times as much again. */
TlViewport tl_viewport_around(gint64 from, gint64 to, double margin);

/* A position is 0 at the left edge and 1 at the right. */
static inline double
tl_viewport_position(TlViewport view, gint64 ts)
{
  return ((double)(ts - view.start) - view.fraction) / view.span;
}

/* The nearest nanosecond. */
gint64 tl_viewport_time(TlViewport view, double position);

/* Moves by @amount times the span. */
TlViewport tl_viewport_pan(TlViewport view, double amount);
/* Multiplies the span by @factor, as far as @bounds allows, keeping @position still. */
TlViewport tl_viewport_zoom(TlViewport view, double position, double factor, TlViewport bounds);
TlViewport tl_viewport_clamp(TlViewport view, TlViewport bounds);
/* Part of the way from @from to @to, zooming at a steady rate. */
TlViewport tl_viewport_between(TlViewport from, TlViewport to, double progress);
bool tl_viewport_equal(TlViewport a, TlViewport b);
