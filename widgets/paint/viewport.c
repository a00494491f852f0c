#include "paint/viewport.h"

#include "store/ids.h"

#include <math.h>

static TlViewport
shift(TlViewport view, double nanoseconds)
{
  double offset = view.fraction + nanoseconds;
  double whole = floor(offset);
  __int128 start = (__int128)view.start + (__int128)whole;

  view.start = CLAMP(start, -TL_MAX_TIME, TL_MAX_TIME);
  view.fraction = offset - whole;
  return view;
}

TlViewport
tl_viewport_around(gint64 from, gint64 to, double margin)
{
  double length = (double)(to - from);
  TlViewport view = {.start = from, .span = MAX(length * (1 + 2 * margin), TL_MIN_SPAN)};

  return shift(view, (length - view.span) / 2);
}

gint64
tl_viewport_time(TlViewport view, double position)
{
  return shift(view, position * view.span + 0.5).start;
}

TlViewport
tl_viewport_pan(TlViewport view, double amount)
{
  return shift(view, amount * view.span);
}

/* How much later @b starts than @a. */
static double
distance(TlViewport a, TlViewport b)
{
  return (double)(b.start - a.start) + (b.fraction - a.fraction);
}

TlViewport
tl_viewport_clamp(TlViewport view, TlViewport bounds)
{
  if (view.span >= bounds.span)
    return bounds;

  double offset = distance(bounds, view);
  if (offset >= 0 && offset <= bounds.span - view.span)
    return view;

  TlViewport at_start = {bounds.start, bounds.fraction, view.span};
  return offset < 0 ? at_start : shift(at_start, bounds.span - view.span);
}

TlViewport
tl_viewport_zoom(TlViewport view, double position, double factor, TlViewport bounds)
{
  double span = CLAMP(view.span * factor, TL_MIN_SPAN, bounds.span);

  view = shift(view, position * (view.span - span));
  view.span = span;
  return tl_viewport_clamp(view, bounds);
}

TlViewport
tl_viewport_between(TlViewport from, TlViewport to, double progress)
{
  double span = from.span * pow(to.span / from.span, progress);
  /* Moving in step with the span keeps one point still, as zooming about the pointer does. */
  bool zooms = fabs(to.span - from.span) > 0.01 * from.span;
  double remaining = zooms ? (to.span - span) / (to.span - from.span) : 1 - progress;
  TlViewport view = shift(to, remaining * distance(to, from));

  view.span = span;
  return view;
}

bool
tl_viewport_equal(TlViewport a, TlViewport b)
{
  return a.start == b.start && a.fraction == b.fraction && a.span == b.span;
}
