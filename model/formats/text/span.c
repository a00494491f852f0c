#include "formats/text/span.h"

#include <math.h>

#define NANOSECOND_DIGITS 9
#define LONGEST_DOUBLE 400

bool
tl_span_to_hex(TlSpan span, guint64 *value)
{
  guint64 sum = 0;

  tl_span_strip_prefix(&span, "0x");
  for (gsize i = 0; i < span.size; i++) {
    char digit = span.text[i];
    if (!g_ascii_isxdigit(digit) || sum >> 60)
      return false;
    sum = sum << 4 | ((digit & 0xf) + (digit > '9' ? 9 : 0));
  }
  if (span.size)
    *value = sum;
  return span.size != 0;
}

bool
tl_span_to_double(TlSpan span, double *value)
{
  char copy[LONGEST_DOUBLE + 1];
  char *end;

  if (span.size == 0 || span.size > LONGEST_DOUBLE)
    return false;
  memcpy(copy, span.text, span.size);
  copy[span.size] = '\0';
  if (strspn(copy, "0123456789+-.eE") != span.size)
    return false;

  double number = g_ascii_strtod(copy, &end);
  if (*end || !isfinite(number))
    return false;
  *value = number;
  return true;
}

bool
tl_span_to_nanoseconds(TlSpan span, gint64 *value)
{
  bool negative = tl_span_strip_prefix(&span, "-");
  TlSpan fraction = {0};
  guint64 seconds;
  gint64 nanoseconds = 0;

  tl_span_split(span, ".", &span, &fraction);
  for (gsize i = 0; i < MAX(fraction.size, NANOSECOND_DIGITS); i++) {
    guint digit = i < fraction.size ? (guchar)fraction.text[i] - (guint)'0' : 0;
    if (digit > 9)
      return false;
    if (i < NANOSECOND_DIGITS)
      nanoseconds = nanoseconds * 10 + digit;
  }

  gint64 sum;
  if (!tl_span_to_uint(span, &seconds) || __builtin_mul_overflow(seconds, 1000000000, &sum) ||
      __builtin_add_overflow(sum, nanoseconds, &sum))
    return false;
  *value = negative ? -sum : sum;
  return true;
}
