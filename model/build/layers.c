#include "build/layers.h"

void
tl_layers_clear(TlLayers *layers)
{
  tl_memory_free(layers->nodes, 2 * layers->n_leaves * sizeof(TlLayerEnds));
  *layers = (TlLayers){0};
}

static bool
has_room(const TlLayerEnds *node, gint64 start, gint64 end)
{
  return node->earliest <= start || node->latest >= end;
}

guint32
tl_layers_find(const TlLayers *layers, gint64 start, gint64 end)
{
  gsize node = 1;

  if (!layers->nodes || !has_room(&layers->nodes[node], start, end))
    return layers->n_leaves;
  while (node < layers->n_leaves)
    node = 2 * node + !has_room(&layers->nodes[2 * node], start, end);
  return node - layers->n_leaves;
}

static void
join_children(TlLayerEnds *nodes, gsize node)
{
  nodes[node].earliest = MIN(nodes[2 * node].earliest, nodes[2 * node + 1].earliest);
  nodes[node].latest = MAX(nodes[2 * node].latest, nodes[2 * node + 1].latest);
}

static void
grow(TlLayers *layers)
{
  gsize n_leaves = MAX(layers->n_leaves * 2, 1);
  TlLayerEnds *nodes = tl_memory_alloc(2 * n_leaves * sizeof *nodes);

  for (gsize leaf = 0; leaf < n_leaves; leaf++)
    nodes[n_leaves + leaf] = leaf < layers->n_leaves
                                 ? layers->nodes[layers->n_leaves + leaf]
                                 : (TlLayerEnds){TL_LAYER_EMPTY, TL_LAYER_EMPTY};
  for (gsize node = n_leaves - 1; node > 0; node--)
    join_children(nodes, node);
  tl_layers_clear(layers);
  *layers = (TlLayers){nodes, n_leaves};
}

void
tl_layers_set_end(TlLayers *layers, guint32 layer, gint64 end)
{
  while (layer >= layers->n_leaves)
    grow(layers);

  gsize node = layers->n_leaves + layer;
  layers->nodes[node] = (TlLayerEnds){end, end};
  for (node /= 2; node > 0; node /= 2)
    join_children(layers->nodes, node);
}
