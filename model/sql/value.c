#include "sql/value.h"

#include <math.h>
#include <stdbool.h>

static void
append_integer(GString *out, gint64 integer)
{
  char digits[sizeof "-9223372036854775808"];

  g_string_append_len(out, digits, g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, integer));
}

static void
append_real(GString *out, double real)
{
  static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
    if (g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, formats[i], real), NULL) == real)
      break;
  g_string_append(out, digits);
  if (isfinite(real) && !strpbrk(digits, ".e"))
    g_string_append(out, ".0");
}

void
tl_value_append(GString *out, TlValue value)
{
  switch (value.type) {
  case TL_VALUE_NULL:
    g_string_append(out, "NULL");
    break;
  case TL_VALUE_INTEGER:
    append_integer(out, value.integer);
    break;
  case TL_VALUE_REAL:
    append_real(out, value.real);
    break;
  case TL_VALUE_TEXT:
    g_string_append(out, value.text);
    break;
  }
}

bool
tl_is_printable(gunichar character)
{
  bool separator_or_override = character >= 0x2028 && character <= 0x202e;
  bool isolate = character >= 0x2066 && character <= 0x2069;

  return !g_unichar_iscntrl(character) && !separator_or_override && !isolate;
}

static void
append_json_text(GString *out, const char *text)
{
  g_string_append_c(out, '"');
  for (; *text; text = g_utf8_next_char(text)) {
    gunichar character = (guchar)*text < 0x80 ? (gunichar)*text : g_utf8_get_char(text);

    if (character == '"' || character == '\\')
      g_string_append_c(out, '\\');
    if (!tl_is_printable(character))
      g_string_append_printf(out, "\\u%04x", character);
    else if (character < 0x80)
      g_string_append_c(out, *text);
    else
      g_string_append_unichar(out, character);
  }
  g_string_append_c(out, '"');
}

void
tl_value_append_json(GString *out, TlValue value)
{
  if (value.type == TL_VALUE_TEXT)
    append_json_text(out, value.text);
  else if (value.type == TL_VALUE_NULL || (value.type == TL_VALUE_REAL && isnan(value.real)))
    g_string_append(out, "null");
  else if (value.type == TL_VALUE_REAL && isinf(value.real))
    g_string_append(out, value.real < 0 ? "-9e999" : "9e999");
  else
    tl_value_append(out, value);
}

void
tl_append_printable(GString *out, const char *text)
{
  for (; *text; text = g_utf8_next_char(text)) {
    gunichar character = g_utf8_get_char(text);

    if (character == '\n')
      g_string_append(out, "\\n");
    else if (character == '\t')
      g_string_append(out, "\\t");
    else if (!tl_is_printable(character))
      g_string_append_printf(out, "\\u%04x", character);
    else
      g_string_append_unichar(out, character);
  }
}

void
tl_append_printable_lines(GString *out, const char *text)
{
  while (*text) {
    g_autofree char *part = g_strndup(text, strcspn(text, "\n\t"));

    tl_append_printable(out, part);
    text += strlen(part);
    if (*text)
      g_string_append_c(out, *text++);
  }
}

bool
tl_looks_like_formula(const char *text)
{
  char first = text[strspn(text, " ")];

  return first && strchr("=+-@\t\r", first);
}
