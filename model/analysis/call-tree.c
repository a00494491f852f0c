/* The tree grows a level at a time. Each node that is worth opening holds the calls that it stands
 * for; grouping their callees or callers by function gives its children, and their calls. */
#include "analysis/call-tree.h"

#include "base/parallel.h"
#include "base/sort.h"

#define NOT_OPENED G_MAXUINT32
/* A node's calls lie all over memory, so they are fetched this many turns before they are read. */
#define LOOK_AHEAD 12
#define MEMBERS_A_JOB 32768

typedef struct {
  const TlCall *call;
  double weight;
  /* From @call to the one that the weight is from, which differs only for callers. */
  gint32 inner;
  guint32 count;
  /* These two are @call's, kept here to spare fetching it. An outermost call has no caller: 0. */
  TlFunction function;
  gint32 caller;
} Member;

typedef struct {
  TlCallNode node;
  double heaviest;
  guint32 n_members;
  /* Where its next member goes, or NOT_OPENED. */
  guint32 place;
} Group;

typedef struct {
  guint32 node;
  guint32 first_member;
  guint32 n_members;
} Opening;

typedef struct {
  TlBuffer openings;
  TlBuffer members;
} Level;

typedef struct {
  TlCallTree *tree;
  const TlCallView *view;
  GCancellable *cancellable;
  Level current;
  Level next;

  /* What is below a node is gathered twice: to weigh the groups, and then to place the members. */
  bool placing;
  TlBuffer groups;
  /* By function, its group plus 1. */
  guint32 *group_numbers;
  TlBuffer order;
} Growth;

static inline TlCallNode *
node_at(const Growth *growth, guint32 index)
{
  return &tl_buffer_items(&growth->tree->node_buffer, TlCallNode)[index];
}

static inline Group *
group_of(const Growth *growth, TlFunction function)
{
  return &tl_buffer_items(&growth->groups, Group)[growth->group_numbers[function] - 1];
}

G_ALWAYS_INLINE static inline void
weigh(Growth *growth, Member member)
{
  const TlCall *call = member.call;
  guint32 *number = &growth->group_numbers[member.function];

  if (!*number) {
    *tl_buffer_push(&growth->groups, Group) =
        (Group){.node.function = member.function, .place = NOT_OPENED};
    *number = tl_buffer_count(&growth->groups, Group);
  }

  Group *group = group_of(growth, member.function);
  if (group->n_members++ == 0 || member.weight > group->heaviest) {
    group->heaviest = member.weight;
    group->node.call = call;
    group->node.inner = call + member.inner;
  }
  group->node.total += member.weight;
  group->node.count += member.count;
  if (!growth->view->bottom_up)
    group->node.self += call->self;
  else if (!member.caller)
    group->node.self += member.weight;
}

G_ALWAYS_INLINE static inline void
gather(Growth *growth, Member member)
{
  if (!growth->placing) {
    weigh(growth, member);
    return;
  }

  Group *group = group_of(growth, member.function);
  if (group->place != NOT_OPENED)
    tl_buffer_items(&growth->next.members, Member)[group->place++] = member;
}

static inline Member
member_for(const TlCall *call, double weight, gint32 inner, guint32 count)
{
  return (Member){call, weight, inner, count, call->function, call->depth > 1 ? call->parent : 0};
}

static inline void
gather_whole(Growth *growth, const TlCall *call)
{
  gather(growth, member_for(call, call->total, 0, call->count));
}

static void
gather_callees(Growth *growth, const TlCall *call)
{
  for (call = tl_call_follow(call, call->child); call; call = tl_call_follow(call, call->sibling))
    gather_whole(growth, call);
}

static void
gather_callees_of_members(Growth *growth, const Opening *opening)
{
  const Member *members = tl_buffer_items(&growth->current.members, Member);
  gsize last = tl_buffer_count(&growth->current.members, Member) - 1;

  for (gsize i = opening->first_member; i < opening->first_member + opening->n_members; i++) {
    const TlCall *soon = members[MIN(i + LOOK_AHEAD, last)].call;

    __builtin_prefetch(&members[MIN(i + 2 * LOOK_AHEAD, last)].call->child);
    __builtin_prefetch(&soon[soon->child].function);
    gather_callees(growth, members[i].call);
  }
}

