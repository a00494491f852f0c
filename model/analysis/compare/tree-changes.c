#include "analysis/compare/tree-changes.h"

/* Fills in the tree's own side, and maps each parent and function to its node. */
static void
add_own_side(TlTreeChanges *changes, const TlCallTree *tree, TlMap *children)
{
  TlSide side = changes->side;
  double scale = changes->comparison->measure.scales[side];

  changes->nodes[0].total = changes->comparison->total;
  for (guint32 i = 1; i < tree->n_nodes; i++) {
    const TlCallNode *node = &tree->nodes[i];

    changes->nodes[i].total.sides[side] = node->total * scale;
    changes->nodes[i].self.sides[side] = node->self * scale;
    changes->nodes[i].examples[side] = node->call;
    *tl_map_slot(children, tl_map_pair(node->parent, node->function)) = i;
  }
}

static bool
lists_all_children(const TlCallTree *tree, guint32 node)
{
  return node >= tree->zoomed &&
         tree->nodes[node].width >= tree->nodes[tree->zoomed].width * TL_CALL_TREE_DETAIL;
}

static void
add_call(TlNodeChange *node, TlSide side, const TlCall *call, double scale)
{
  node->total.sides[side] += call->total * scale;
  node->self.sides[side] += call->self * scale;
  if (!node->examples[side] || call->total > node->examples[side]->total)
    node->examples[side] = call;
}

static void
add_other_side(TlTreeChanges *changes, const TlCallTree *tree, const TlMap *children,
               GCancellable *cancellable)
{
  TlSide side = tl_other_side(changes->side);
  double scale = changes->comparison->measure.scales[side];
  /* By depth, the nodes above the current call. */
  g_autofree guint32 *path = g_new0(guint32, tree->n_levels);
  TlCallWalk walk = {changes->comparison->calls[side]};

  for (guint32 node = 0;
       tl_call_walk_next(&walk, node != 0) && !g_cancellable_is_cancelled(cancellable);) {
    guint32 parent = path[walk.call->depth - 1];

    node = tl_map_get(children, tl_map_pair(parent, walk.call->function));
    if (node) {
      path[walk.call->depth] = node;
      add_call(&changes->nodes[node], side, walk.call, scale);
    } else if (lists_all_children(tree, parent)) {
      changes->missing += walk.call->total * scale;
    }
  }
}

TlTreeChanges *
tl_tree_changes_new(TlComparison *comparison, const TlCallTree *tree, GCancellable *cancellable)
{
  g_autoptr(TlTreeChanges) changes =
      g_malloc0(sizeof(TlTreeChanges) + tree->n_nodes * sizeof(TlNodeChange));
  g_auto(TlMap) children = {0};

  changes->comparison = tl_comparison_ref(comparison);
  changes->side = tree->calls == comparison->calls[TL_BEFORE] ? TL_BEFORE : TL_AFTER;
  add_own_side(changes, tree, &children);
  add_other_side(changes, tree, &children, cancellable);
  return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&changes);
}

void
tl_tree_changes_free(TlTreeChanges *changes)
{
  tl_comparison_unref(changes->comparison);
  g_free(changes);
}
