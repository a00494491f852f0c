#pragma once

#include <glib.h>
#include <stdbool.h>

static inline guint64
tl_hash_mix(guint64 a, guint64 b)
{
  unsigned __int128 product =
      (unsigned __int128)(a ^ 0x9e3779b97f4a7c15U) * (b ^ 0xd1342543de82ef95U);
  return (guint64)product ^ (guint64)(product >> 64);
}

static inline guint64
tl_hash_load(const guint8 *bytes, gsize size)
{
  guint64 word = 0;
  memcpy(&word, bytes, size);
  return word;
}

/* The lengths of names cannot be predicted, so from 4 to 16 bytes are all read in one way: as two
 * words that may overlap. */
typedef struct {
  guint64 head;
  guint64 tail;
} TlShortBytes;

static inline bool
tl_bytes_are_short(gsize size)
{
  return size - 4 <= 16 - 4;
}

static inline TlShortBytes
tl_short_bytes(const guint8 *bytes, gsize size)
{
  gsize step = size / 8 * 4;
  const guint8 *last = bytes + size - 4;

  return (TlShortBytes){tl_hash_load(bytes, 4) | tl_hash_load(bytes + step, 4) << 32,
                        tl_hash_load(last, 4) | tl_hash_load(last - step, 4) << 32};
}

static inline bool
tl_bytes_equal(const void *a, const void *b, gsize size)
{
  if (!tl_bytes_are_short(size))
    return size == 0 || memcmp(a, b, size) == 0;

  TlShortBytes left = tl_short_bytes(a, size);
  TlShortBytes right = tl_short_bytes(b, size);
  return ((left.head ^ right.head) | (left.tail ^ right.tail)) == 0;
}

/* Sixteen bytes a multiplication: names are hashed once for every event of a trace. */
static inline guint64
tl_hash_bytes(const void *data, gsize size)
{
  const guint8 *bytes = data;
  const guint8 *end = bytes + size;
  guint64 hash = size * 0xff51afd7ed558ccdU;

  if (tl_bytes_are_short(size)) {
    TlShortBytes words = tl_short_bytes(bytes, size);
    return tl_hash_mix(words.head, words.tail ^ hash);
  }
  if (size < 4)
    return tl_hash_mix(size ? bytes[0] | bytes[size / 2] << 8 | end[-1] << 16 : 0, hash);
  for (; end - bytes > 16; bytes += 16)
    hash = tl_hash_mix(tl_hash_load(bytes, 8), tl_hash_load(bytes + 8, 8) ^ hash);
  return tl_hash_mix(tl_hash_load(end - 16, 8), tl_hash_load(end - 8, 8) ^ hash);
}
