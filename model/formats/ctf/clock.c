#include "formats/ctf/clock.h"

static __int128
to_nanoseconds(const TlCtfClock *clock, __int128 cycles)
{
  if (clock->frequency == TL_CTF_NANOSECONDS)
    return cycles;

  __int128 scaled = cycles * TL_CTF_NANOSECONDS;
  /* Division rounds towards zero, and times round down. */
  if (scaled < 0)
    scaled -= clock->frequency - 1;
  return scaled / clock->frequency;
}

gint64
tl_ctf_clock_time(const TlCtfClock *clock, guint64 cycles, guint64 *offsets_dropped)
{
  __int128 time = clock->offset_seconds * TL_CTF_NANOSECONDS +
                  to_nanoseconds(clock, clock->offset_cycles + cycles);
  if (G_LIKELY(time >= -TL_MAX_TIME && time <= TL_MAX_TIME))
    return (gint64)time;

  *offsets_dropped += clock->offset_seconds || clock->offset_cycles;
  time = to_nanoseconds(clock, cycles);
  return (gint64)MIN(time, G_MAXINT64);
}
