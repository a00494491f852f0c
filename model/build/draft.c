#include "build/draft.h"

#include "store/zoom.h"

guint
tl_kind_n_columns(TlKind kind)
{
  static const guint counts[TL_N_KINDS] = {
      [TL_KIND_SLICE] = TL_N_SLICE_COLUMNS, [TL_KIND_SCHED] = TL_N_SCHED_COLUMNS,
      [TL_KIND_STATE] = TL_N_STATE_COLUMNS, [TL_KIND_COUNTER] = TL_N_SHARED_COLUMNS,
      [TL_KIND_SAMPLE] = TL_N_CALL_COLUMNS, [TL_KIND_CALL] = TL_N_CALL_COLUMNS,
      [TL_KIND_MARK] = TL_N_MARK_COLUMNS,
  };
  return counts[kind];
}

TlDraft *
tl_draft_new(const TlTrack *track, TlArena *arena)
{
  TlDraft *draft = tl_memory_alloc(sizeof *draft);

  *draft = (TlDraft){.track = *track, .arena = arena};
  return draft;
}

void
tl_draft_free(TlDraft *draft)
{
  for (gsize i = 0; i < tl_buffer_count(&draft->lanes, TlLane); i++)
    tl_table_clear(&tl_buffer_items(&draft->lanes, TlLane)[i].table);
  tl_buffer_clear(&draft->lanes);
  tl_memory_free(draft, sizeof *draft);
}

void
tl_draft_add_lane(TlDraft *draft)
{
  TlLane *lane = tl_buffer_push(&draft->lanes, TlLane);

  *lane = (TlLane){.kind = draft->track.kind, .depth = draft->track.n_lanes++};
  tl_table_init(&lane->table, draft->arena, tl_kind_n_columns(lane->kind));
}

void
tl_draft_end_layer(TlDraft *draft, const TlTrace *trace)
{
  for (guint32 depth = 0; depth < draft->track.n_lanes; depth++) {
    TlLane *lane = tl_draft_lane(draft, depth);

    tl_table_seal(&lane->table);
    lane->n_rows = lane->table.n_rows;
    if (lane->kind == TL_KIND_STATE)
      lane->running = tl_trace_find_string(trace, "Running");
    lane->index = tl_zoom_index_new(lane, draft->arena);
  }
  draft->n_ended_layers += draft->track.n_lanes > 0;
  draft->track.n_lanes = 0;
}
