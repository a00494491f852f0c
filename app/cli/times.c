#include "times.h"

#include "command.h"

#include <glib/gi18n-lib.h>

#define DIGITS "0123456789"
#define SECOND G_GINT64_CONSTANT(1000000000)

/* Returns 0 if there is no such unit. */
static gint64
nanoseconds_in(const char *unit)
{
  static const struct {
    const char *name;
    gint64 nanoseconds;
  } units[] = {
      {"", 1},         {"ns", 1},     {"us", 1000},         {"µs", 1000},         {"μs", 1000},
      {"ms", 1000000}, {"s", SECOND}, {"min", 60 * SECOND}, {"h", 3600 * SECOND},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(units); i++)
    if (g_str_equal(unit, units[i].name))
      return units[i].nanoseconds;
  return 0;
}

/* The digits after the point times @scale, to the nearest nanosecond. A double would lose some. */
static gint64
scale_fraction(const char *digits, gsize count, gint64 scale)
{
  gint64 halves = 0;

  while (count--)
    halves = (halves + (digits[count] - '0') * scale * 2) / 10;
  return (halves + 1) / 2;
}

bool
tl_time_parse(const char *text, TlTime *time, GError **error)
{
  const char *whole = text + (*text == '-' || *text == '+');
  gsize n_whole = strspn(whole, DIGITS);
  bool has_point = whole[n_whole] == '.';
  const char *fraction = whole + n_whole + has_point;
  gsize n_fraction = strspn(fraction, DIGITS);
  const char *unit = fraction + n_fraction;
  gint64 scale = nanoseconds_in(unit);

  if (!scale || n_whole + n_fraction == 0 || (has_point && !*unit))
    return tl_usage_error(error, _("“%s” is not a time such as 1.5s, 20ms, 3us or 1500"), text);

  guint64 units = n_whole ? g_ascii_strtoull(whole, NULL, 10) : 0;
  gint64 part = scale_fraction(fraction, n_fraction, scale);
  if (units > (guint64)((TL_MAX_TIME - part) / scale))
    return tl_usage_error(error, _("the time “%s” is too large"), text);

  gint64 magnitude = (gint64)units * scale + part;
  *time = (TlTime){*text == '-' ? -magnitude : magnitude, *unit != '\0'};
  return true;
}
