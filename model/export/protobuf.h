/* Appends protobuf's wire format to a buffer. */
#pragma once

#include "formats/perfetto/wire.h"

#define TL_PROTO_MAX_VARINT 10

/* Returns the number of bytes. */
static inline gsize
tl_proto_encode(guint8 *bytes, guint64 value)
{
  gsize size = 0;

  for (; value >= 0x80; value >>= 7)
    bytes[size++] = value | 0x80;
  bytes[size] = value;
  return size + 1;
}

static inline void
tl_proto_varint(TlBuffer *out, guint64 value)
{
  guint8 *room = tl_buffer_reserve(out, TL_PROTO_MAX_VARINT);

  out->size += tl_proto_encode(room, value);
}

static inline void
tl_proto_number(TlBuffer *out, guint field, guint64 value)
{
  tl_proto_varint(out, field << 3 | TL_WIRE_VARINT);
  tl_proto_varint(out, value);
}

/* Leaves out a zero. */
static inline void
tl_proto_optional(TlBuffer *out, guint field, guint64 value)
{
  if (value)
    tl_proto_number(out, field, value);
}

/* Leaves out an id that is negative, as one that is unknown is. */
static inline void
tl_proto_id(TlBuffer *out, guint field, gint32 id)
{
  if (id >= 0)
    tl_proto_number(out, field, id);
}

/* @value points to a guint64 or a double. */
static inline void
tl_proto_fixed(TlBuffer *out, guint field, const void *value)
{
  guint64 bits;

  memcpy(&bits, value, sizeof bits);
  bits = GUINT64_TO_LE(bits);
  tl_proto_varint(out, field << 3 | TL_WIRE_FIXED64);
  tl_buffer_append(out, &bits, sizeof bits);
}

static inline void
tl_proto_bytes(TlBuffer *out, guint field, const void *bytes, gsize size)
{
  tl_proto_varint(out, field << 3 | TL_WIRE_BYTES);
  tl_proto_varint(out, size);
  if (size)
    tl_buffer_append(out, bytes, size);
}

/* Leaves out NULL. */
static inline void
tl_proto_text(TlBuffer *out, guint field, const char *text)
{
  if (text)
    tl_proto_bytes(out, field, text, strlen(text));
}

/* Starts a message, and returns what tl_proto_end() needs. */
static inline gsize
tl_proto_begin(TlBuffer *out, guint field)
{
  tl_proto_bytes(out, field, NULL, 0);
  return out->size;
}

static inline void
tl_proto_end(TlBuffer *out, gsize start)
{
  gsize size = out->size - start;

  if (G_LIKELY(size < 0x80)) {
    out->data[start - 1] = size;
    return;
  }

  guint8 length[TL_PROTO_MAX_VARINT];
  gsize extra = tl_proto_encode(length, size) - 1;
  tl_buffer_extend(out, extra);
  memmove(out->data + start + extra, out->data + start, size);
  memcpy(out->data + start - 1, length, extra + 1);
}
