/* A track of the finished trace while its lanes are being filled. It can hold the tracks of further
 * layers too, if they are filled one after another. */
#pragma once

#include "store/trace.h"

typedef struct {
  /* Of its first layer, but its number of lanes is that of the layer being filled. */
  TlTrack track;
  TlArena *arena;
  /* Each lane of depth 0 starts a layer. */
  TlBuffer lanes;
  guint32 n_ended_layers;
} TlDraft;

TlDraft *tl_draft_new(const TlTrack *track, TlArena *arena);
void tl_draft_free(TlDraft *draft);

void tl_draft_add_lane(TlDraft *draft);

/* Of the layer being filled. */
static inline TlLane *
tl_draft_lane(const TlDraft *draft, guint32 depth)
{
  return (TlLane *)(gpointer)(draft->lanes.data + draft->lanes.size) - draft->track.n_lanes + depth;
}

/* Adds a row after all the others of its depth. The caller fills the columns of its kind. */
static inline gint64 *
tl_draft_append(TlDraft *draft, guint32 depth, gint64 ts, gint64 dur, gint64 label, bool open)
{
  while (G_UNLIKELY(depth >= draft->track.n_lanes))
    tl_draft_add_lane(draft);

  gint64 *row = tl_table_append(&tl_draft_lane(draft, depth)->table);
  row[TL_COLUMN_TS] = ts;
  row[TL_COLUMN_DUR] = dur;
  row[TL_COLUMN_LABEL] = label;
  row[TL_COLUMN_OPEN] = open;
  return row;
}

/* Seals and indexes the lanes of the layer being filled. Any more rows go on the next. */
void tl_draft_end_layer(TlDraft *draft, const TlTrace *trace);

guint tl_kind_n_columns(TlKind kind);
