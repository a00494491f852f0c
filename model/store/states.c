#include "store/states.h"

TlItem
tl_lane_item_at(const TlLane *lane, gint64 ts)
{
  guint32 after = lane ? tl_lane_first_from(lane, ts + 1) : 0;
  TlItem item = {lane, after - 1};

  return after > 0 && tl_item_end(item) >= ts ? item : (TlItem){0};
}

TlItem
tl_trace_running_at(const TlTrace *trace, gint32 cpu, gint64 ts)
{
  const TlLanes *cpus = &trace->kinds[TL_KIND_SCHED];
  TlItem item = {0};

  for (const TlLane *lane = cpus->lanes; lane < cpus->lanes + cpus->n_lanes && !item.lane; lane++) {
    if (trace->tracks[lane->track].owner.cpu == cpu)
      item = tl_lane_item_at(lane, ts);
  }
  return item;
}

TlItem
tl_wait_before(const TlTrace *trace, TlItem running)
{
  TlItem state = running;

  if (running.lane->kind == TL_KIND_SCHED)
    state = tl_lane_item_at(trace->threads[tl_item_get(running, TL_COLUMN_LABEL)].states,
                            tl_item_start(running));
  if (!state.lane || state.row == 0 || !tl_state_is_running(state))
    return (TlItem){0};
  state.row--;
  return tl_state_is_runnable(trace, state) ? state : (TlItem){0};
}
