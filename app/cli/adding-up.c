#include "adding-up.h"

#include "command.h"

#include <glib/gi18n-lib.h>
#include <math.h>

TlAddingUp tl_adding_up;

static gboolean
parse_of(const char *option, const char *value, gpointer data, GError **error)
{
  tl_adding_up.of = g_str_equal(value, "samples") ? TL_OF_SAMPLES : TL_OF_SLICES;
  return tl_adding_up.of == TL_OF_SAMPLES || g_str_equal(value, "slices") ||
         tl_usage_error(error, _("--of takes slices or samples, not “%s”"), value);
}

const GOptionEntry tl_adding_up_options[] = {
    {"of", 0, 0, G_OPTION_ARG_CALLBACK, parse_of,
     N_("What to add up; slices, unless only samples show what threads did"), "slices|samples"},
    {"unit", 0, 0, G_OPTION_ARG_STRING, &tl_adding_up.unit,
     N_("Add up the samples that have this unit"), N_("UNIT")},
    G_OPTION_ENTRY_NULL,
};

bool
tl_adding_up_check(GError **error)
{
  return !tl_adding_up.unit || tl_adding_up.of != TL_OF_SLICES ||
         tl_usage_error(error, _("--unit is for samples, not slices"));
}

TlValue
tl_weight_value(double weight)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  /* The last digits of a sum of fractions are only its rounding errors. */
  if (weight != floor(weight))
    weight = g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.12g", weight), NULL);
  if (weight == floor(weight) && fabs(weight) < (double)G_MAXINT64)
    return tl_value_integer((gint64)weight);
  return tl_value_real(weight);
}
