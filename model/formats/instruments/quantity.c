#include "formats/instruments/quantity.h"

#include <math.h>

#define MAX_DIGITS 40

static const struct {
  const char *symbol;
  const char *unit;
  double scale;
} units[] = {
    {"ns", "ns", 1},          {"\u00b5s", "ns", 1e3},   {"\u03bcs", "ns", 1e3},
    {"us", "ns", 1e3},        {"ms", "ns", 1e6},        {"s", "ns", 1e9},
    {"min", "ns", 60e9},      {"h", "ns", 3600e9},      {"cycles", "cycles", 1},
    {"Kc", "cycles", 1e3},    {"Mc", "cycles", 1e6},    {"Gc", "cycles", 1e9},
    {"Tc", "cycles", 1e12},   {"Byte", "bytes", 1},     {"Bytes", "bytes", 1},
    {"KB", "bytes", 0x1p10},  {"MB", "bytes", 0x1p20},  {"GB", "bytes", 0x1p30},
    {"TB", "bytes", 0x1p40},  {"KiB", "bytes", 0x1p10}, {"MiB", "bytes", 0x1p20},
    {"GiB", "bytes", 0x1p30}, {"TiB", "bytes", 0x1p40},
};

/* Numbers are padded with the spaces of Unicode as well. */
static bool
strip_space(TlSpan *span)
{
  return tl_span_strip_prefix(span, " ") || tl_span_strip_prefix(span, "\u00a0") ||
         tl_span_strip_prefix(span, "\u2007") || tl_span_strip_prefix(span, "\u202f");
}

static void
skip_spaces(TlSpan *span)
{
  while (strip_space(span))
    continue;
}

/* The last mark is the decimal one, unless it is a comma before three digits, and any other
 * groups thousands. Instruments prints at most two decimals. */
static bool
take_number(TlSpan *rest, double *number)
{
  char digits[MAX_DIGITS + 1];
  gsize n_digits = 0;
  gsize before_mark = 0;
  char mark = '\0';

  for (; rest->size > 0 && n_digits < MAX_DIGITS; *rest = tl_span_after(*rest, 1)) {
    char character = rest->text[0];

    if (g_ascii_isdigit(character)) {
      digits[n_digits++] = character;
    } else if (character == '.' || character == ',') {
      mark = character;
      before_mark = n_digits;
    } else {
      break;
    }
  }
  digits[n_digits] = '\0';

  gsize n_decimals =
      !mark || (mark == ',' && n_digits - before_mark == 3) ? 0 : n_digits - before_mark;
  *number = g_ascii_strtod(digits, NULL) / pow(10, (double)n_decimals);
  return n_digits > 0 && n_digits < MAX_DIGITS;
}

/* Empty if a percentage, or nothing, comes next. */
static TlSpan
leading_symbol(TlSpan span)
{
  TlSpan rest = span;

  for (; rest.size > 0; rest = tl_span_after(rest, 1)) {
    TlSpan probe = rest;
    if (g_ascii_isdigit(rest.text[0]) || rest.text[0] == ')' || strip_space(&probe))
      break;
  }
  return tl_span_between(span.text, rest.text);
}

bool
tl_xctrace_parse_quantity(TlSpan cell, TlSpan title, TlXctraceQuantity *quantity)
{
  TlSpan before;
  double number;

  *quantity = (TlXctraceQuantity){0};
  skip_spaces(&cell);
  if (tl_span_is(tl_span_trim(cell), "-"))
    return true;
  if (!take_number(&cell, &number))
    return false;
  skip_spaces(&cell);

  TlSpan symbol = leading_symbol(cell);
  bool has_symbol = symbol.size > 0;
  if (!has_symbol && tl_span_split_last(title, "(", &before, &title))
    symbol = leading_symbol(title);

  for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
    if (tl_span_is(symbol, units[i].symbol)) {
      *quantity = (TlXctraceQuantity){round(number * units[i].scale), units[i].unit};
      return true;
    }
  }
  quantity->amount = round(number);
  return !has_symbol;
}
