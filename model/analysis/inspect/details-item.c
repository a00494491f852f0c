/* The details of each kind of item, and of a moment. */
#include "analysis/inspect/details-private.h"
#include "analysis/inspect/events.h"
#include "base/units.h"
#include "store/describe.h"
#include "store/states.h"

#include <glib/gi18n-lib.h>

#define EVENTS_BETWEEN_CHECKS 65536

static char *
duration_text(TlItem item)
{
  return g_strdup(tl_format_duration((double)tl_item_get(item, TL_COLUMN_DUR)).text);
}

static void
add_extent(TlDetails *details, TlItem item)
{
  g_autofree char *length = duration_text(item);
  char *text;

  if (tl_item_get(item, TL_COLUMN_OPEN))
    text = g_strdup_printf(_("%s, and did not end"), length);
  else if (item.lane->kind == TL_KIND_CALL)
    text = g_strdup_printf(_("about %s"), length);
  else
    text = g_steal_pointer(&length);
  tl_details_add_time(details, _("Start"), tl_item_start(item));
  tl_details_add_link(details, _("Duration"), text, (TlItem){0});
}

static void
add_part(TlDetails *details, const char *label, double time, TlItem whole)
{
  double dur = (double)tl_item_get(whole, TL_COLUMN_DUR);
  g_autofree char *text =
      g_strdup_printf("%s (%s)", tl_format_duration(time).text, tl_format_percent(time / dur).text);

  if (dur > 0)
    tl_details_add_text(details, label, text);
}

static void
add_self_time(TlDetails *details, TlItem item, GCancellable *cancellable)
{
  g_auto(TlLabelTimes) inside = {0};

  if (item.lane->depth + 1 < details->trace->tracks[item.lane->track].n_lanes)
    tl_label_times_add(&inside, item.lane + 1, tl_item_start(item), tl_item_end(item), cancellable);
  add_part(details, _("Self time"), (double)tl_item_get(item, TL_COLUMN_DUR) - inside.total, item);
}

static void
add_state_split(TlDetails *details, TlItem item, GCancellable *cancellable)
{
  const TlTrace *trace = details->trace;
  const TlLane *lane = trace->threads[trace->tracks[item.lane->track].owner.utid].states;
  g_auto(TlLabelTimes) states = {0};

  if (lane)
    tl_label_times_add(&states, lane, tl_item_start(item), tl_item_end(item), cancellable);
  tl_details_set_states(details, &states);
}

static void
describe_slice(TlDetails *details, TlItem item, GCancellable *cancellable)
{
  gint64 cpu_time = tl_item_get(item, TL_SLICE_THREAD_DUR);
  TlStackId stack = tl_item_get(item, TL_SLICE_STACK);

  add_extent(details, item);
  add_self_time(details, item, cancellable);
  if (cpu_time >= 0)
    add_part(details, _("CPU time"), (double)cpu_time, item);
  tl_details_add_text(details, _("Category"),
                      tl_trace_string(details->trace, tl_item_get(item, TL_SLICE_CATEGORY)));
  add_state_split(details, item, cancellable);
  tl_details_list_arguments(details, tl_item_get(item, TL_SLICE_ARGS));
  tl_details_list_links(details, item);
  if (stack)
    tl_details_list_backtrace(details, stack);
  else
    tl_details_list_ancestors(details, item);
}

static void
describe_call(TlDetails *details, TlItem item, GCancellable *cancellable)
{
  add_extent(details, item);
  add_self_time(details, item, cancellable);
  add_state_split(details, item, cancellable);
  tl_details_list_backtrace(details, tl_item_get(item, TL_CALL_STACK));
}

static void
add_waker(TlDetails *details, TlItem wait)
{
  const TlTrace *trace = details->trace;
  TlUtid waker = tl_item_get(wait, TL_STATE_WAKER);
  gint64 interrupt = tl_item_get(wait, TL_STATE_WAKEUP);

  if (interrupt > 0)
    tl_details_add_text(details, _("Woken by"), tl_trace_string(trace, interrupt));
  else if (waker)
    tl_details_add_link(details, _("Woken by"), tl_describe_thread(trace, waker),
                        tl_lane_item_at(trace->threads[waker].states, tl_item_start(wait)));
}

