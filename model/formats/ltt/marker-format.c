#include "formats/ltt/marker-format.h"

static void
read_length(const char **format, TlLttType *type, bool stored)
{
  char length = **format;

  type->size = TL_LTT_SIZE_FIXED;
  if (g_str_has_prefix(*format, "ll")) {
    type->length = 8;
    (*format)++;
  } else if (length == 'L' || length == 'h') {
    type->length = length == 'L' ? 8 : 2;
  } else if (length == 'l') {
    type->size = TL_LTT_SIZE_LONG;
  } else if (length == 'z' || length == 'Z') {
    type->size = TL_LTT_SIZE_SIZE_T;
  } else if (length == 't') {
    type->size = TL_LTT_SIZE_POINTER;
  } else if (stored && length && strchr("1248", length)) {
    type->length = length - '0';
  } else {
    type->size = TL_LTT_SIZE_INT;
    return;
  }
  (*format)++;
}

/* Reads a length and a conversion. Returns false if the conversion is unknown. */
static bool
read_conversion(const char **format, TlLttType *type, bool stored)
{
  read_length(format, type, stored);

  char conversion = **format;
  if (!conversion)
    return false;
  (*format)++;

  type->kind = strchr("di", conversion) ? TL_LTT_SIGNED : TL_LTT_UNSIGNED;
  type->hexadecimal = strchr("xXp", conversion) != NULL;
  if (conversion == 's') {
    type->kind = TL_LTT_STRING;
  } else if (conversion == 'p') {
    type->size = TL_LTT_SIZE_POINTER;
  } else if (conversion == 'c') {
    type->size = TL_LTT_SIZE_FIXED;
    type->length = 1;
  }
  return strchr("diuoxXcps", conversion) != NULL;
}

static bool
read_stored_type(const char **format, TlLttType *type)
{
  *type = (TlLttType){.big_endian = **format == 'n'};
  *format += type->big_endian;
  return read_conversion(format, type, true);
}

/* Reads the C type. @stored, if there is one, says how a number was written. */
static bool
read_field_type(const char **format, const TlLttType *stored, TlLttType *type)
{
  *format += strspn(*format, "-+ #0");
  if (!read_conversion(format, type, false))
    return false;
  if (stored && type->kind != TL_LTT_STRING) {
    bool hexadecimal = type->hexadecimal;
    *type = *stored;
    type->hexadecimal |= hexadecimal;
  }
  return true;
}

static void
add_field(TlLttSchema *schema, TlLttType *fields, TlSpan name, const TlLttType *type)
{
  fields->length++;

  g_autofree char *numbered = name.size ? NULL : g_strdup_printf("field %u", fields->length);
  tl_ltt_schema_add_member(schema, fields, numbered ? tl_span(numbered) : name,
                           tl_ltt_schema_new_type(schema, type));
}

const TlLttType *
tl_ltt_parse_marker_format(TlLttSchema *schema, const char *format)
{
  TlLttType *fields = tl_ltt_schema_new_type(schema, &(TlLttType){.kind = TL_LTT_STRUCT});
  TlSpan name = {0};
  TlLttType stored = {0};
  bool has_stored = false;

  for (;;) {
    TlSpan text = {format, strcspn(format, "#%")};
    format += text.size;
    if (!name.size)
      tl_span_next_word(&text, &name);
    if (!*format)
      return fields;

    char introducer = *format++;
    if (*format == introducer) {
      format++;
    } else if (introducer == '#') {
      has_stored = read_stored_type(&format, &stored);
    } else {
      TlLttType type = {0};
      if (read_field_type(&format, has_stored ? &stored : NULL, &type))
        add_field(schema, fields, name, &type);
      name.size = 0;
      has_stored = false;
    }
  }
}
