/* Finding and describing the nodes of a finished call tree. */
#include "analysis/call-tree.h"

#include <glib/gi18n-lib.h>

const char *
tl_call_tree_name(const TlCallTree *tree, guint32 node)
{
  if (!tl_call_tree_has_function(tree, node))
    return tree->calls->source.samples ? _("All samples") : _("All slices");
  return tl_calls_name(tree->calls, tree->nodes[node].function);
}

TlItem
tl_call_tree_item(const TlCallTree *tree, guint32 node)
{
  return tl_calls_item(tree->calls, tree->nodes[node].call, tree->nodes[node].inner);
}

guint32
tl_call_tree_first_reaching(const TlCallTree *tree, guint32 depth, double position)
{
  guint32 first = tree->levels[depth];
  guint32 end = tree->levels[depth + 1];

  while (first < end) {
    guint32 middle = first + (end - first) / 2;
    if (tree->nodes[middle].start + tree->nodes[middle].width <= position)
      first = middle + 1;
    else
      end = middle;
  }
  return first;
}

GArray *
tl_call_tree_path(const TlCallTree *tree, guint32 node)
{
  GArray *path = g_array_new(FALSE, FALSE, sizeof(TlFunction));

  g_array_set_size(path, tree->nodes[node].depth);
  for (; node > 0; node = tree->nodes[node].parent)
    g_array_index(path, TlFunction, tree->nodes[node].depth - 1) = tree->nodes[node].function;
  return path;
}

static guint32
find_child(const TlCallTree *tree, const TlCallNode *parent, TlFunction function)
{
  for (guint32 i = parent->first_child; i < parent->first_child + parent->n_children; i++) {
    if (tree->nodes[i].function == function)
      return i;
  }
  return TL_NO_NODE;
}

guint32
tl_call_tree_find(const TlCallTree *tree, const GArray *path)
{
  guint32 node = 0;

  for (guint i = 0; i < path->len && node != TL_NO_NODE; i++)
    node = find_child(tree, &tree->nodes[node], g_array_index(path, TlFunction, i));
  return node;
}
