#include "store/links.h"

/* A thread that runs for a long time can overlap any number of other threads' states. */
#define MAX_STATES_EXAMINED 1000000

static TlUtid
thread_of(const TlTrace *trace, TlItem item)
{
  return item.lane->kind == TL_KIND_SCHED ? tl_item_get(item, TL_COLUMN_LABEL)
                                          : trace->tracks[item.lane->track].owner.utid;
}

/* A Running state as a row of the same kind as @like, so that arrows stay among CPUs or threads. */
static TlItem
in_kind_of(const TlTrace *trace, TlItem like, TlItem state)
{
  if (!state.lane || like.lane->kind != TL_KIND_SCHED || !tl_state_is_running(state))
    return state;

  TlItem sched = tl_trace_running_at(trace, tl_item_get(state, TL_STATE_CPU), tl_item_start(state));
  return sched.lane ? sched : state;
}

/* The thread that an interrupt happened to stop has woken nobody. */
static TlUtid
waker_of(TlItem wait)
{
  return tl_item_get(wait, TL_STATE_WAKEUP) ? 0 : tl_item_get(wait, TL_STATE_WAKER);
}

static void
add_waker(const TlTrace *trace, TlItem item, GArray *links)
{
  bool waiting = item.lane->kind == TL_KIND_STATE && tl_state_is_runnable(trace, item);
  TlItem wait = waiting ? item : tl_wait_before(trace, item);
  if (!wait.lane)
    return;

  gint64 ts = tl_item_start(wait);
  TlItem waker = tl_lane_item_at(trace->threads[waker_of(wait)].states, ts);
  TlLink link = {in_kind_of(trace, item, waker), ts, item, tl_item_start(item)};
  if (waker.lane)
    g_array_append_val(links, link);
}

static int
compare_departures(gconstpointer a, gconstpointer b)
{
  const TlLink *first = a;
  const TlLink *second = b;

  return (first->from_ts > second->from_ts) - (first->from_ts < second->from_ts);
}

static void
add_woken(const TlTrace *trace, TlItem item, GArray *links)
{
  const TlLanes *states = &trace->kinds[TL_KIND_STATE];
  TlUtid waker = thread_of(trace, item);
  gint64 end = tl_item_end(item);
  g_autoptr(GArray) woken = g_array_new(FALSE, FALSE, sizeof(TlLink));
  guint budget = MAX_STATES_EXAMINED;

  for (const TlLane *lane = states->lanes; lane < states->lanes + states->n_lanes; lane++) {
    TlItem wait = {lane, tl_lane_first_from(lane, tl_item_start(item))};

    for (; budget > 0 && wait.row < lane->n_rows && tl_item_start(wait) < end; wait.row++) {
      budget--;
      if (waker_of(wait) != waker)
        continue;

      TlItem run = {lane, MIN(wait.row + 1, lane->n_rows - 1)};
      TlLink link = {item, tl_item_start(wait), in_kind_of(trace, item, run), tl_item_start(run)};
      g_array_append_val(woken, link);
    }
  }
  g_array_sort(woken, compare_departures);
  g_array_append_vals(links, woken->data, MIN(woken->len, TL_MAX_LINKS));
}

static void
add_flows(const TlTrace *trace, const TlTable *flows, guint column, guint32 id, GArray *links)
{
  guint32 first = tl_table_lower_bound(flows, column, 0, flows->n_rows, id);
  guint32 end = tl_table_lower_bound(flows, column, first, flows->n_rows, (gint64)id + 1);

  for (guint32 row = first; row < MIN(end, first + TL_MAX_LINKS); row++) {
    TlLink link = {
        .from = tl_trace_item(trace, TL_KIND_SLICE, tl_table_get(flows, TL_FLOW_FROM, row)),
        .to = tl_trace_item(trace, TL_KIND_SLICE, tl_table_get(flows, TL_FLOW_TO, row)),
    };
    link.to_ts = tl_item_start(link.to);
    link.from_ts = CLAMP(link.to_ts, tl_item_start(link.from), tl_item_end(link.from));
    if (!tl_item_equal(link.from, link.to))
      g_array_append_val(links, link);
  }
}

GArray *
tl_links_of(const TlTrace *trace, TlItem item)
{
  GArray *links = g_array_new(FALSE, FALSE, sizeof(TlLink));
  TlKind kind = item.lane->kind;

  if (kind == TL_KIND_SLICE) {
    add_flows(trace, &trace->flows_by_target, TL_FLOW_TO, tl_item_id(item), links);
    add_flows(trace, &trace->flows, TL_FLOW_FROM, tl_item_id(item), links);
  } else if (kind == TL_KIND_SCHED || kind == TL_KIND_STATE) {
    add_waker(trace, item, links);
    if (kind == TL_KIND_SCHED ? thread_of(trace, item) != TL_IDLE_UTID : tl_state_is_running(item))
      add_woken(trace, item, links);
  }
  return links;
}
