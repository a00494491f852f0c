#include "analysis/inspect/details-private.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>

static void
add_lanes(TlLabelTimes *times, const TlScope *scope, TlKind kind, GCancellable *cancellable)
{
  const TlLanes *lanes = &scope->trace->kinds[kind];

  for (guint32 i = 0; i < lanes->n_lanes; i++) {
    const TlLane *lane = &lanes->lanes[i];
    const TlOwner *owner = &scope->trace->tracks[lane->track].owner;

    if (tl_scope_has_work(scope, owner->utid, owner->cpu) &&
        (kind == TL_KIND_STATE || tl_scope_has_track(scope, lane->track)))
      tl_label_times_add(times, lane, scope->from, scope->to, cancellable);
  }
}

TlDetails *
tl_details_of_range(const TlScope *scope, GCancellable *cancellable)
{
  g_auto(TlLabelTimes) states = {0};
  g_auto(TlLabelTimes) threads = {0};
  TlDetails *details =
      tl_details_new(scope->trace, scope->trace->start, g_strdup(_("Range")),
                     g_strdup(scope->tracks ? _("On the selected tracks") : _("On all tracks")));

  tl_details_add_time(details, _("Start"), scope->from);
  tl_details_add_time(details, _("End"), scope->to);
  tl_details_add_text(details, _("Duration"),
                      tl_format_duration((double)(scope->to - scope->from)).text);
  add_lanes(&states, scope, TL_KIND_STATE, cancellable);
  tl_details_set_states(details, &states);
  add_lanes(&threads, scope, TL_KIND_SCHED, cancellable);
  tl_details_list_ran(details, _("Ran on the CPUs"), &threads);
  tl_details_list_tracks(details, scope);
  return details;
}
