#include "analysis/compare/describe.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static TlQuantity
with_sign(double value, const char *text)
{
  TlQuantity quantity;

  g_snprintf(quantity.text, sizeof quantity.text, "%s%s",
             value > 0   ? "+"
             : value < 0 ? "−"
                         : "",
             text);

  const char *valid_end;
  g_utf8_validate(quantity.text, -1, &valid_end);
  quantity.text[valid_end - quantity.text] = '\0';
  return quantity;
}

TlQuantity
tl_format_change(double amount, const char *unit)
{
  return with_sign(amount, tl_format_weight(fabs(amount), unit).text);
}

TlQuantity
tl_format_growth(double growth, const char *unit)
{
  if (isinf(growth))
    return with_sign(0, _("new"));
  if (growth == -1)
    return with_sign(0, _("gone"));
  return with_sign(growth, tl_format_percent(fabs(growth)).text);
}

char *
tl_describe_change(TlChange change, const char *unit)
{
  TlQuantity before = tl_format_weight(change.sides[TL_BEFORE], unit);
  double amount = tl_change_amount(change);

  if (amount == 0)
    return g_strdup_printf(_("%s before and after"), before.text);
  /* Translators: "9.60 ms before, 10.8 ms after: +1.20 ms (+12.5%)". */
  return g_strdup_printf(_("%s before, %s after: %s (%s)"), before.text,
                         tl_format_weight(change.sides[TL_AFTER], unit).text,
                         tl_format_change(amount, unit).text,
                         tl_format_growth(tl_change_growth(change), unit).text);
}

char *
tl_describe_range(const TlScope *scope)
{
  /* Translators: a range's length, and when it starts. */
  return g_strdup_printf(scope->tracks ? _("%s from %s, some tracks") : _("%s from %s"),
                         tl_format_duration((double)(scope->to - scope->from)).text,
                         tl_format_duration((double)(scope->from - scope->trace->start)).text);
}

static bool
shares_a_name(const TlComparison *comparison)
{
  for (guint i = 0; i < comparison->names->len; i++) {
    const TlNameChange *name = tl_comparison_row(comparison, i);
    if (name->examples[TL_BEFORE] && name->examples[TL_AFTER])
      return true;
  }
  return false;
}

GStrv
tl_comparison_caveats(const TlComparison *comparison)
{
  g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
  const guint32 *n_addresses = comparison->n_addresses;

  if (comparison->calls[TL_BEFORE]->trees->len == 0)
    g_strv_builder_add(lines, _("The range before has nothing to compare."));
  else if (comparison->calls[TL_AFTER]->trees->len == 0)
    g_strv_builder_add(lines, _("The range after has nothing to compare."));
  else if (!shares_a_name(comparison))
    g_strv_builder_add(lines, _("The two sides have no name in common."));

  if (n_addresses[TL_BEFORE] || n_addresses[TL_AFTER]) {
    g_autofree char *line = g_strdup_printf(
        _("Addresses with no symbol (%u before, %u after) cannot be matched, and are added up by "
          "module."),
        n_addresses[TL_BEFORE], n_addresses[TL_AFTER]);
    g_strv_builder_add(lines, line);
  }
  return g_strv_builder_end(lines);
}
