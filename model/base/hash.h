#pragma once

#include <glib.h>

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

/* Sixteen bytes a multiplication: names are hashed once for every event of a trace. */
static inline guint64
tl_hash_bytes(const void *data, gsize size)
{
  const guint8 *bytes = data;
  const guint8 *end = bytes + size;
  guint64 hash = size * 0xff51afd7ed558ccdU;

  if (size < 4)
    return tl_hash_mix(size ? bytes[0] | bytes[size / 2] << 8 | end[-1] << 16 : 0, hash);
  if (size < 8)
    return tl_hash_mix(tl_hash_load(bytes, 4) | tl_hash_load(end - 4, 4) << 32, hash);
  for (; end - bytes > 16; bytes += 16)
    hash = tl_hash_mix(tl_hash_load(bytes, 8), tl_hash_load(bytes + 8, 8) ^ hash);
  return tl_hash_mix(tl_hash_load(end - MIN(size, 16), 8), tl_hash_load(end - 8, 8) ^ hash);
}
