/* What the nesting of a track, the packing of async slices and the binding of flows share. */
#pragma once

#include "build/builder-private.h"
#include "build/pairing.h"

/* Where a slice went. */
typedef struct {
  TlDraft *draft;
  /* Among all those of the draft. */
  guint32 lane;
  guint32 row;
} TlPlace;

/* Where an extent is to go. */
typedef struct {
  /* The extent's own, or if it never ends, the one that it is given. */
  gint64 end;
  guint32 layer;
  guint32 depth;
} TlPlan;

/* Writes the extents of a staged track to the trace.
 *
 * There can be a layer for every slice, and one that is being filled takes far more memory than one
 * that is done. So past some number of layers, extents wait, to be written a layer at a time. */
typedef struct {
  TlBuilder *builder;
  TlStagedTrack *track;
  TlExtent *extents;
  /* By extent. It can be NULL. */
  TlPlace *places;
  TlBuffer waiting;
} TlPlacing;

/* Extents must come in their order. @drafts starts with that of layer 0, and gains the others. */
void tl_place_extent(TlPlacing *placing, guint32 index, GPtrArray *drafts, TlPlan plan);
/* Writes the extents that wait. */
void tl_placing_finish(TlPlacing *placing);

/* Finds the slice of each flow event of @track. @places has an item for each extent. */
void tl_bind_flows(TlBuilder *builder, TlStagedTrack *track, const TlExtent *extents,
                   const TlPlace *places, gsize n_extents);
