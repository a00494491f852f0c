#include "formats/json/number.h"

/* Far past the range of a double, and far from overflowing. */
#define MAX_EXPONENT 1000000

static const guint64 powers_of_ten[] = {
    1U,
    10U,
    100U,
    1000U,
    10000U,
    100000U,
    1000000U,
    10000000U,
    100000000U,
    1000000000U,
    10000000000U,
    100000000000U,
    1000000000000U,
    10000000000000U,
    100000000000000U,
    1000000000000000U,
    10000000000000000U,
    100000000000000000U,
    1000000000000000000U,
    10000000000000000000U,
};

/* Appends as many digits as fit, and counts the others in @dropped. */
static const char *
add_fitting_digits(const char *text, TlJsonNumber *number, gint64 *dropped)
{
  for (; g_ascii_isdigit(*text); text++) {
    guint digit = *text - '0';

    if (*dropped == 0 && number->digits <= (G_MAXUINT64 - digit) / 10)
      number->digits = number->digits * 10 + digit;
    else if ((*dropped)++ == 0)
      number->rounds_up = digit >= 5;
  }
  return text;
}

static const char *
add_exponent(const char *text, gint64 *exponent)
{
  bool negative = *text == '-';
  gint64 written = 0;

  for (text += negative || *text == '+'; g_ascii_isdigit(*text); text++)
    written = MIN(written * 10 + (*text - '0'), MAX_EXPONENT);
  *exponent += negative ? -written : written;
  return text;
}

const char *
tl_json_number_parse_long(const char *text, TlJsonNumber *number)
{
  gint64 dropped = 0;
  gint64 exponent = 0;

  *number = (TlJsonNumber){.negative = *text == '-'};
  const char *point = add_fitting_digits(text + number->negative, number, &dropped);
  const char *end = point;
  if (*point == '.') {
    end = add_fitting_digits(point + 1, number, &dropped);
    exponent = point + 1 - end;
  }
  if (*end == 'e' || *end == 'E')
    end = add_exponent(end + 1, &exponent);

  number->exponent = CLAMP(exponent + dropped, -MAX_EXPONENT, MAX_EXPONENT);
  number->integer = end == point && dropped == 0;
  return end;
}

gint64
tl_json_number_round(const TlJsonNumber *number, int power)
{
  int shift = number->exponent + power;
  unsigned __int128 size = number->digits;

  if (shift <= -(int)G_N_ELEMENTS(powers_of_ten)) {
    size = 0;
  } else if (shift < 0) {
    guint64 divisor = powers_of_ten[-shift];
    size = number->digits / divisor + (number->digits % divisor >= divisor / 2);
  } else {
    size = size * powers_of_ten[MIN(shift, 19)] + number->rounds_up;
  }

  gint64 scaled = (gint64)MIN(size, G_MAXINT64);
  return number->negative ? -scaled : scaled;
}

bool
tl_json_number_make_integer(TlJsonNumber *number)
{
  guint64 digits = number->digits;
  int exponent = digits ? number->exponent : 0;

  for (; exponent < 0 && digits % 10 == 0; exponent++)
    digits /= 10;
  for (; exponent > 0 && digits <= G_MAXUINT64 / 10; exponent--)
    digits *= 10;
  if (exponent != 0)
    return false;
  *number = (TlJsonNumber){.digits = digits, .negative = number->negative, .integer = true};
  return true;
}

double
tl_json_number_real(const TlJsonNumber *number, const char *text)
{
  guint places = -number->exponent;

  /* One division of two exact doubles is correctly rounded. */
  if (number->digits >> 53 || places >= G_N_ELEMENTS(powers_of_ten))
    return g_ascii_strtod(text, NULL);

  double size = (double)number->digits / (double)powers_of_ten[places];
  return number->negative ? -size : size;
}