/* Puts each member's caller in its place, or NULL. */
static void
step_to_callers(gsize job, gpointer data)
{
  const TlBuffer *buffer = data;
  Member *members = tl_buffer_items(buffer, Member);
  gsize end = MIN((job + 1) * MEMBERS_A_JOB, tl_buffer_count(buffer, Member));

  for (gsize i = job * MEMBERS_A_JOB; i < end; i++) {
    const Member *soon = &members[MIN(i + 2 * LOOK_AHEAD, end - 1)];
    Member member = members[i];

    __builtin_prefetch(&soon->call[soon->caller].function);
    members[i] = member_for(member.call + member.caller, member.weight,
                            member.inner - member.caller, member.count);
    if (!member.caller)
      members[i].call = NULL;
  }
}

static void
gather_members(Growth *growth, const Opening *opening)
{
  const Member *members = tl_buffer_items(&growth->current.members, Member);

  for (gsize i = opening->first_member; i < opening->first_member + opening->n_members; i++) {
    if (members[i].call)
      gather(growth, members[i]);
  }
}

static void
gather_innermost(Growth *growth, TlCallArray tree)
{
  for (const TlCall *call = tree.calls; call < tree.calls + tree.n_calls; call++) {
    if (call->self != 0)
      gather(growth, member_for(call, call->self, 0, call->count));
  }
}

static void
gather_below(Growth *growth, const Opening *opening)
{
  const GArray *trees = growth->tree->calls->trees;

  if (tl_call_tree_has_function(growth->tree, opening->node)) {
    (growth->view->bottom_up ? gather_members : gather_callees_of_members)(growth, opening);
    return;
  }
  for (guint i = 0; i < trees->len; i++) {
    if (growth->view->bottom_up)
      gather_innermost(growth, g_array_index(trees, TlCallArray, i));
    else
      gather_callees(growth, g_array_index(trees, TlCallArray, i).calls);
  }
}

static void
gather_function(Growth *growth)
{
  TlCallWalk walk = {growth->tree->calls};

  for (bool found = false; tl_call_walk_next(&walk, !found);) {
    found = walk.call->function == growth->view->function;
    if (found)
      gather_whole(growth, walk.call);
  }
}

static bool
is_worth_opening(const Growth *growth, const TlCallNode *node)
{
  const TlCallNode *zoomed = node_at(growth, growth->tree->zoomed);

  return node->width >= zoomed->width * TL_CALL_TREE_DETAIL &&
         (!growth->view->bottom_up || node->depth - zoomed->depth < TL_MAX_CALLER_LEVELS);
}

static void
add_node(Growth *growth, Group *group)
{
  guint32 index = tl_buffer_count(&growth->tree->node_buffer, TlCallNode);

  if (index <= growth->tree->zoomed)
    group->node.width = MAX(group->node.total, 0);
  *tl_buffer_push(&growth->tree->node_buffer, TlCallNode) = group->node;
  if (!is_worth_opening(growth, &group->node))
    return;

  group->place = tl_buffer_count(&growth->next.members, Member);
  tl_buffer_extend(&growth->next.members, group->n_members * sizeof(Member));
  *tl_buffer_push(&growth->next.openings, Opening) =
      (Opening){index, group->place, group->n_members};
}

/* Lists in the order the groups that become children of @parent, and returns their number. */
static gsize
choose_groups(Growth *growth, guint32 parent)
{
  const TlCallView *view = growth->view;
  const Group *groups = tl_buffer_items(&growth->groups, Group);

  growth->order.size = 0;
  if (parent == growth->tree->zoomed && parent < view->n_zoom) {
    guint32 number = growth->group_numbers[view->zoom[parent]];
    if (number && groups[number - 1].node.total > 0) {
      growth->tree->zoomed++;
      *tl_buffer_push(&growth->order, TlSortKey) = (TlSortKey){.row = number - 1};
      return 1;
    }
  }

  for (guint32 i = 0; i < tl_buffer_count(&growth->groups, Group); i++) {
    /* Positive reals are in the order of their bits. */
    if (groups[i].node.total > 0)
      *tl_buffer_push(&growth->order, TlSortKey) =
          (TlSortKey){-tl_cell_from_real(groups[i].node.total), groups[i].node.function, i};
  }
  tl_sort_keys(tl_buffer_items(&growth->order, TlSortKey),
               tl_buffer_count(&growth->order, TlSortKey));
  return tl_buffer_count(&growth->order, TlSortKey);
}

static void
forget_groups(Growth *growth)
{
  for (gsize i = 0; i < tl_buffer_count(&growth->groups, Group); i++)
    growth->group_numbers[tl_buffer_items(&growth->groups, Group)[i].node.function] = 0;
  growth->groups.size = 0;
  growth->placing = false;
}