static void
add_wait_before(TlDetails *details, TlItem running)
{
  TlItem wait = tl_wait_before(details->trace, running);
  if (!wait.lane)
    return;

  bool woken = tl_wait_follows_wakeup(details->trace, wait);
  tl_details_add_link(details, woken ? _("Wakeup latency") : _("Waited for a CPU"),
                      duration_text(wait), wait);
  add_waker(details, wait);
}

static void
add_scheduling(TlDetails *details, TlItem sched)
{
  const char *end_state = tl_trace_string(details->trace, tl_item_get(sched, TL_SCHED_END_STATE));
  gint64 priority = tl_item_get(sched, TL_SCHED_PRIORITY);

  if (priority != TL_NO_PRIORITY)
    tl_details_add_link(details, _("Priority"), g_strdup_printf("%d", (int)priority), (TlItem){0});
  if (end_state && tl_item_get(sched, TL_COLUMN_LABEL) != TL_IDLE_UTID) {
    const TlLane *states = details->trace->threads[tl_item_get(sched, TL_COLUMN_LABEL)].states;
    tl_details_add_link(details, _("End state"), tl_describe_state(end_state),
                        tl_lane_item_at(states, tl_item_end(sched)));
  }
}

static void
describe_sched(TlDetails *details, TlItem item)
{
  add_extent(details, item);
  add_scheduling(details, item);
  add_wait_before(details, item);
  tl_details_list_links(details, item);
}

/* Returns the scheduler's row for a Running state, which there may not be. */
static TlItem
add_cpu_of_run(TlDetails *details, const char *label, TlItem running)
{
  gint32 cpu = (gint32)tl_item_get(running, TL_STATE_CPU);
  TlItem sched = tl_trace_running_at(details->trace, cpu, tl_item_start(running));

  if (sched.lane &&
      tl_item_get(sched, TL_COLUMN_LABEL) != details->trace->tracks[running.lane->track].owner.utid)
    sched = (TlItem){0};
  if (cpu != TL_NO_CPU)
    tl_details_add_link(details, label, tl_describe_cpu(cpu), sched);
  return sched;
}

static void
describe_wait(TlDetails *details, TlItem wait, GCancellable *cancellable)
{
  TlItem next = {wait.lane, wait.row + 1};
  g_auto(TlLabelTimes) threads = {0};

  add_waker(details, wait);
  if (!tl_state_is_running(next))
    return;

  TlItem sched = add_cpu_of_run(details, _("Then ran on"), next);
  if (sched.lane)
    tl_label_times_add(&threads, sched.lane, tl_item_start(wait), tl_item_end(wait), cancellable);
  tl_details_list_ran(details, _("Ran Instead"), &threads);
}

static void
describe_state(TlDetails *details, TlItem item, GCancellable *cancellable)
{
  add_extent(details, item);
  if (tl_state_is_running(item)) {
    TlItem sched = add_cpu_of_run(details, _("On"), item);
    if (sched.lane)
      add_scheduling(details, sched);
    add_wait_before(details, item);
    tl_details_list_links(details, item);
  } else if (tl_state_is_runnable(details->trace, item)) {
    describe_wait(details, item, cancellable);
  } else if (item.row + 1 < item.lane->n_rows) {
    add_waker(details, (TlItem){item.lane, item.row + 1});
  }
}

static double
counter_value(TlItem item)
{
  return tl_cell_to_real(tl_item_get(item, TL_COLUMN_LABEL));
}

static void
describe_counter(TlDetails *details, TlItem item)
{
  TlItem before = {item.lane, item.row - 1};
  TlItem after = {item.lane, item.row + 1};

  tl_details_add_link(details, _("Value"), tl_describe_item(details->trace, item), (TlItem){0});
  if (item.row > 0)
    tl_details_add_link(details, _("Change"),
                        g_strdup_printf("%+'.12g", counter_value(item) - counter_value(before)),
                        (TlItem){0});
  tl_details_add_time(details, _("Time"), tl_item_start(item));
  if (after.row < item.lane->n_rows)
    tl_details_add_text(
        details, _("Held for"),
        tl_format_duration((double)(tl_item_start(after) - tl_item_start(item))).text);
}

