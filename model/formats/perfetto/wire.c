#include "formats/perfetto/wire.h"

void
tl_wire_read(TlWire message, TlField *fields, gsize count)
{
  memset(fields, 0, count * sizeof *fields);
  for (TlField field; tl_wire_next(&message, &field);)
    if (field.number < count)
      fields[field.number] = field;
}

TlField
tl_wire_find(TlWire message, guint number)
{
  TlField found = {0};

  for (TlField field; tl_wire_next(&message, &field);)
    if (field.number == number)
      found = field;
  return found;
}

/* With no branch on a byte, since the lengths in an array cannot be predicted. Returns false if a
 * number is cut or too long. */
static bool
append_varints(TlWire packed, TlBuffer *numbers)
{
  guint64 *first = tl_buffer_reserve(numbers, tl_wire_size(packed) * sizeof *first);
  guint64 *next = first;
  guint64 sum = 0;
  guint64 shift = 0;

  for (const guint8 *at = packed.at; at < packed.end && shift < 64; at++) {
    guint64 continues = -(guint64)(*at >> 7);

    sum |= (guint64)(*at & 0x7f) << shift;
    *next = sum;
    next += !continues;
    sum &= continues;
    shift = (shift + 7) & continues;
  }
  numbers->size += (next - first) * sizeof *first;
  return shift == 0;
}

void
tl_wire_append_numbers(const TlField *field, TlWireType type, TlBuffer *numbers)
{
  if (field->type != TL_WIRE_BYTES) {
    *tl_buffer_push(numbers, gint64) = field->integer;
    return;
  }

  if (type == TL_WIRE_VARINT) {
    if (!append_varints(field->bytes, numbers))
      *field->bytes.damaged = true;
    return;
  }

  for (TlWire packed = field->bytes; packed.at < packed.end;) {
    guint64 value;

    if (!tl_wire_fixed(&packed, sizeof value, &value)) {
      *packed.damaged = true;
      return;
    }
    *tl_buffer_push(numbers, gint64) = (gint64)value;
  }
}

void
tl_wire_collect_varints(TlWire message, guint number, TlBuffer *numbers)
{
  for (TlField field; tl_wire_next(&message, &field);)
    if (field.number == number)
      tl_wire_append_numbers(&field, TL_WIRE_VARINT, numbers);
}
