/* Reads protobuf's wire format in place. */
#pragma once

#include "base/memory.h"

typedef enum {
  TL_WIRE_VARINT = 0,
  TL_WIRE_FIXED64 = 1,
  TL_WIRE_BYTES = 2,
  TL_WIRE_FIXED32 = 5,
} TlWireType;

/* A message or a string, or what is left of one. @at is NULL if it is absent. */
typedef struct {
  const guint8 *at;
  const guint8 *end;
  /* Set when it, or a message inside it, proves malformed. Reading then stops there. */
  bool *damaged;
} TlWire;

/* A field of the wrong type reads as 0 or as absent. */
typedef struct {
  guint64 number;
  TlWireType type;
  union {
    /* A negative int32 is written with 64 bits too. */
    gint64 integer;
    double real;
  };
  TlWire bytes;
} TlField;

static inline gsize
tl_wire_size(TlWire wire)
{
  return wire.end - wire.at;
}

static inline const char *
tl_wire_text(TlWire wire)
{
  return wire.at ? (const char *)wire.at : "";
}

static inline TlWire
tl_wire_of_buffer(const TlBuffer *buffer, bool *damaged)
{
  return (TlWire){buffer->data, buffer->size ? buffer->data + buffer->size : buffer->data, damaged};
}

G_ALWAYS_INLINE static inline bool
tl_wire_varint(TlWire *wire, guint64 *value)
{
  if (G_LIKELY(wire->at < wire->end && *wire->at < 0x80)) {
    *value = *wire->at++;
    return true;
  }

  guint64 sum = 0;
  for (guint shift = 0; shift < 64 && wire->at < wire->end; shift += 7) {
    guint8 byte = *wire->at++;

    sum |= (guint64)(byte & 0x7f) << shift;
    if (byte < 0x80) {
      *value = sum;
      return true;
    }
  }
  return false;
}

static inline bool
tl_wire_fixed(TlWire *wire, gsize size, guint64 *value)
{
  guint64 bits = 0;

  if (tl_wire_size(*wire) < size)
    return false;
  memcpy(&bits, wire->at, size);
  wire->at += size;
  *value = GUINT64_FROM_LE(bits);
  return true;
}

G_ALWAYS_INLINE static inline bool
tl_wire_value(TlWire *wire, TlField *field)
{
  guint64 value = 0;
  bool whole = false;

  field->bytes = (TlWire){NULL, NULL, wire->damaged};
  if (field->type == TL_WIRE_VARINT) {
    whole = tl_wire_varint(wire, &value);
  } else if (field->type == TL_WIRE_BYTES) {
    guint64 size;
    whole = tl_wire_varint(wire, &size) && size <= tl_wire_size(*wire);
    if (whole) {
      field->bytes.at = wire->at;
      field->bytes.end = wire->at += size;
    }
  } else if (field->type == TL_WIRE_FIXED64) {
    whole = tl_wire_fixed(wire, sizeof(guint64), &value);
  } else if (field->type == TL_WIRE_FIXED32) {
    whole = tl_wire_fixed(wire, sizeof(guint32), &value);
  }
  field->integer = (gint64)value;
  return whole;
}

/* Returns false at the end of the message. */
G_ALWAYS_INLINE static inline bool
tl_wire_next(TlWire *wire, TlField *field)
{
  guint64 tag = 0;

  if (wire->at == wire->end)
    return false;

  bool has_tag = tl_wire_varint(wire, &tag);
  field->number = tag >> 3;
  field->type = tag & 7;
  if (G_LIKELY(has_tag && field->number && tl_wire_value(wire, field)))
    return true;
  *wire->damaged = true;
  return false;
}

/* Puts the last field with each number below @count in @fields[number]. The others are zeros. */
void tl_wire_read(TlWire message, TlField *fields, gsize count);
/* The same for one field. */
TlField tl_wire_find(TlWire message, guint number);

/* Appends a repeated field's gint64 items, whether it is packed or not. @type is an item's. */
void tl_wire_append_numbers(const TlField *field, TlWireType type, TlBuffer *numbers);
/* The same for every field of @message that has @number. */
void tl_wire_collect_varints(TlWire message, guint number, TlBuffer *numbers);
