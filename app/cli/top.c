#include "adding-up.h"
#include "analysis/function-statistics.h"
#include "analysis/slice-statistics.h"
#include "loading.h"
#include "range.h"

#include <glib/gi18n-lib.h>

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

static void
add_samples(TlResult *result, TlScope *scope, TlCallSource source)
{
  g_autoptr(TlCalls) calls = tl_calls_new(scope, source, NULL);
  g_autoptr(GArray) rows = tl_function_statistics(calls, TL_GROUP_BY_NAME, NULL);

  for (guint i = 0; i < rows->len; i++) {
    const TlFunctionStatistic *row = &g_array_index(rows, TlFunctionStatistic, i);
    const char *name = tl_trace_string(scope->trace, tl_calls_frame(calls, row->function)->name);

    tl_result_add(result, (TlValue[]){tl_value_text(name), tl_value_integer(row->count),
                                      tl_weight_value(row->self), tl_weight_value(row->total)});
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
  const char *unit = tl_adding_up.unit;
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
  if (!tl_adding_up_check(error))
    return false;

  g_autoptr(TlTrace) trace = tl_invocation_load(invocation, error);
  g_autoptr(TlScope) scope = trace ? tl_range_scope(trace, error) : NULL;
  if (!scope)
    return false;

  g_autoptr(TlResult) result =
      tl_result_new((const char *[]){"name", "count", "self", "total", NULL});
  TlCallSource source;
  if (tl_adding_up.of == TL_OF_SLICES ||
      (tl_adding_up.of == TL_OF_EITHER && !tl_adding_up.unit && tl_trace_leads_with_slices(trace)))
    add_slices(result, scope);
  else if (choose_samples(scope, &source, error))
    add_samples(result, scope, source);
  else
    return false;
  return tl_invocation_print(invocation, result, error);
}

const TlCommand tl_command_top = {
    .name = "top",
    .arguments = N_("TRACE…"),
    .summary = N_("List the slices or functions that took the most time"),
    .prints_rows = true,
    .takes_range = true,
    .adds_up = true,
    .run = run_top,
};
