/* Draws a call tree as a flame graph with its root at the top. Lengths are in units. */
#pragma once

#include "analysis/call-matches.h"
#include "analysis/call-tree.h"
#include "analysis/compare/tree-changes.h"
#include "paint/canvas.h"
#include "paint/style.h"

typedef struct {
  const TlCallTree *tree;
  const TlStyle *style;
  int width;
  int scroll;
  /* Nodes, or TL_NO_NODE. */
  guint32 selected;
  guint32 hovered;
  /* Unless it is NULL, all else is dimmed. */
  const TlCallMatches *matches;
  /* Unless it is NULL, boxes are coloured by how they changed, and not by name. */
  const TlTreeChanges *changes;
} TlFlameScene;

int tl_flame_level_height(const TlStyle *style);

/* Returns TL_NO_NODE where nothing is drawn. */
guint32 tl_flame_node_at(const TlFlameScene *scene, double x, double y);

/* On the whole canvas. */
void tl_paint_flame(TlCanvas *canvas, const TlFlameScene *scene);
/* The flame graph that the window first shows for @scope, or a line that says there is none. */
void tl_paint_default_flame(TlCanvas *canvas, const TlStyle *style, TlScope *scope);
