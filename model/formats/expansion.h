/* Compression, and references to earlier values, let a few bytes stand for any number. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* An input may expand to this many bytes, and to this many more for each byte read. */
#define TL_EXPANSION_ALLOWANCE ((guint64)128 << 20)
#define TL_EXPANSION_RATIO 500

static inline bool
tl_expands_too_far(guint64 n_expanded, guint64 n_read)
{
  return n_expanded > TL_EXPANSION_ALLOWANCE + n_read * TL_EXPANSION_RATIO;
}
