/* Stages slice events, and pairs those that go by key. */
#include "build/slices.h"

#include "base/memory-watch.h"

static inline gint64 *
stage(TlTable *table, const TlSliceEvent *event, gint64 ts)
{
  gint64 *row = tl_table_append(table);

  row[TL_STAGED_TS] = ts;
  row[TL_STAGED_DUR] = MAX(event->dur, TL_OPEN);
  row[TL_STAGED_PHASE] = event->phase;
  row[TL_STAGED_NAME] = event->name;
  row[TL_STAGED_CATEGORY] = event->category;
  row[TL_STAGED_ARGS] = (gint64)event->args;
  row[TL_STAGED_STACK] = event->stack;
  row[TL_STAGED_THREAD_TIME] = event->has_thread_time ? event->thread_time : -1;
  return row;
}

static inline gint64 *
accept(TlBuilder *builder, TlTable *table, const TlSliceEvent *event)
{
  gint64 ts = event->ts;

  if (!tl_builder_accept_time(builder, &ts, event->phase == TL_PHASE_WHOLE ? event->dur : 0))
    return NULL;
  return stage(table, event, ts);
}

static inline void
note_args_to_merge(TlStagedTrack *track, const TlSliceEvent *event)
{
  track->merges_args |= event->phase == TL_PHASE_END && event->args;
}

void
tl_builder_add_slice(TlBuilder *builder, TlTrackId track_id, const TlSliceEvent *event)
{
  TlStagedTrack *track = tl_builder_staged_track(builder, track_id);

  note_args_to_merge(track, event);
  accept(builder, &track->staged, event);
}

static void
accept_keyed(TlBuilder *builder, TlTable *table, const TlSliceEvent *event, TlKey key,
             guint32 place, TlStringId group)
{
  gint64 *row = accept(builder, table, event);

  if (row) {
    row[TL_KEYED_KEY] = key;
    row[TL_KEYED_PLACE] = place;
    row[TL_KEYED_GROUP] = group;
  }
}

void
tl_builder_add_keyed_slice(TlBuilder *builder, TlTrackId track, TlKey key,
                           const TlSliceEvent *event)
{
  accept_keyed(builder, &builder->keyed_slices, event, key, track, 0);
}

void
tl_builder_add_async_slice(TlBuilder *builder, TlUpid upid, TlStringId group, TlKey key,
                           const TlSliceEvent *event)
{
  note_args_to_merge(builder->async, event);
  accept_keyed(builder, &builder->async->staged, event, key, upid, group);
}

void
tl_finish_keyed_slices(TlBuilder *builder)
{
  g_auto(TlBuffer) extents = {0};

  tl_memory_watches_expect(builder->keyed_slices.n_rows * sizeof(TlExtent));
  tl_pair_slices(builder, &builder->keyed_slices, &extents);
  for (gsize i = 0; i < tl_buffer_count(&extents, TlExtent); i++) {
    const TlExtent *extent = &tl_buffer_items(&extents, TlExtent)[i];
    TlTrackId track = tl_table_get(&builder->keyed_slices, TL_KEYED_PLACE, extent->row);
    TlSliceEvent slice = tl_extent_read(&builder->keyed_slices, extent, builder->args);

    stage(&tl_builder_staged_track(builder, track)->staged, &slice, slice.ts);
  }
}
