/* Goes through the slices of a scope, each before those inside it, and on every core. */
#pragma once

#include "analysis/scope.h"

#include <gio/gio.h>

/* Neighbouring tracks, as one thread's share of the work. */
typedef struct {
  TlTrackId first;
  TlTrackId end;
} TlTrackRange;

/* Returns TlTrackRange items that cover the scope's slices in order, with about as many in each. */
GArray *tl_slice_batches(const TlScope *scope);

static inline bool
tl_scope_has_slice_track(const TlScope *scope, TlTrackId track)
{
  return scope->trace->tracks[track].kind == TL_KIND_SLICE && tl_scope_has_track(scope, track);
}

guint64 tl_scope_count_slices(const TlScope *scope);

typedef struct {
  const TlLane *lane;
  TlRowRange left;
  TlCells ts;
  TlCells dur;
  TlCells name;
  /* Of its next row, or G_MAXINT64. */
  gint64 start;
  /* Of the slice that is open in the lane above. */
  gint64 parent_end;
} TlSliceCursor;

typedef struct {
  const TlScope *scope;
  GCancellable *cancellable;
  TlTrackRange tracks;
  /* A TlSliceCursor for each lane of the current track, and one that is always finished. */
  TlBuffer cursors;
  TlSliceCursor *cursor;
} TlSliceWalk;

typedef struct {
  TlItem item;
  guint32 depth;
  TlStringId name;
  /* Clipped to the range. */
  gint64 dur;
} TlWalkedSlice;

void tl_slice_walk_init(TlSliceWalk *walk, const TlScope *scope, TlTrackRange tracks,
                        GCancellable *cancellable);
void tl_slice_walk_clear(TlSliceWalk *walk);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlSliceWalk, tl_slice_walk_clear)

/* Returns the next track's number of lanes, or 0 after the last. Every track is entered so. */
guint32 tl_slice_walk_next_track(TlSliceWalk *walk);

/* These two are only for the functions below. The second returns where the slice ends. */
void tl_slice_walk_load(TlSliceWalk *walk, TlSliceCursor *cursor);

G_ALWAYS_INLINE static inline gint64
tl_slice_walk_take(TlSliceWalk *walk, TlSliceCursor *cursor, TlWalkedSlice *slice)
{
  guint32 row = cursor->left.first++;
  gint64 start = cursor->start;
  gint64 dur = tl_cells_get(cursor->dur, row);

  *slice = (TlWalkedSlice){{cursor->lane, row},
                           cursor->lane->depth,
                           tl_cells_get(cursor->name, row),
                           tl_scope_clip(walk->scope, start, dur)};
  if (++row % TL_BLOCK_ROWS == 0 || row == cursor->left.end)
    tl_slice_walk_load(walk, cursor);
  else
    cursor->start = tl_cells_get(cursor->ts, row);
  return start + dur;
}

/* Returns false at the end of the track, which comes early if the walk is cancelled. */
G_ALWAYS_INLINE static inline bool
tl_slice_walk_next(TlSliceWalk *walk, TlWalkedSlice *slice)
{
  TlSliceCursor *cursor = walk->cursor;

  for (; cursor->start >= cursor->parent_end; cursor--) {
    if (cursor == tl_buffer_items(&walk->cursors, TlSliceCursor))
      return false;
  }
  walk->cursor = cursor + 1;
  walk->cursor->parent_end = tl_slice_walk_take(walk, cursor, slice);
  return true;
}

/* Visits the same slices as a walk, but lane by lane, which is quicker where nesting is no matter.
 */
G_ALWAYS_INLINE static inline void
tl_slices_for_each(const TlScope *scope, TlTrackRange tracks, GCancellable *cancellable,
                   void (*visit)(const TlWalkedSlice *slice, gpointer data), gpointer data)
{
  g_auto(TlSliceWalk) walk;

  tl_slice_walk_init(&walk, scope, tracks, cancellable);
  for (guint32 n_lanes; (n_lanes = tl_slice_walk_next_track(&walk));) {
    for (guint32 depth = 0; depth < n_lanes; depth++) {
      for (TlSliceCursor *cursor = &walk.cursor[depth]; cursor->start != G_MAXINT64;) {
        TlWalkedSlice slice;
        tl_slice_walk_take(&walk, cursor, &slice);
        visit(&slice, data);
      }
    }
  }
}
