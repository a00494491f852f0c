#include "formats/json/frame-tree.h"

#include <glib/gi18n-lib.h>

typedef enum {
  UNVISITED,
  ON_PATH,
  RESOLVED,
} Progress;

typedef struct {
  guint32 caller;
  TlFrameId frame;
  TlStackId stack;
  guint8 progress;
  bool defined;
} Node;

void
tl_json_frame_tree_clear(TlJsonFrameTree *tree)
{
  tl_map_clear(&tree->places);
  tl_buffer_clear(&tree->nodes);
  tl_buffer_clear(&tree->path);
}

static guint32
find_place(TlJsonFrameTree *tree, guint64 id)
{
  guint32 *place = tl_map_slot(&tree->places, id);

  if (!*place) {
    *tl_buffer_push(&tree->nodes, Node) = (Node){0};
    *place = tl_buffer_count(&tree->nodes, Node);
  }
  return *place;
}

static Node *
get_node(const TlJsonFrameTree *tree, guint32 place)
{
  return &tl_buffer_items(&tree->nodes, Node)[place - 1];
}

void
tl_json_frame_tree_define(TlJsonFrameTree *tree, guint64 id, TlFrameId frame)
{
  Node *node = get_node(tree, find_place(tree, id));

  node->frame = frame;
  node->defined = true;
}

void
tl_json_frame_tree_link(TlJsonFrameTree *tree, guint64 id, guint64 caller)
{
  guint32 caller_place = find_place(tree, caller);

  get_node(tree, find_place(tree, id))->caller = caller_place;
}

TlStackId
tl_json_frame_tree_stack(TlJsonFrameTree *tree, TlBuilder *builder, guint64 id)
{
  guint32 place = find_place(tree, id);

  tree->path.size = 0;
  while (place && get_node(tree, place)->progress == UNVISITED) {
    Node *node = get_node(tree, place);

    *tl_buffer_push(&tree->path, guint32) = place;
    node->progress = ON_PATH;
    tree->n_broken += !node->defined;
    place = node->caller;
  }
  if (place && get_node(tree, place)->progress == ON_PATH) {
    tree->n_broken++;
    place = 0;
  }

  TlStackId stack = place ? get_node(tree, place)->stack : 0;
  for (gsize i = tl_buffer_count(&tree->path, guint32); i-- > 0;) {
    Node *node = get_node(tree, tl_buffer_items(&tree->path, guint32)[i]);

    if (node->frame)
      stack = tl_builder_stack(builder, stack, node->frame);
    node->stack = stack;
    node->progress = RESOLVED;
  }
  return stack;
}

void
tl_json_frame_tree_report(const TlJsonFrameTree *tree, TlBuilder *builder)
{
  if (tree->n_broken > 0)
    tl_builder_problem(builder, "missing_frames", tree->n_broken,
                       _("Some backtraces are incomplete: a frame is never defined, or is its own "
                         "caller."));
}
