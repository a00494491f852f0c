#include "formats/json/tally.h"

#include "formats/json/arguments.h"

#include <glib/gi18n-lib.h>

void
tl_json_tally_add(TlJsonTally *total, const TlJsonTally *part, guint64 offset)
{
  total->with_phase += part->with_phase;
  total->without_phase += part->without_phase;
  total->without_time += part->without_time;
  total->not_finite += part->not_finite;
  total->incomplete_arguments += part->incomplete_arguments;
  total->non_numeric_counters += part->non_numeric_counters;
  for (gsize i = 0; i < G_N_ELEMENTS(total->unknown_phases); i++)
    total->unknown_phases[i] += part->unknown_phases[i];
  if (total->damaged == 0)
    total->first_damage = offset + part->first_damage;
  total->damaged += part->damaged;
}

static void
report(TlBuilder *builder, const char *kind, guint64 count, const char *message)
{
  if (count > 0)
    tl_builder_problem(builder, kind, count, "%s", message);
}

void
tl_json_tally_report(const TlJsonTally *tally, TlBuilder *builder)
{
  if (tally->damaged > 0)
    tl_builder_problem(builder, "damaged", tally->damaged,
                       _("Text that is not valid JSON was skipped up to the next whole event, "
                         "first at byte %llu."),
                       (unsigned long long)tally->first_damage);
  report(builder, "missing_phase", tally->without_phase,
         _("Events with no phase (“ph”) were skipped."));
  report(builder, "missing_time", tally->without_time,
         _("Events with no time (“ts”) were skipped."));
  report(builder, "not_finite", tally->not_finite,
         _("Values written as NaN or Infinity were read as null."));
  report(builder, "non_numeric_counter", tally->non_numeric_counters,
         _("Counter values that are not numbers were skipped."));
  if (tally->incomplete_arguments > 0)
    tl_builder_problem(
        builder, "incomplete_arguments", tally->incomplete_arguments,
        _("Some events lack arguments: there were over %d, or their keys were too long."),
        TL_JSON_MAX_ARGUMENTS);
  tl_report_unknown_phases(builder, tally->unknown_phases);
}
