#include "analysis/slice-walk.h"

#include "base/parallel.h"

/* More batches even out the threads' loads, and fewer leave less to merge. */
#define BATCHES_A_THREAD 4

static guint64
count_track(const TlScope *scope, TlTrackId id)
{
  const TlTrack *track = &scope->trace->tracks[id];
  guint64 count = 0;

  for (guint32 depth = 0; tl_scope_has_slice_track(scope, id) && depth < track->n_lanes; depth++) {
    TlRowRange rows = tl_scope_rows(scope, &track->lanes[depth]);
    count += rows.end - rows.first;
  }
  return count;
}

guint64
tl_scope_count_slices(const TlScope *scope)
{
  guint64 count = 0;

  for (TlTrackId id = 1; id < scope->trace->track_limit; id++)
    count += count_track(scope, id);
  return count;
}

GArray *
tl_slice_batches(const TlScope *scope)
{
  GArray *batches = g_array_new(FALSE, FALSE, sizeof(TlTrackRange));
  guint64 share = tl_scope_count_slices(scope) / tl_parallel_threads() / BATCHES_A_THREAD;
  TlTrackRange batch = {1, 1};
  guint64 count = 0;

  while (batch.end < scope->trace->track_limit) {
    count += count_track(scope, batch.end++);
    if (count >= MAX(share, 1) || batch.end == scope->trace->track_limit) {
      g_array_append_val(batches, batch);
      batch.first = batch.end;
      count = 0;
    }
  }
  return batches;
}

void
tl_slice_walk_init(TlSliceWalk *walk, const TlScope *scope, TlTrackRange tracks,
                   GCancellable *cancellable)
{
  *walk = (TlSliceWalk){scope, cancellable, tracks};
}

void
tl_slice_walk_clear(TlSliceWalk *walk)
{
  tl_buffer_clear(&walk->cursors);
}

void
tl_slice_walk_load(TlSliceWalk *walk, TlSliceCursor *cursor)
{
  guint32 row = cursor->left.first;

  if (row >= cursor->left.end || g_cancellable_is_cancelled(walk->cancellable)) {
    cursor->start = G_MAXINT64;
    return;
  }
  tl_table_prefetch(&cursor->lane->table, row + TL_BLOCK_ROWS);
  cursor->ts = tl_table_cells(&cursor->lane->table, TL_COLUMN_TS, row);
  cursor->dur = tl_table_cells(&cursor->lane->table, TL_COLUMN_DUR, row);
  cursor->name = tl_table_cells(&cursor->lane->table, TL_COLUMN_LABEL, row);
  cursor->start = tl_cells_get(cursor->ts, row);
}

guint32
tl_slice_walk_next_track(TlSliceWalk *walk)
{
  TlTrackRange *tracks = &walk->tracks;

  while (tracks->first < tracks->end && !tl_scope_has_slice_track(walk->scope, tracks->first))
    tracks->first++;
  if (tracks->first == tracks->end)
    return 0;

  const TlTrack *track = &walk->scope->trace->tracks[tracks->first++];
  walk->cursors.size = 0;
  walk->cursor = tl_buffer_extend(&walk->cursors, (track->n_lanes + 1) * sizeof(TlSliceCursor));
  for (guint32 depth = 0; depth < track->n_lanes; depth++) {
    const TlLane *lane = &track->lanes[depth];

    walk->cursor[depth] =
        (TlSliceCursor){lane, tl_scope_rows(walk->scope, lane), .parent_end = G_MAXINT64};
    tl_slice_walk_load(walk, &walk->cursor[depth]);
  }
  walk->cursor[track->n_lanes].start = G_MAXINT64;
  return track->n_lanes;
}
