#include "store/trace.h"

TlTrace *
tl_trace_new(void)
{
  TlTrace *trace = g_atomic_rc_box_new0(TlTrace);

  trace->arena = tl_arena_new();
  trace->args = tl_args_new(trace->arena);
  tl_interner_init(&trace->strings);
  tl_table_init(&trace->events, trace->arena, TL_N_EVENT_COLUMNS);
  tl_table_init(&trace->samples, trace->arena, TL_N_SAMPLE_COLUMNS);
  tl_table_init(&trace->flows, trace->arena, TL_N_FLOW_COLUMNS);
  tl_table_init(&trace->flows_by_target, trace->arena, TL_N_FLOW_COLUMNS);
  return trace;
}

TlTrace *
tl_trace_ref(TlTrace *trace)
{
  return g_atomic_rc_box_acquire(trace);
}

static void
clear_trace(gpointer data)
{
  TlTrace *trace = data;

  for (TlKind kind = 0; kind < TL_N_KINDS; kind++) {
    for (guint32 i = 0; i < trace->kinds[kind].n_lanes; i++)
      tl_table_clear(&trace->kinds[kind].lanes[i].table);
  }
  tl_table_clear(&trace->events);
  tl_table_clear(&trace->samples);
  tl_table_clear(&trace->flows);
  tl_table_clear(&trace->flows_by_target);
  tl_interner_clear(&trace->strings);
  tl_args_free(trace->args);
  tl_arena_free(trace->arena);
}

void
tl_trace_unref(TlTrace *trace)
{
  g_atomic_rc_box_release_full(trace, clear_trace);
}

TlStringId
tl_trace_find_string(const TlTrace *trace, const char *text)
{
  return tl_interner_find(&trace->strings, text, strlen(text));
}

TlItem
tl_trace_item(const TlTrace *trace, TlKind kind, guint32 id)
{
  const TlLane *lane = trace->kinds[kind].lanes;
  guint32 count = trace->kinds[kind].n_lanes;

  if (id >= trace->kinds[kind].n_rows)
    return (TlItem){0};
  while (count > 1) {
    guint32 half = count / 2;
    lane += lane[half].first_id <= id ? half : 0;
    count -= half;
  }
  return (TlItem){lane, id - lane->first_id};
}

bool
tl_trace_leads_with_slices(const TlTrace *trace)
{
  const TlLanes *slices = &trace->kinds[TL_KIND_SLICE];

  for (guint32 i = 0; i < slices->n_lanes; i++) {
    if (trace->samples.n_rows == 0 || trace->tracks[slices->lanes[i].track].owner.utid)
      return true;
  }
  return false;
}
