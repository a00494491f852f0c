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

void
tl_wire_append_numbers(const TlField *field, TlWireType type, TlBuffer *numbers)
{
  if (field->type != TL_WIRE_BYTES) {
    *tl_buffer_push(numbers, gint64) = field->integer;
    return;
  }

  for (TlWire packed = field->bytes; packed.at < packed.end;) {
    guint64 value;

    if (type == TL_WIRE_VARINT ? !tl_wire_varint(&packed, &value)
                               : !tl_wire_fixed(&packed, sizeof value, &value)) {
      *packed.damaged = true;
      return;
    }
    *tl_buffer_push(numbers, gint64) = (gint64)value;
  }
}