static void
describe_sample(TlDetails *details, TlItem item)
{
  const TlTable *samples = &details->trace->samples;
  guint32 row = tl_item_get(item, TL_CALL_SAMPLE);
  double weight = tl_cell_to_real(tl_table_get(samples, TL_SAMPLE_WEIGHT, row));
  const char *unit = tl_trace_string(details->trace, tl_table_get(samples, TL_SAMPLE_UNIT, row));

  tl_details_add_time(details, _("Sampled at"), tl_item_start(item));
  tl_details_add_text(details, _("Weight"), tl_format_weight(weight, unit).text);
  tl_details_add_cpu(details, tl_table_get(samples, TL_SAMPLE_CPU, row));
  tl_details_list_arguments(details, tl_table_get(samples, TL_SAMPLE_ARGS, row));
  tl_details_list_backtrace(details, tl_table_get(samples, TL_SAMPLE_STACK, row));
}

static void
describe_event(TlDetails *details, guint32 row)
{
  const TlTable *events = &details->trace->events;

  tl_details_add_time(details, _("Time"), tl_table_get(events, TL_EVENT_TS, row));
  tl_details_add_cpu(details, tl_table_get(events, TL_EVENT_CPU, row));
  tl_details_list_arguments(details, tl_table_get(events, TL_EVENT_ARGS, row));
}

/* Takes @place. */
static char *
add_process_name(const TlTrace *trace, char *place, TlUtid utid)
{
  g_autofree char *taken = place;
  TlUpid upid = trace->threads[utid].upid;
  g_autofree char *process = upid ? tl_describe_process(trace, upid) : NULL;

  if (!process || g_str_has_prefix(place, process))
    return g_steal_pointer(&taken);
  return g_strdup_printf("%s · %s", place, process);
}

TlDetails *
tl_details_of_item(TlTrace *trace, TlItem item, gint64 origin, GCancellable *cancellable)
{
  const TlTrack *track = &trace->tracks[item.lane->track];
  TlKind kind = item.lane->kind;
  TlUtid utid = kind == TL_KIND_SCHED ? tl_item_get(item, TL_COLUMN_LABEL) : track->owner.utid;
  char *title = kind == TL_KIND_COUNTER && track->name
                    ? g_strdup(tl_trace_string(trace, track->name))
                    : tl_describe_item(trace, item);
  TlDetails *details =
      tl_details_new(trace, origin, title,
                     add_process_name(trace, tl_describe_track(trace, item.lane->track), utid));

  switch (kind) {
  case TL_KIND_SLICE:
    describe_slice(details, item, cancellable);
    break;
  case TL_KIND_SCHED:
    describe_sched(details, item);
    break;
  case TL_KIND_STATE:
    describe_state(details, item, cancellable);
    break;
  case TL_KIND_COUNTER:
    describe_counter(details, item);
    break;
  case TL_KIND_SAMPLE:
    describe_sample(details, item);
    break;
  case TL_KIND_CALL:
    describe_call(details, item, cancellable);
    break;
  default:
    describe_event(details, tl_item_get(item, TL_MARK_EVENT));
  }
  return details;
}

static bool
find_only_event(const TlTrace *trace, gint64 ts, TlOwner owner, guint32 *found,
                GCancellable *cancellable)
{
  const TlTable *events = &trace->events;
  TlRowRange rows = tl_events_between(trace, ts, ts + 1);
  guint32 count = 0;

  for (guint32 row = rows.first; row < rows.end; row++) {
    if (row % EVENTS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled(cancellable))
      break;
    if (tl_table_get(events, TL_EVENT_TS, row) == ts &&
        tl_table_get(events, TL_EVENT_UTID, row) == owner.utid &&
        tl_table_get(events, TL_EVENT_CPU, row) == owner.cpu) {
      *found = row;
      count++;
    }
  }
  return count == 1;
}

TlDetails *
tl_details_of_moment(TlTrace *trace, gint64 ts, TlOwner owner, GCancellable *cancellable)
{
  guint32 row = 0;
  bool is_event = find_only_event(trace, ts, owner, &row, cancellable);
  const char *name =
      is_event ? tl_trace_string(trace, tl_table_get(&trace->events, TL_EVENT_NAME, row)) : NULL;
  char *place = owner.utid ? tl_describe_thread(trace, owner.utid) : g_strdup("");
  TlDetails *details = tl_details_new(trace, trace->start, g_strdup(name ? name : _("Moment")),
                                      add_process_name(trace, place, owner.utid));

  if (is_event) {
    describe_event(details, row);
  } else {
    tl_details_add_time(details, _("Time"), ts);
    tl_details_add_cpu(details, owner.cpu);
  }
  return details;
}
