/* What the nesting of a track, the packing of async slices and the binding of flows share. */
#pragma once

#include "build/builder-private.h"
#include "build/pairing.h"

/* Where a slice went. */
typedef struct {
  TlDraft *draft;
  guint32 depth;
  guint32 row;
} TlPlace;

/* Writes an extent to the trace. If it never ends, it is made to last until @outer_end. */
TlPlace tl_place_extent(TlStagedTrack *track, TlExtent *extent, TlDraft *draft, guint32 depth,
                        gint64 outer_end);

/* Finds the slice of each flow event of @track. @places has an item for each extent. */
void tl_bind_flows(TlBuilder *builder, TlStagedTrack *track, const TlExtent *extents,
                   const TlPlace *places, gsize n_extents);
