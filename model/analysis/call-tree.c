/* The first levels of a tree, its trunk, are grown whole. The rest is cut into branches, which are
 * grown on every core and are small enough to stay in its cache. */
#include "analysis/call-growth.h"
#include "base/parallel.h"

#define MEMBERS_A_BRANCH 2048
/* The trunk ends where no node has more than one in so many of its level's members. */
#define LEAST_BRANCHES 8

typedef struct {
  TlCallGrowth *trunk;
  GCancellable *cancellable;
  gsize n_taken;
  /* For each level below the trunk, a TlBuffer of its nodes. */
  GArray *levels;
} Crown;

typedef struct {
  const Crown *crown;
  /* The trunk's, which are copied to the first nodes of @growth. */
  const TlOpening *openings;
  gsize n_openings;
  TlCallGrowth growth;
} Branch;

static bool
can_grow(const TlCallGrowth *growth, GCancellable *cancellable)
{
  return growth->next.openings.size > 0 && !g_cancellable_is_cancelled(cancellable);
}

static bool
can_branch(const TlCallGrowth *trunk)
{
  const TlOpening *openings = tl_buffer_items(&trunk->next.openings, TlOpening);
  gsize total = 0;
  gsize most = 0;

  for (gsize i = 0; i < tl_buffer_count(&trunk->next.openings, TlOpening); i++) {
    total += openings[i].n_members;
    most = MAX(most, openings[i].n_members);
  }
  return total / LEAST_BRANCHES >= MAX(most, MEMBERS_A_BRANCH);
}

static gpointer
new_branch(gpointer data)
{
  const Crown *crown = data;
  Branch *branch = g_new0(Branch, 1);

  branch->crown = crown;
  tl_call_growth_init(&branch->growth, crown->trunk->calls, crown->trunk->view);
  return branch;
}

static void
free_branch(gpointer branch)
{
  tl_call_growth_clear(&((Branch *)branch)->growth);
  g_free(branch);
}

static bool
take_branch(gpointer worker, gpointer data)
{
  Branch *branch = worker;
  Crown *crown = data;
  const TlBuffer *all = &crown->trunk->next.openings;
  gsize n_left = tl_buffer_count(all, TlOpening) - crown->n_taken;

  branch->openings = tl_buffer_items(all, TlOpening) + crown->n_taken;
  branch->n_openings = 0;
  for (gsize n_members = 0; n_members < MEMBERS_A_BRANCH && branch->n_openings < n_left;)
    n_members += branch->openings[branch->n_openings++].n_members;
  crown->n_taken += branch->n_openings;
  return branch->n_openings > 0;
}

static void
grow_branch(gpointer worker)
{
  Branch *branch = worker;

  tl_call_growth_start_at(&branch->growth, branch->crown->trunk, branch->openings,
                          branch->n_openings);
  while (can_grow(&branch->growth, branch->crown->cancellable))
    tl_call_growth_add_level(&branch->growth);
}

static bool
join_branch(gpointer worker, gpointer data)
{
  const Branch *branch = worker;
  Crown *crown = data;
  const TlCallNode *nodes = tl_buffer_items(&branch->growth.nodes, TlCallNode);
  TlCallNode *trunk = tl_buffer_items(&crown->trunk->nodes, TlCallNode);

  for (gsize i = 0; i < branch->n_openings; i++)
    trunk[branch->openings[i].node].n_children = nodes[i].n_children;
  for (gsize i = branch->n_openings; i < tl_buffer_count(&branch->growth.nodes, TlCallNode); i++) {
    guint level = nodes[i].depth - nodes[0].depth - 1;

    if (level == crown->levels->len)
      g_array_set_size(crown->levels, level + 1);
    *tl_buffer_push(&g_array_index(crown->levels, TlBuffer, level), TlCallNode) = nodes[i];
  }
  return !g_cancellable_is_cancelled(crown->cancellable);
}

static void
add_crown(TlCallGrowth *trunk, GCancellable *cancellable)
{
  static const TlPipeline stages = {new_branch, free_branch, take_branch, grow_branch, join_branch};
  g_autoptr(GArray) levels = g_array_new(FALSE, TRUE, sizeof(TlBuffer));

  tl_pipeline_run(&stages, &(Crown){trunk, cancellable, .levels = levels});
  for (guint i = 0; i < levels->len; i++) {
    TlBuffer *level = &g_array_index(levels, TlBuffer, i);

    tl_buffer_append(&trunk->nodes, level->data, level->size);
    tl_buffer_clear(level);
  }
}

/* Level by level, the children of each node follow those of the node before it. */
static void
link_nodes(TlCallTree *tree)
{
  TlCallNode *nodes = tl_buffer_items(&tree->node_buffer, TlCallNode);
  guint32 child = 1;

  tree->n_nodes = tl_buffer_count(&tree->node_buffer, TlCallNode);
  for (guint32 i = 0; i < tree->n_nodes; i++) {
    if (nodes[i].depth == tree->n_levels) {
      *tl_buffer_push(&tree->level_buffer, guint32) = i;
      tree->n_levels++;
    }
    nodes[i].first_child = child;
    while (child < nodes[i].first_child + nodes[i].n_children)
      nodes[child++].parent = i;
  }
  *tl_buffer_push(&tree->level_buffer, guint32) = tree->n_nodes;
  tree->nodes = nodes;
  tree->levels = tl_buffer_items(&tree->level_buffer, guint32);
}

TlCallTree *
tl_call_tree_new(TlCalls *calls, const TlCallView *view, GCancellable *cancellable)
{
  g_auto(TlCallGrowth) trunk;

  tl_call_growth_init(&trunk, calls, view);
  tl_call_growth_start_at_root(&trunk);
  while (can_grow(&trunk, cancellable) && !can_branch(&trunk))
    tl_call_growth_add_level(&trunk);
  if (can_grow(&trunk, cancellable))
    add_crown(&trunk, cancellable);
  if (g_cancellable_is_cancelled(cancellable))
    return NULL;

  TlCallTree *tree = g_new(TlCallTree, 1);
  *tree = (TlCallTree){tl_calls_ref(calls), view->bottom_up, view->of_function,
                       .zoomed = trunk.zoomed_depth, .node_buffer = trunk.nodes};
  trunk.nodes = (TlBuffer){0};
  link_nodes(tree);
  return tree;
}

void
tl_call_tree_free(TlCallTree *tree)
{
  tl_buffer_clear(&tree->node_buffer);
  tl_buffer_clear(&tree->level_buffer);
  tl_calls_unref(tree->calls);
  g_free(tree);
}
