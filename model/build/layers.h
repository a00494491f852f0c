/* Finds the first layer of a track on which a slice fits, in logarithmic time however many layers
 * there are. Each layer is known by the end of its innermost open slice. All zeros is empty. */
#pragma once

#include "base/memory.h"

#define TL_LAYER_EMPTY G_MININT64

typedef struct {
  gint64 earliest;
  gint64 latest;
} TlLayerEnds;

/* A complete binary tree with its root at 1, whose leaves are the layers. */
typedef struct {
  TlLayerEnds *nodes;
  gsize n_leaves;
} TlLayers;

void tl_layers_clear(TlLayers *layers);

/* The first layer whose slice has ended by @start, or lasts until @end or later. */
guint32 tl_layers_find(const TlLayers *layers, gint64 start, gint64 end);
void tl_layers_set_end(TlLayers *layers, guint32 layer, gint64 end);
