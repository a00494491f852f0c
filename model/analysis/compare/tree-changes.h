/* How each node of one side's call tree changed: what makes a flame graph differential. */
#pragma once

#include "analysis/call-tree.h"
#include "analysis/compare/comparison.h"

typedef struct {
  TlChange total;
  TlChange self;
  /* Its heaviest call, or NULL for the root and on a side that does not have its stack. */
  const TlCall *examples[TL_N_SIDES];
} TlNodeChange;

typedef struct {
  TlComparison *comparison;
  /* The side that the tree is of. */
  TlSide side;
  /* The other side's weight in stacks below the zoomed node that this side does not have. */
  double missing;
  /* By node. */
  TlNodeChange nodes[];
} TlTreeChanges;

/* @tree is a top-down tree of all the calls of one side. Returns NULL if it was cancelled. */
TlTreeChanges *tl_tree_changes_new(TlComparison *comparison, const TlCallTree *tree,
                                   GCancellable *cancellable);
void tl_tree_changes_free(TlTreeChanges *changes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlTreeChanges, tl_tree_changes_free)