static void
add_children(Growth *growth, guint32 index)
{
  gsize n_children = choose_groups(growth, index);
  const TlSortKey *order = tl_buffer_items(&growth->order, TlSortKey);
  Group *groups = tl_buffer_items(&growth->groups, Group);
  TlCallNode parent = *node_at(growth, index);
  double sum = 0;

  node_at(growth, index)->first_child = tl_buffer_count(&growth->tree->node_buffer, TlCallNode);
  node_at(growth, index)->n_children = n_children;
  for (gsize i = 0; i < n_children; i++) {
    Group *group = &groups[order[i].row];

    group->node.start = parent.start + sum;
    group->node.width = MIN(group->node.total, parent.width - sum);
    group->node.depth = parent.depth + 1;
    group->node.parent = index;
    sum += group->node.width;
    add_node(growth, group);
  }
}

static void
start_level(Growth *growth)
{
  Level spent = growth->current;

  growth->current = growth->next;
  growth->next = spent;
  growth->next.openings.size = growth->next.members.size = 0;
  *tl_buffer_push(&growth->tree->level_buffer, guint32) =
      tl_buffer_count(&growth->tree->node_buffer, TlCallNode);
}

static void
add_root(Growth *growth)
{
  const TlCallView *view = growth->view;

  start_level(growth);
  if (view->of_function)
    gather_function(growth);
  if (growth->groups.size > 0) {
    add_node(growth, group_of(growth, view->function));
    growth->placing = true;
    gather_function(growth);
    forget_groups(growth);
  } else {
    double total = view->of_function ? 0 : growth->tree->calls->total;
    add_node(growth, &(Group){.node = {.total = total, .function = view->function}});
  }
}

static void
add_level(Growth *growth)
{
  start_level(growth);
  if (growth->view->bottom_up) {
    gsize n_members = tl_buffer_count(&growth->current.members, Member);
    tl_parallel_for((n_members + MEMBERS_A_JOB - 1) / MEMBERS_A_JOB, step_to_callers,
                    &growth->current.members);
  }

  const Opening *openings = tl_buffer_items(&growth->current.openings, Opening);
  for (gsize i = 0; i < tl_buffer_count(&growth->current.openings, Opening); i++) {
    gsize n_opened = growth->next.openings.size;

    gather_below(growth, &openings[i]);
    add_children(growth, openings[i].node);
    growth->placing = true;
    if (growth->next.openings.size > n_opened)
      gather_below(growth, &openings[i]);
    forget_groups(growth);
  }
}

static void
grow(TlCallTree *tree, const TlCallView *view, GCancellable *cancellable)
{
  gsize numbers_size = tree->calls->function_limit * sizeof(guint32);
  Growth growth = {tree, view, cancellable, .group_numbers = tl_memory_alloc(numbers_size)};
  TlBuffer *buffers[] = {&growth.current.openings, &growth.current.members,
                         &growth.next.openings,    &growth.next.members,

                         &growth.groups,           &growth.order};

  add_root(&growth);
  while (growth.next.openings.size > 0 && !g_cancellable_is_cancelled(cancellable))
    add_level(&growth);

  tl_memory_free(growth.group_numbers, numbers_size);
  for (gsize i = 0; i < G_N_ELEMENTS(buffers); i++)
    tl_buffer_clear(buffers[i]);
}

TlCallTree *
tl_call_tree_new(TlCalls *calls, const TlCallView *view, GCancellable *cancellable)
{
  g_autoptr(TlCallTree) tree = g_new(TlCallTree, 1);

  *tree = (TlCallTree){tl_calls_ref(calls), view->bottom_up, view->of_function};
  grow(tree, view, cancellable);
  if (g_cancellable_is_cancelled(cancellable))
    return NULL;

  tree->nodes = tl_buffer_items(&tree->node_buffer, TlCallNode);
  tree->n_nodes = tl_buffer_count(&tree->node_buffer, TlCallNode);
  tree->n_levels = tree->nodes[tree->n_nodes - 1].depth + 1;
  *tl_buffer_push(&tree->level_buffer, guint32) = tree->n_nodes;
  tree->levels = tl_buffer_items(&tree->level_buffer, guint32);
  return g_steal_pointer(&tree);
}

void
tl_call_tree_free(TlCallTree *tree)
{
  tl_buffer_clear(&tree->node_buffer);
  tl_buffer_clear(&tree->level_buffer);
  tl_calls_unref(tree->calls);
  g_free(tree);
}
