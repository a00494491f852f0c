/* Numbers of any width up to 64 bits, at any bit. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>

/* Returns a word whose top @bits are the field that starts @skip bits into @bytes, so that one
 * shift gives it with or without its sign. It reads nine bytes. */
static inline guint64
tl_ctf_load_bits(const guint8 *bytes, guint skip, guint bits, bool is_big_endian)
{
  guint64 word;

  memcpy(&word, bytes, sizeof word);
  if (is_big_endian)
    return GUINT64_FROM_BE(word) << skip | bytes[8] >> (8 - skip);

  word = GUINT64_FROM_LE(word);
  if (skip)
    word = word >> skip | (guint64)bytes[8] << (64 - skip);
  return word << (64 - bits);
}

/* Reverses the top @bits of @word. */
static inline guint64
tl_ctf_reverse_bits(guint64 word, guint bits)
{
  guint64 reversed = 0;

  for (guint i = 0; i < bits; i++, word <<= 1)
    reversed = reversed >> 1 | (word & (guint64)1 << 63);
  return reversed;
}

/* An IEEE 754 number with an exponent of 1 to 15 bits. */
static inline double
tl_ctf_bits_to_real(guint64 value, guint bits, guint exponent_bits)
{
  int fraction_bits = bits - exponent_bits - 1;
  int highest = (1 << exponent_bits) - 1;
  int exponent = (value >> fraction_bits) & highest;
  guint64 one = (guint64)1 << fraction_bits;
  guint64 fraction = value & (one - 1);
  double magnitude;

  if (exponent == highest)
    magnitude = fraction ? NAN : INFINITY;
  else
    magnitude =
        ldexp(exponent ? one + fraction : fraction, MAX(exponent, 1) - highest / 2 - fraction_bits);
  return value >> fraction_bits >> exponent_bits & 1 ? -magnitude : magnitude;
}
