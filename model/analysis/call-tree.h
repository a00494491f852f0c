/* One view of some calls, laid out as a flame graph.
 *
 * A bottom-up tree can be far larger than the trace, and most of any large tree is too narrow to
 * see. So a tree is made for one zoom, and stops at the nodes that are narrower than a pixel. */
#pragma once

#include "analysis/calls.h"

/* A node with less of the zoomed node's weight than this has no children. */
#define TL_CALL_TREE_DETAIL (1.0 / 4096)
/* How many levels of callers there are below the zoomed node, at most. */
#define TL_MAX_CALLER_LEVELS 128

typedef struct {
  /* Whether a node's children are its callers, and not its callees. */
  bool bottom_up;
  /* Makes the root the outermost calls to @function, and not all calls. */
  bool of_function;
  TlFunction function;
  /* The functions from below the root to the node to zoom to. It goes as far as they exist. */
  const TlFunction *zoom;
  guint n_zoom;
} TlCallView;

typedef struct {
  /* Where it starts within the zoomed node, in the unit of the weights. */
  double start;
  /* Its total, unless negative weights have left less than that of its parent. */
  double width;
  double total;
  /* What none of its callees took; or bottom-up, what has no caller. */
  double self;
  /* For tl_calls_item(). */
  const TlCall *call;
  const TlCall *inner;
  TlFunction function;
  /* Of slices or samples; bottom-up, of the slices that the weight is from. */
  guint32 count;
  guint32 depth;
  guint32 parent;
  /* They are the heaviest first. What weighs nothing, or less, is left out. */
  guint32 first_child;
  guint32 n_children;
} TlCallNode;

typedef struct {
  TlCalls *calls;
  bool bottom_up;
  bool of_function;
  /* In the order of depth and then of start. Down to @zoomed there is one at each depth. */
  const TlCallNode *nodes;
  guint32 n_nodes;
  guint32 zoomed;
  /* The first node at each depth, and then @n_nodes. */
  const guint32 *levels;
  guint32 n_levels;

  TlBuffer node_buffer;
  TlBuffer level_buffer;
} TlCallTree;

#define TL_NO_NODE G_MAXUINT32

/* Returns NULL if it was cancelled. */
TlCallTree *tl_call_tree_new(TlCalls *calls, const TlCallView *view, GCancellable *cancellable);
void tl_call_tree_free(TlCallTree *tree);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlCallTree, tl_call_tree_free)

/* Whether it stands for a function, as all do but the root of all calls. */
static inline bool
tl_call_tree_has_function(const TlCallTree *tree, guint32 node)
{
  return node > 0 || tree->of_function;
}

const char *tl_call_tree_name(const TlCallTree *tree, guint32 node);
TlItem tl_call_tree_item(const TlCallTree *tree, guint32 node);

/* The first node at @depth that ends after @position, or else the first of the next level. */
guint32 tl_call_tree_first_reaching(const TlCallTree *tree, guint32 depth, double position);

/* Returns the TlFunction items from below the root to @node, as TlCallView takes them. */
GArray *tl_call_tree_path(const TlCallTree *tree, guint32 node);
/* The node with that path, or TL_NO_NODE. */
guint32 tl_call_tree_find(const TlCallTree *tree, const GArray *path);
