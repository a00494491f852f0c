#pragma once

#include "build/builder.h"
#include "formats/json/scanner.h"

/* Reads one value of any type. Returns 0 unless it is a number, or a string that is not empty. */
static inline TlStringId
tl_json_read_name(TlJsonScanner *scanner, TlBuilder *builder)
{
  TlJsonValue value;

  tl_json_read(scanner, &value);
  if (!tl_json_has_text(&value) || value.text.size == 0)
    return 0;
  return tl_builder_string(builder, value.text.bytes, value.text.size);
}
