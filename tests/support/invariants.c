#include "invariants.h"

#define assert_id(id, limit) g_assert_cmpuint(id, <, limit)
#define assert_string(trace, id) assert_id(id, tl_interner_limit(&(trace)->strings))
#define assert_text(text) g_assert_true(g_utf8_validate(text, -1, NULL))

static void
assert_args(const TlTrace *trace, TlArgsId id)
{
  g_auto(TlBuffer) items = {0};

  if (!id)
    return;
  g_assert_true(tl_args_exists(trace->args, id));
  for (gsize i = tl_args_read(trace->args, id, &items); i-- > 0;) {
    const TlArg *arg = &tl_buffer_items(&items, TlArg)[i];

    assert_text(arg->key);
    if (arg->type == TL_ARG_STRING)
      assert_text(arg->string);
  }
}

static void
assert_within_trace(const TlTrace *trace, gint64 ts)
{
  g_assert_cmpint(ts, >=, trace->start);
  g_assert_cmpint(ts, <=, trace->end);
}

static void
assert_references(const TlTrace *trace, TlItem item)
{
  TlKind kind = item.lane->kind;

  if (kind == TL_KIND_SCHED)
    assert_id(tl_item_get(item, TL_COLUMN_LABEL), trace->thread_limit);
  else if (kind != TL_KIND_COUNTER)
    assert_string(trace, tl_item_get(item, TL_COLUMN_LABEL));

  if (kind == TL_KIND_SLICE) {
    assert_string(trace, tl_item_get(item, TL_SLICE_CATEGORY));
    assert_id(tl_item_get(item, TL_SLICE_STACK), trace->stack_limit);
    assert_args(trace, tl_item_get(item, TL_SLICE_ARGS));
  } else if (kind == TL_KIND_SCHED) {
    assert_string(trace, tl_item_get(item, TL_SCHED_END_STATE));
  } else if (kind == TL_KIND_STATE) {
    assert_id(tl_item_get(item, TL_STATE_WAKER), trace->thread_limit);
  } else if (kind == TL_KIND_SAMPLE || kind == TL_KIND_CALL) {
    assert_id(tl_item_get(item, TL_CALL_STACK), trace->stack_limit);
    assert_id(tl_item_get(item, TL_CALL_SAMPLE), trace->samples.n_rows);
  } else if (kind == TL_KIND_MARK) {
    assert_id(tl_item_get(item, TL_MARK_EVENT), trace->events.n_rows);
  }
}

static void
assert_nested(TlItem item)
{
  TlItem parent = tl_item_parent(item);

  g_assert_nonnull(parent.lane);
  assert_id(parent.row, parent.lane->n_rows);
  g_assert_cmpint(tl_item_start(parent), <=, tl_item_start(item));
  g_assert_cmpint(tl_item_end(parent), >=, tl_item_end(item));
}

static void
assert_lane(const TlTrace *trace, const TlLane *lane)
{
  gint64 last_end = G_MININT64;

  g_assert_cmpuint(lane->n_rows, >, 0);
  for (TlItem item = {lane}; item.row < lane->n_rows; item.row++) {
    g_assert_cmpint(tl_item_get(item, TL_COLUMN_DUR), >=, 0);
    g_assert_cmpint(tl_item_start(item), >=, last_end);
    last_end = tl_item_end(item);
    assert_within_trace(trace, tl_item_start(item));
    /* The period of a last sample can reach past the end. */
    if (lane->kind != TL_KIND_SAMPLE && lane->kind != TL_KIND_CALL)
      assert_within_trace(trace, last_end);
    assert_references(trace, item);
    if (lane->depth > 0)
      assert_nested(item);
  }
}

static void
assert_tracks(const TlTrace *trace)
{
  for (TlTrackId id = 1; id < trace->track_limit; id++) {
    const TlTrack *track = &trace->tracks[id];

    assert_string(trace, track->name);
    assert_id(track->owner.utid, trace->thread_limit);
    assert_id(track->owner.upid, trace->process_limit);
    g_assert_cmpint(track->owner.cpu, >=, TL_NO_CPU);
    g_assert_cmpuint(track->n_lanes, >, 0);
    for (guint32 depth = 0; depth < track->n_lanes; depth++) {
      const TlLane *lane = &track->lanes[depth];

      g_assert_true(lane->track == id && lane->depth == depth && lane->kind == track->kind);
      assert_lane(trace, lane);
    }
  }
}

static void
assert_identities(const TlTrace *trace)
{
  for (TlUpid id = 1; id < trace->process_limit; id++) {
    assert_string(trace, trace->processes[id].name);
    assert_string(trace, trace->processes[id].labels);
  }
  for (TlUtid id = 1; id < trace->thread_limit; id++) {
    assert_string(trace, trace->threads[id].name);
    assert_id(trace->threads[id].upid, trace->process_limit);
  }
}

static void
assert_stacks(const TlTrace *trace)
{
  for (TlFrameId id = 1; id < trace->frame_limit; id++) {
    assert_string(trace, trace->frames[id].name);
    assert_string(trace, trace->frames[id].module);
    assert_string(trace, trace->frames[id].file);
    assert_id(trace->functions[id], trace->frame_limit);
  }
  for (TlStackId id = 1; id < trace->stack_limit; id++) {
    assert_id(trace->stacks[id].parent, id);
    assert_id(trace->stacks[id].path, trace->stack_limit);
    assert_id(trace->stacks[id].frame, trace->frame_limit);
  }
}

static void
assert_tables(const TlTrace *trace)
{
  for (guint32 row = 0; row < trace->events.n_rows; row++) {
    assert_within_trace(trace, tl_table_get(&trace->events, TL_EVENT_TS, row));
    assert_string(trace, tl_table_get(&trace->events, TL_EVENT_NAME, row));
    assert_id(tl_table_get(&trace->events, TL_EVENT_UTID, row), trace->thread_limit);
    assert_args(trace, tl_table_get(&trace->events, TL_EVENT_ARGS, row));
  }
  for (guint32 row = 0; row < trace->samples.n_rows; row++) {
    assert_string(trace, tl_table_get(&trace->samples, TL_SAMPLE_UNIT, row));
    assert_id(tl_table_get(&trace->samples, TL_SAMPLE_UTID, row), trace->thread_limit);
    assert_id(tl_table_get(&trace->samples, TL_SAMPLE_STACK, row), trace->stack_limit);
    assert_args(trace, tl_table_get(&trace->samples, TL_SAMPLE_ARGS, row));
  }
  for (guint32 row = 0; row < trace->flows.n_rows; row++) {
    for (guint column = 0; column < TL_N_FLOW_COLUMNS; column++)
      assert_id(tl_table_get(&trace->flows, column, row), trace->kinds[TL_KIND_SLICE].n_rows);
  }
}

static void
assert_texts(const TlTrace *trace)
{
  for (TlStringId id = 1; id < tl_interner_limit(&trace->strings); id++) {
    TlInterned text = tl_interner_get(&trace->strings, id);
    g_assert_true(g_utf8_validate_len(text.bytes, text.size, NULL));
  }
  for (guint32 i = 0; i < trace->n_problems; i++)
    assert_text(trace->problems[i].message);
  for (guint32 i = 0; i < trace->n_sources; i++)
    assert_text(trace->sources[i].format);
}

void
test_assert_invariants(const TlTrace *trace)
{
  g_assert_cmpint(trace->start, >=, -TL_MAX_TIME);
  g_assert_cmpint(trace->end, <=, TL_MAX_TIME);
  assert_texts(trace);
  assert_identities(trace);
  assert_stacks(trace);
  assert_tracks(trace);
  assert_tables(trace);
}
