#include "analysis/compare/measure.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static const char *
unit_of(const TlScope *scope, TlCallSource source)
{
  const char *unit = source.samples ? tl_trace_string(scope->trace, source.unit) : "ns";

  return unit ? unit : "samples";
}

static TlCallSource
source_at(const GArray *offers, guint index)
{
  return g_array_index(offers, TlCallOffer, index).source;
}

/* Returns 0 for a unit that is not of time. */
static double
nanoseconds_in(const char *unit)
{
  static const char *const units[] = {"ns", "us", "ms", "s"};

  for (guint i = 0; i < G_N_ELEMENTS(units); i++) {
    if (g_str_equal(unit, units[i]))
      return pow(1000, i);
  }
  return 0;
}

/* Returns the TlCallSource of each of @offers that is of samples, by its unit. */
static GHashTable *
index_samples(const TlScope *scope, const GArray *offers)
{
  GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);

  for (guint i = 0; i < offers->len; i++) {
    TlCallSource *source = &g_array_index(offers, TlCallOffer, i).source;
    if (source->samples)
      g_hash_table_insert(index, (gpointer)unit_of(scope, *source), source);
  }
  return index;
}

static void
add_conversion(GArray *measures, TlScope *const scopes[TL_N_SIDES], TlCallSource before,
               const GArray *offers_after)
{
  double scale = nanoseconds_in(unit_of(scopes[TL_BEFORE], before));

  for (guint i = 0; scale && i < offers_after->len; i++) {
    TlCallSource after = source_at(offers_after, i);
    TlMeasure measure = {
        {before, after}, {scale, nanoseconds_in(unit_of(scopes[TL_AFTER], after))}, "ns"};

    if (after.samples && measure.scales[TL_AFTER]) {
      g_array_append_val(measures, measure);
      return;
    }
  }
}

GArray *
tl_measures_in_common(TlScope *const scopes[TL_N_SIDES])
{
  g_autoptr(GArray) offers_before = tl_call_offers(scopes[TL_BEFORE]);
  g_autoptr(GArray) offers_after = tl_call_offers(scopes[TL_AFTER]);
  g_autoptr(GHashTable) samples_after = index_samples(scopes[TL_AFTER], offers_after);
  GArray *measures = g_array_new(FALSE, FALSE, sizeof(TlMeasure));

  for (guint i = 0; i < offers_before->len && source_at(offers_before, i).samples; i++) {
    TlCallSource before = source_at(offers_before, i);
    const char *unit = unit_of(scopes[TL_BEFORE], before);
    const TlCallSource *after = g_hash_table_lookup(samples_after, unit);

    if (after)
      g_array_append_vals(measures, (&(TlMeasure){{before, *after}, {1, 1}, unit}), 1);
    else
      add_conversion(measures, scopes, before, offers_after);
  }

  const TlTrace *before = scopes[TL_BEFORE]->trace;
  const TlTrace *after = scopes[TL_AFTER]->trace;
  bool slices_lead = tl_trace_leads_with_slices(before) && tl_trace_leads_with_slices(after);
  if (before->kinds[TL_KIND_SLICE].n_rows > 0 && after->kinds[TL_KIND_SLICE].n_rows > 0)
    g_array_insert_vals(measures, slices_lead ? 0 : measures->len,
                        (&(TlMeasure){.scales = {1, 1}, .unit = "ns"}), 1);
  return measures;
}

static char *
list_contents(const TlScope *scope)
{
  g_autoptr(GArray) offers = tl_call_offers(scope);
  GString *list = g_string_new(offers->len ? "" : _("no slices or samples"));

  for (guint i = 0; i < offers->len; i++) {
    TlCallSource source = source_at(offers, i);
    const char *unit = unit_of(scope, source);

    g_string_append(list, i ? ", " : "");
    if (!source.samples)
      g_string_append(list, _("slices"));
    else if (g_str_equal(unit, "samples"))
      g_string_append(list, _("counted samples"));
    else
      /* Translators: %s is a unit, such as "ms" or "bytes". */
      g_string_append_printf(list, _("samples in %s"), unit);
  }
  return g_string_free(list, FALSE);
}

char *
tl_explain_mismatch(TlScope *const scopes[TL_N_SIDES], const char *const titles[TL_N_SIDES])
{
  g_autofree char *before = list_contents(scopes[TL_BEFORE]);
  g_autofree char *after = list_contents(scopes[TL_AFTER]);

  /* Translators: "a.json has slices; b.txt has samples in bytes". */
  return g_strdup_printf(_("%s has %s; %s has %s"), titles[TL_BEFORE], before, titles[TL_AFTER],
                         after);
}
