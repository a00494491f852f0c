#include "analysis/call-sources.h"

#include "analysis/slice-walk.h"

#include <glib/gi18n-lib.h>

static TlCallOffer *
find_offer(GArray *offers, TlMap *numbers, TlStringId unit)
{
  guint32 *number = tl_map_slot(numbers, unit);

  if (!*number) {
    g_array_append_vals(offers, &(TlCallOffer){{true, unit}}, 1);
    *number = offers->len;
  }
  return &g_array_index(offers, TlCallOffer, *number - 1);
}

static int
compare_offers(gconstpointer a, gconstpointer b)
{
  const TlCallOffer *first = a;
  const TlCallOffer *second = b;

  if (first->periodic != second->periodic)
    return second->periodic - first->periodic;
  return (first->n_in_trace < second->n_in_trace) - (first->n_in_trace > second->n_in_trace);
}

GArray *
tl_call_offers(const TlScope *scope)
{
  const TlTrace *trace = scope->trace;
  GArray *offers = g_array_new(FALSE, FALSE, sizeof(TlCallOffer));
  g_auto(TlMap) numbers = {0};

  for (guint32 row = 0; row < trace->samples.n_rows; row++) {
    TlCallOffer *offer =
        find_offer(offers, &numbers, tl_table_get(&trace->samples, TL_SAMPLE_UNIT, row));
    offer->n_in_trace++;
    offer->n_in_scope += tl_scope_has_sample(scope, row);
  }
  for (TlTrackId id = 1; id < trace->track_limit; id++) {
    if (trace->tracks[id].kind == TL_KIND_CALL)
      find_offer(offers, &numbers, trace->tracks[id].name)->periodic = true;
  }
  g_array_sort(offers, compare_offers);

  TlCallOffer slices = {.n_in_trace = trace->kinds[TL_KIND_SLICE].n_rows,
                        .n_in_scope = tl_scope_count_slices(scope)};
  if (slices.n_in_trace > 0)
    g_array_append_val(offers, slices);
  return offers;
}

TlCallSource
tl_call_offers_default(const GArray *offers)
{
  for (guint i = 0; i < offers->len; i++) {
    if (g_array_index(offers, TlCallOffer, i).n_in_scope > 0)
      return g_array_index(offers, TlCallOffer, i).source;
  }
  return offers->len > 0 ? g_array_index(offers, TlCallOffer, 0).source : (TlCallSource){0};
}

char *
tl_describe_call_source(const TlTrace *trace, TlCallSource source)
{
  const char *unit = tl_trace_string(trace, source.unit);

  if (!source.samples)
    return g_strdup(_("Slices"));
  if (!unit || g_str_equal(unit, "samples"))
    return g_strdup(_("Samples"));
  /* Translators: %s is what the samples measure, such as "cycles" or "bytes". */
  return g_strdup_printf(_("Samples (%s)"), unit);
}
