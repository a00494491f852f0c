#pragma once

#include "store/ids.h"

#include <stdbool.h>

#define TL_CTF_NANOSECONDS 1000000000

typedef struct {
  /* Or NULL. */
  const char *uuid;
  /* Never 0. */
  guint64 frequency;
  __int128 offset_seconds;
  __int128 offset_cycles;
} TlCtfClock;

/* Where the clock's offset would put the time out of range, it is left out and counted in
 * @offsets_dropped. */
gint64 tl_ctf_clock_time(const TlCtfClock *clock, guint64 cycles, guint64 *offsets_dropped);

/* The clock's next value, given only its low @bits. */
static inline guint64
tl_ctf_clock_advance(guint64 cycles, guint64 low, guint bits)
{
  return cycles + ((low - cycles) & (G_MAXUINT64 >> (64 - bits)));
}
