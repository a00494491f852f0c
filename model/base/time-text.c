#include "base/time-text.h"

#include <glib/gi18n-lib.h>

#define LARGEST (G_MAXINT64 / 2)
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
  const char *unit = fraction + n_fraction + strspn(fraction + n_fraction, " ");
  gint64 scale = nanoseconds_in(unit);

  if (!scale || n_whole + n_fraction == 0 || (has_point && !*unit)) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                _("“%s” is not a time such as 1.5s, 20ms, 3us or 1500"), text);
    return false;
  }

  guint64 units = n_whole ? g_ascii_strtoull(whole, NULL, 10) : 0;
  gint64 part = scale_fraction(fraction, n_fraction, scale);
  if (units > (guint64)((LARGEST - part) / scale)) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, _("the time “%s” is too large"),
                text);
    return false;
  }

  gint64 magnitude = (gint64)units * scale + part;
  *time = (TlTime){*text == '-' ? -magnitude : magnitude, *unit != '\0'};
  return true;
}

char *
tl_time_print(gint64 nanoseconds)
{
  gint64 magnitude = ABS(nanoseconds);
  GString *text = g_string_new(nanoseconds < 0 ? "-" : "");

  g_string_append_printf(text, "%" G_GINT64_FORMAT ".%09d", magnitude / SECOND,
                         (int)(magnitude % SECOND));
  while (text->str[text->len - 1] == '0')
    g_string_truncate(text, text->len - 1);
  if (text->str[text->len - 1] == '.')
    g_string_truncate(text, text->len - 1);
  return g_string_free(g_string_append(text, " s"), FALSE);
}
