#include "formats/json/v8-nodes.h"

#include "formats/json/names.h"

/* A heap profile's nodes need not have ids, so they are given ones from here on. */
#define FIRST_SPARE_ID ((gint64)1 << 62)

typedef struct {
  gint64 id;
  gint64 weight;
  bool weighs_bytes;
} Tally;

/* A node that is being read. Its id can come after its children. */
typedef struct {
  Tally tally;
  TlFrame frame;
  gint64 parent;
  /* Where its own start in the children of all open nodes. */
  gsize first_child;
  bool has_parent;
  bool has_function;
  bool in_children;
} Node;

void
tl_v8_nodes_clear(TlV8Nodes *nodes)
{
  tl_json_frame_tree_clear(&nodes->tree);
  tl_buffer_clear(&nodes->open);
  tl_buffer_clear(&nodes->children);
  tl_buffer_clear(&nodes->tallies);
}

/* Returns false, and reads nothing, if @key does not describe a function. Lines count from 0 in a
 * "callFrame", and from 1 in the node itself. */
static bool
read_function_key(TlBuilder *builder, TlJsonScanner *scanner, TlJsonText key, Node *node,
                  gint64 first_line)
{
  gint64 line;

  if (tl_json_text_is(key, "functionName")) {
    node->frame.name = tl_json_read_name(scanner, builder);
    node->has_function = true;
  } else if (tl_json_text_is(key, "url")) {
    node->frame.file = tl_json_read_name(scanner, builder);
  } else if (tl_json_text_is(key, "lineNumber")) {
    if (tl_json_read_integer(scanner, &line) && line >= first_line && line < G_MAXUINT32)
      node->frame.line = line - first_line + 1;
  } else {
    return false;
  }
  return true;
}

static void
read_call_frame(TlBuilder *builder, TlJsonScanner *scanner, Node *node)
{
  if (!tl_json_enter(scanner, '{'))
    return;
  node->has_function = true;
  for (TlJsonText key; tl_json_next_key(scanner, &key);) {
    if (!read_function_key(builder, scanner, key, node, 0))
      tl_json_skip(scanner);
  }
}

static void
read_key(TlV8Nodes *nodes, TlJsonScanner *scanner, TlJsonText key, Node *node)
{
  if (tl_json_text_is(key, "id")) {
    tl_json_read_integer(scanner, &node->tally.id);
  } else if (tl_json_text_is(key, "parent")) {
    node->has_parent = tl_json_read_integer(scanner, &node->parent);
  } else if (tl_json_text_is(key, "children")) {
    node->in_children = tl_json_enter(scanner, '[');
  } else if (tl_json_text_is(key, "callFrame")) {
    read_call_frame(nodes->builder, scanner, node);
  } else if (tl_json_text_is(key, "hitCount") || tl_json_text_is(key, "selfSize")) {
    node->tally.weighs_bytes = tl_json_text_is(key, "selfSize");
    tl_json_read_integer(scanner, &node->tally.weight);
  } else if (!read_function_key(nodes->builder, scanner, key, node, 1)) {
    tl_json_skip(scanner);
  }
}

static void
open_node(TlV8Nodes *nodes, TlJsonScanner *scanner)
{
  if (tl_json_enter(scanner, '{'))
    *tl_buffer_push(&nodes->open, Node) = (Node){
        .tally.id = FIRST_SPARE_ID + nodes->n_read++,
        .first_child = tl_buffer_count(&nodes->children, gint64),
    };
}

/* Returns 0 for the root, which is no function. */
static TlFrameId
make_frame(TlBuilder *builder, TlFrame frame)
{
  if (!frame.name)
    frame.name = tl_builder_text(builder, "(anonymous)");
  if (g_str_equal(tl_builder_get_string(builder, frame.name), "(root)"))
    return 0;
  return tl_builder_frame(builder, &frame);
}

static void
close_node(TlV8Nodes *nodes, const Node *node)
{
  gint64 id = node->tally.id;

  nodes->has_functions |= node->has_function;
  tl_json_frame_tree_define(&nodes->tree, id,
                            node->has_function ? make_frame(nodes->builder, node->frame) : 0);
  if (node->has_parent)
    tl_json_frame_tree_link(&nodes->tree, id, node->parent);
  for (gsize i = node->first_child; i < tl_buffer_count(&nodes->children, gint64); i++)
    tl_json_frame_tree_link(&nodes->tree, tl_buffer_items(&nodes->children, gint64)[i], id);
  if (node->tally.weight > 0)
    *tl_buffer_push(&nodes->tallies, Tally) = node->tally;

  nodes->children.size = node->first_child * sizeof(gint64);
  *tl_buffer_push(&nodes->children, gint64) = id;
  nodes->open.size -= sizeof(Node);
}

static void
read_child(TlV8Nodes *nodes, TlJsonScanner *scanner, Node *node)
{
  gint64 id;

  if (!tl_json_next_item(scanner))
    node->in_children = false;
  else if (*scanner->at == '{')
    open_node(nodes, scanner);
  else if (tl_json_read_integer(scanner, &id))
    *tl_buffer_push(&nodes->children, gint64) = id;
}

void
tl_v8_nodes_read(TlV8Nodes *nodes, TlJsonScanner *scanner)
{
  nodes->open.size = nodes->children.size = 0;
  open_node(nodes, scanner);
  while (nodes->open.size && !scanner->fault) {
    Node *node = &tl_buffer_items(&nodes->open, Node)[tl_buffer_count(&nodes->open, Node) - 1];
    TlJsonText key;

    if (node->in_children)
      read_child(nodes, scanner, node);
    else if (tl_json_next_key(scanner, &key))
      read_key(nodes, scanner, key, node);
    else if (!scanner->fault)
      close_node(nodes, node);
  }
}

void
tl_v8_nodes_add_tallies(TlV8Nodes *nodes, TlUtid utid)
{
  TlBuilder *builder = nodes->builder;

  for (gsize i = 0; i < tl_buffer_count(&nodes->tallies, Tally); i++) {
    const Tally *tally = &tl_buffer_items(&nodes->tallies, Tally)[i];
    TlSample sample = {
        .ts = TL_NO_TIME,
        .utid = utid,
        .cpu = TL_NO_CPU,
        .weight = (double)tally->weight,
        .unit = tl_builder_text(builder, tally->weighs_bytes ? "bytes" : "samples"),
        .stack = tl_json_frame_tree_stack(&nodes->tree, builder, tally->id),
    };

    tl_builder_add_sample(builder, &sample);
  }
}
