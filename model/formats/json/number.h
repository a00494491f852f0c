/* Numbers kept as decimal digits, since a double holds neither a 64-bit id nor the nanoseconds of
 * a time since 1970. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* digits × 10^exponent */
typedef struct {
  guint64 digits;
  gint32 exponent;
  bool negative;
  /* Written with no fraction or exponent, and less than 2^64 in size. */
  bool integer;
  /* The first digit that did not fit in @digits is 5 or more. */
  bool rounds_up;
} TlJsonNumber;

const char *tl_json_number_parse_long(const char *text, TlJsonNumber *number);
gint64 tl_json_number_round(const TlJsonNumber *number, int power);

static inline const char *
tl_json_number_add_digits(const char *text, guint64 *digits)
{
  for (guint digit; (digit = (guchar)*text - '0') <= 9; text++)
    *digits = *digits * 10 + digit;
  return text;
}

/* Returns the end of the number at @text, which is @text if there is none. */
static inline const char *
tl_json_number_parse(const char *text, TlJsonNumber *number)
{
  bool negative = *text == '-';
  const char *first = text + negative;
  guint64 digits = 0;
  const char *point = tl_json_number_add_digits(first, &digits);
  if (point == first)
    return text;

  bool has_point = *point == '.';
  const char *end = has_point ? tl_json_number_add_digits(point + 1, &digits) : point;
  if (G_UNLIKELY(end - first - has_point > 19 || *end == 'e' || *end == 'E'))
    return tl_json_number_parse_long(text, number);

  *number = (TlJsonNumber){digits, point - end + has_point, negative, !has_point};
  return end;
}

/* The number times 10^@power, with halves rounded away from zero. It saturates at ±G_MAXINT64. */
static inline gint64
tl_json_number_scale(const TlJsonNumber *number, int power)
{
  static const gint64 factors[] = {1, 10, 100, 1000};
  guint shift = number->exponent + power;

  if (G_UNLIKELY(shift >= G_N_ELEMENTS(factors) || number->digits > G_MAXINT64 / 1000))
    return tl_json_number_round(number, power);

  gint64 scaled = (gint64)number->digits * factors[shift];
  return number->negative ? -scaled : scaled;
}

/* Of an integer. One of 2^63 or more gives the negative number with the same bits. */
static inline gint64
tl_json_number_bits(const TlJsonNumber *number)
{
  return (gint64)(number->negative ? -number->digits : number->digits);
}

/* Turns a number such as 7.0 or 1e3 into an integer. Returns false if it has a fraction or is too
 * large. */
bool tl_json_number_make_integer(TlJsonNumber *number);

/* The nearest double. @text is what the number was parsed from. */
double tl_json_number_real(const TlJsonNumber *number, const char *text);
