#include "analysis/function-statistics.h"
#include "analysis/slice-statistics.h"
#include "loading.h"
#include "range.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static enum {
  OF_EITHER,
  OF_SLICES,
  OF_SAMPLES
} of;
static char *unit;

static gboolean
parse_of(const char *option, const char *value, gpointer data, GError **error)
{
  of = g_str_equal(value, "samples") ? OF_SAMPLES : OF_SLICES;
  return of == OF_SAMPLES || g_str_equal(value, "slices") ||
         tl_usage_error(error, _("--of takes slices or samples, not “%s”"), value);
}

static void
add_slices(TlResult *result, const TlScope *scope)
{
  g_autoptr(GArray) rows = tl_slice_statistics(scope, NULL);

  for (guint i = 0; i < rows->len; i++) {
    const TlSliceStatistic *row = &g_array_index(rows, TlSliceStatistic, i);

    tl_result_add(result, (TlValue[]){tl_value_text(tl_trace_string(scope->trace, row->name)),
                                      tl_value_integer(row->count), tl_value_integer(row->self),
                                      tl_value_integer(row->total)});
  }
}

static TlValue
weight_value(double weight)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (weight == floor(weight) && fabs(weight) < (double)G_MAXINT64)
    return tl_value_integer((gint64)weight);
  /* The last digits of a sum of fractions are only its rounding errors. */
  return tl_value_real(
      g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.12g", weight), NULL));
}

static void
add_samples(TlResult *result, TlScope *scope, TlCallSource source)
{
  g_autoptr(TlCalls) calls = tl_calls_new(scope, source, NULL);
  g_autoptr(GArray) rows = tl_function_statistics(calls, TL_GROUP_BY_NAME, NULL);

  for (guint i = 0; i < rows->len; i++) {
    const TlFunctionStatistic *row = &g_array_index(rows, TlFunctionStatistic, i);
    const char *name = tl_trace_string(scope->trace, tl_calls_frame(calls, row->function)->name);

    tl_result_add(result, (TlValue[]){tl_value_text(name), tl_value_integer(row->count),
                                      weight_value(row->self), weight_value(row->total)});
  }
}

static char *
list_units(const TlTrace *trace, const GArray *offers)
{
  GString *list = g_string_new(NULL);

  for (guint i = 0; i < offers->len; i++) {
    const char *name = tl_trace_string(trace, g_array_index(offers, TlCallOffer, i).source.unit);
    g_string_append_printf(list, "%s%s", i ? ", " : "", name ? name : "");
  }
  return g_string_free(list, FALSE);
}

static bool
choose_samples(const TlScope *scope, TlCallSource *source, GError **error)
{
  const TlTrace *trace = scope->trace;
  g_autoptr(GArray) offers = tl_call_offers(scope);

  /* The slices come last. */
  g_array_set_size(offers, offers->len - (trace->kinds[TL_KIND_SLICE].n_rows > 0));

  g_autofree char *units = list_units(trace, offers);
  *source = (TlCallSource){true, unit ? tl_trace_find_string(trace, unit)
                                      : tl_call_offers_default(offers).unit};
  if (!unit && offers->len > 1)
    tl_report(_("these are the samples in %s; --unit chooses among: %s"),
              tl_trace_string(trace, source->unit), units);

  bool known = !unit || offers->len == 0;
  for (guint i = 0; i < offers->len; i++)
    known |= tl_call_source_equal(g_array_index(offers, TlCallOffer, i).source, *source);
  return known || tl_usage_error(error, _("no samples are in “%s”, only in: %s"), unit, units);
}

static bool
run_top(const TlInvocation *invocation, GError **error)
{
  if (unit && of == OF_SLICES)
    return tl_usage_error(error, _("--unit is for samples, not slices"));

  g_autoptr(TlTrace) trace = tl_invocation_load(invocation, error);
  g_autoptr(TlScope) scope = trace ? tl_range_scope(trace, error) : NULL;
  if (!scope)
    return false;

  g_autoptr(TlResult) result =
      tl_result_new((const char *[]){"name", "count", "self", "total", NULL});
  TlCallSource source;
  if (of == OF_SLICES || (of == OF_EITHER && !unit && trace->kinds[TL_KIND_SLICE].n_rows > 0))
    add_slices(result, scope);
  else if (choose_samples(scope, &source, error))
    add_samples(result, scope, source);
  else
    return false;
  return tl_write_result(result, invocation->output, invocation->format, NULL, error) ||
         tl_output_error(error);
}

static const GOptionEntry options[] = {
    {"of", 0, 0, G_OPTION_ARG_CALLBACK, parse_of,
     N_("What to add up; slices, unless the trace has none"), "slices|samples"},
    {"unit", 0, 0, G_OPTION_ARG_STRING, &unit, N_("Add up the samples that have this unit"),
     N_("UNIT")},
    G_OPTION_ENTRY_NULL,
};

const TlCommand tl_command_top = {
    .name = "top",
    .arguments = N_("TRACE…"),
    .summary = N_("List the slices or functions that took the most time"),
    .prints_rows = true,
    .takes_range = true,
    .options = options,
    .run = run_top,
};
