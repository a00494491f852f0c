/* Frames that name their callers by id, in any order. */
#pragma once

#include "base/map.h"
#include "build/builder.h"

/* All zeros is an empty tree. */
typedef struct {
  /* From an id to its place in @nodes, counting from 1. */
  TlMap places;
  TlBuffer nodes;
  TlBuffer path;
  /* Ids that were used and never defined, and callers that formed a loop. */
  guint64 n_broken;
} TlJsonFrameTree;

void tl_json_frame_tree_clear(TlJsonFrameTree *tree);

/* A node whose @frame is 0 takes no place in a stack. */
void tl_json_frame_tree_define(TlJsonFrameTree *tree, guint64 id, TlFrameId frame);
void tl_json_frame_tree_link(TlJsonFrameTree *tree, guint64 id, guint64 caller);

/* For when the tree is complete. A node that is not defined is left out. */
TlStackId tl_json_frame_tree_stack(TlJsonFrameTree *tree, TlBuilder *builder, guint64 id);
void tl_json_frame_tree_report(const TlJsonFrameTree *tree, TlBuilder *builder);
