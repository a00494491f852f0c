#include "base/units.h"

#include <glib/gi18n-lib.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>

typedef struct {
  gint64 nanoseconds;
  const char *symbol;
} TimeUnit;

static const TimeUnit time_units[] = {{1, "ns"}, {1000, "µs"}, {1000000, "ms"}, {1000000000, "s"}};

G_GNUC_PRINTF(1, 2)
static TlQuantity
quantity(const char *format, ...)
{
  TlQuantity result;
  const char *valid_end;
  va_list arguments;

  va_start(arguments, format);
  g_vsnprintf(result.text, sizeof result.text, format, arguments);
  va_end(arguments);
  g_utf8_validate(result.text, -1, &valid_end);
  result.text[valid_end - result.text] = '\0';
  return result;
}

static const TimeUnit *
unit_for(double nanoseconds)
{
  const TimeUnit *unit = &time_units[G_N_ELEMENTS(time_units) - 1];

  while (unit > time_units && fabs(nanoseconds) < (double)unit->nanoseconds * 0.9995)
    unit--;
  return unit;
}

static int
decimals_for(double value)
{
  return fabs(value) < 9.995 ? 2 : fabs(value) < 999.95 ? 1 : 0;
}

TlQuantity
tl_format_duration(double nanoseconds)
{
  const TimeUnit *unit = unit_for(nanoseconds);
  double value = nanoseconds / (double)unit->nanoseconds;

  return quantity("%.*f %s", unit == time_units ? 0 : decimals_for(value), value, unit->symbol);
}

TlQuantity
tl_format_time(gint64 nanoseconds, gint64 resolution)
{
  guint64 size = nanoseconds < 0 ? -(guint64)nanoseconds : (guint64)nanoseconds;
  const TimeUnit *unit = &time_units[G_N_ELEMENTS(time_units) - 1];
  g_autoptr(GString) fraction = g_string_new(NULL);

  while (unit > time_units && MAX(size, (guint64)resolution) < (guint64)unit->nanoseconds)
    unit--;

  guint n_digits = 0;
  for (gint64 place = unit->nanoseconds; place > MAX(resolution, 1); place /= 10, n_digits++) {
    if (n_digits % 3 == 0)
      g_string_append(fraction, n_digits ? " " : localeconv()->decimal_point);
    g_string_append_c(fraction, (char)('0' + size / (place / 10) % 10));
  }
  return quantity("%s%" G_GUINT64_FORMAT "%s %s", nanoseconds < 0 ? "−" : "",
                  size / unit->nanoseconds, fraction->str, unit->symbol);
}

TlQuantity
tl_format_count(guint64 count)
{
  return quantity("%'" G_GUINT64_FORMAT, count);
}

TlQuantity
tl_format_number(double value)
{
  static const char *const prefixes[] = {"k", "M", "G", "T"};

  if (fabs(value) < 9999.5 || !(fabs(value) < 1e15))
    return quantity("%.4g", value);

  guint index = 0;
  for (value /= 1000; fabs(value) >= 999.95 && index + 1 < G_N_ELEMENTS(prefixes); index++)
    value /= 1000;
  return quantity("%.*f %s", decimals_for(value), value, prefixes[index]);
}

TlQuantity
tl_format_percent(double fraction)
{
  /* Translators: a percentage. */
  return quantity(_("%.1f%%"), fraction * 100);
}

TlQuantity
tl_format_weight(double weight, const char *unit)
{
  static const char *const symbols[] = {"ns", "us", "ms", "s"};

  for (guint i = 0; i < G_N_ELEMENTS(symbols); i++) {
    if (g_strcmp0(unit, symbols[i]) == 0)
      return tl_format_duration(weight * (double)time_units[i].nanoseconds);
  }
  if (g_strcmp0(unit, "bytes") == 0 && fabs(weight) < (double)G_MAXINT64) {
    g_autofree char *size = g_format_size((guint64)fabs(weight));
    return quantity("%s%s", weight < 0 ? "−" : "", size);
  }
  if (!unit || g_str_equal(unit, "samples"))
    unit = g_dngettext(GETTEXT_PACKAGE, "sample", "samples", weight == 1 ? 1 : 2);
  return quantity("%s %s", tl_format_number(weight).text, unit);
}
