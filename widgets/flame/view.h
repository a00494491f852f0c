/* Shows one call tree, and lets the user select a node. Everything else is left to the "flame."
 * actions of the panel around it. It emits "selection-changed" when the user selects. */
#pragma once

#include "paint/flame/flame.h"
#include "painted.h"

#define TL_TYPE_FLAME_VIEW (tl_flame_view_get_type())
G_DECLARE_FINAL_TYPE(TlFlameView, tl_flame_view, TL, FLAME_VIEW, TlPainted)

struct _TlFlameView {
  TlPainted parent_instance;

  /* These three can be NULL. */
  TlCallTree *tree;
  TlTreeChanges *changes;
  const TlCallMatches *matches;
  guint32 selected;
  GtkAdjustment *scroll;
  bool has_pointer;
  double pointer_x;
  double pointer_y;
};

TlFlameView *tl_flame_view_new(const char *label);
/* Returns a new scroll bar for it. */
GtkWidget *tl_flame_view_new_scrollbar(TlFlameView *self);

/* Takes @tree. If it is the same view of the same source as the last, the selection stays. */
void tl_flame_view_set_tree(TlFlameView *self, TlCallTree *tree);
/* Takes both, and shows how the tree changed. Within one comparison, the selection stays. */
void tl_flame_view_set_changed_tree(TlFlameView *self, TlCallTree *tree, TlTreeChanges *changes);
/* @matches must last until the next call. */
void tl_flame_view_set_matches(TlFlameView *self, const TlCallMatches *matches);
/* Also scrolls to it. @node can be TL_NO_NODE. */
void tl_flame_view_select(TlFlameView *self, guint32 node);
/* Emits no signal. */
void tl_flame_view_deselect(TlFlameView *self);

/* Returns TL_NO_NODE where nothing is drawn. */
guint32 tl_flame_view_node_at(TlFlameView *self, double x, double y);
/* Its change if the view has changes, or else as tl_flame_describe_node(). */
char *tl_flame_view_describe(TlFlameView *self, guint32 node);
/* Returns "12.3 ms (40.0%) · self 1.20 ms · 7 calls". */
char *tl_flame_describe_node(const TlCallTree *tree, guint32 node);
/* Returns "12.3 ms (40.0%)". */
char *tl_flame_describe_weight(const TlCalls *calls, double weight);

void tl_flame_view_init_input(TlFlameView *self);
