#include "analysis/call-growth.h"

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

static inline TlCallNode *
node_at(const TlCallGrowth *growth, guint32 index)
{
  return &tl_buffer_items(&growth->nodes, TlCallNode)[index];
}

static inline Group *
group_of(const TlCallGrowth *growth, TlFunction function)
{
  return &tl_buffer_items(&growth->groups, Group)[growth->group_numbers[function] - 1];
}

G_ALWAYS_INLINE static inline void
weigh(TlCallGrowth *growth, Member member)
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
gather(TlCallGrowth *growth, Member member)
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
gather_whole(TlCallGrowth *growth, const TlCall *call)
{
  gather(growth, member_for(call, call->total, 0, call->count));
}

static void
gather_callees(TlCallGrowth *growth, const TlCall *call)
{
  for (call = tl_call_follow(call, call->child); call; call = tl_call_follow(call, call->sibling))
    gather_whole(growth, call);
}

static void
gather_callees_of_members(TlCallGrowth *growth, const TlOpening *opening)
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
gather_members(TlCallGrowth *growth, const TlOpening *opening)
{
  const Member *members = tl_buffer_items(&growth->current.members, Member);

  for (gsize i = opening->first_member; i < opening->first_member + opening->n_members; i++) {
    if (members[i].call)
      gather(growth, members[i]);
  }
}

static void
gather_innermost(TlCallGrowth *growth, TlCallArray tree)
{
  for (const TlCall *call = tree.calls; call < tree.calls + tree.n_calls; call++) {
    if (call->self != 0)
      gather(growth, member_for(call, call->self, 0, call->count));
  }
}

static void
gather_below(TlCallGrowth *growth, const TlOpening *opening)
{
  const GArray *trees = growth->calls->trees;

  if (growth->view->of_function || node_at(growth, opening->node)->depth > 0) {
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
gather_function(TlCallGrowth *growth)
{
  TlCallWalk walk = {growth->calls};

  for (bool found = false; tl_call_walk_next(&walk, !found);) {
    found = walk.call->function == growth->view->function;
    if (found)
      gather_whole(growth, walk.call);
  }
}

static bool
is_worth_opening(const TlCallGrowth *growth, const TlCallNode *node)
{
  return node->width >= growth->zoomed_width * TL_CALL_TREE_DETAIL &&
         (!growth->view->bottom_up || node->depth - growth->zoomed_depth < TL_MAX_CALLER_LEVELS);
}

static void
add_node(TlCallGrowth *growth, Group *group)
{
  guint32 index = tl_buffer_count(&growth->nodes, TlCallNode);

  if (group->node.depth == growth->zoomed_depth)
    growth->zoomed_width = group->node.width = MAX(group->node.total, 0);
  *tl_buffer_push(&growth->nodes, TlCallNode) = group->node;
  if (!is_worth_opening(growth, &group->node))
    return;

  group->place = tl_buffer_count(&growth->next.members, Member);
  tl_buffer_extend(&growth->next.members, group->n_members * sizeof(Member));
  *tl_buffer_push(&growth->next.openings, TlOpening) =
      (TlOpening){index, group->place, group->n_members};
}

/* Lists in the order the groups that become children of a node at @depth, and returns their number.
 */
static gsize
choose_groups(TlCallGrowth *growth, guint32 depth)
{
  const TlCallView *view = growth->view;
  const Group *groups = tl_buffer_items(&growth->groups, Group);

  growth->order.size = 0;
  if (depth == growth->zoomed_depth && depth < view->n_zoom) {
    guint32 number = growth->group_numbers[view->zoom[depth]];
    if (number && groups[number - 1].node.total > 0) {
      growth->zoomed_depth++;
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
forget_groups(TlCallGrowth *growth)
{
  for (gsize i = 0; i < tl_buffer_count(&growth->groups, Group); i++)
    growth->group_numbers[tl_buffer_items(&growth->groups, Group)[i].node.function] = 0;
  growth->groups.size = 0;
  growth->placing = false;
}

static void
add_children(TlCallGrowth *growth, guint32 index)
{
  TlCallNode parent = *node_at(growth, index);
  gsize n_children = choose_groups(growth, parent.depth);
  const TlSortKey *order = tl_buffer_items(&growth->order, TlSortKey);
  Group *groups = tl_buffer_items(&growth->groups, Group);
  double sum = 0;

  node_at(growth, index)->n_children = n_children;
  for (gsize i = 0; i < n_children; i++) {
    Group *group = &groups[order[i].row];

    group->node.start = parent.start + sum;
    group->node.width = MIN(group->node.total, parent.width - sum);
    group->node.depth = parent.depth + 1;
    sum += group->node.width;
    add_node(growth, group);
  }
}

static void
start_level(TlCallGrowth *growth)
{
  TlGrowthLevel spent = growth->current;

  growth->current = growth->next;
  growth->next = spent;
  growth->next.openings.size = growth->next.members.size = 0;
}

void
tl_call_growth_start_at_root(TlCallGrowth *growth)
{
  const TlCallView *view = growth->view;

  if (view->of_function)
    gather_function(growth);
  if (growth->groups.size > 0) {
    add_node(growth, group_of(growth, view->function));
    growth->placing = true;
    gather_function(growth);
    forget_groups(growth);
  } else {
    double total = view->of_function ? 0 : growth->calls->total;
    add_node(growth, &(Group){.node = {.total = total, .function = view->function}});
  }
}

void
tl_call_growth_start_at(TlCallGrowth *growth, const TlCallGrowth *trunk, const TlOpening *openings,
                        gsize count)
{
  const Member *members = tl_buffer_items(&trunk->next.members, Member);

  growth->zoomed_depth = trunk->zoomed_depth;
  growth->zoomed_width = trunk->zoomed_width;
  growth->nodes.size = growth->next.openings.size = growth->next.members.size = 0;
  for (guint32 i = 0; i < count; i++) {
    *tl_buffer_push(&growth->nodes, TlCallNode) = *node_at(trunk, openings[i].node);
    *tl_buffer_push(&growth->next.openings, TlOpening) =
        (TlOpening){i, tl_buffer_count(&growth->next.members, Member), openings[i].n_members};
    tl_buffer_append(&growth->next.members, members + openings[i].first_member,
                     openings[i].n_members * sizeof(Member));
  }
}

void
tl_call_growth_add_level(TlCallGrowth *growth)
{
  start_level(growth);
  if (growth->view->bottom_up) {
    gsize n_members = tl_buffer_count(&growth->current.members, Member);
    tl_parallel_for((n_members + MEMBERS_A_JOB - 1) / MEMBERS_A_JOB, step_to_callers,
                    &growth->current.members);
  }

  const TlOpening *openings = tl_buffer_items(&growth->current.openings, TlOpening);
  for (gsize i = 0; i < tl_buffer_count(&growth->current.openings, TlOpening); i++) {
    gsize n_opened = growth->next.openings.size;

    gather_below(growth, &openings[i]);
    add_children(growth, openings[i].node);
    growth->placing = true;
    if (growth->next.openings.size > n_opened)
      gather_below(growth, &openings[i]);
    forget_groups(growth);
  }
}

void
tl_call_growth_init(TlCallGrowth *growth, const TlCalls *calls, const TlCallView *view)
{
  *growth = (TlCallGrowth){
      calls, view, .group_numbers = tl_memory_alloc(calls->function_limit * sizeof(guint32))};
}

void
tl_call_growth_clear(TlCallGrowth *growth)
{
  tl_buffer_clear(&growth->nodes);
  tl_buffer_clear(&growth->current.openings);
  tl_buffer_clear(&growth->current.members);
  tl_buffer_clear(&growth->next.openings);
  tl_buffer_clear(&growth->next.members);
  tl_buffer_clear(&growth->groups);
  tl_buffer_clear(&growth->order);
  tl_memory_free(growth->group_numbers, growth->calls->function_limit * sizeof(guint32));
}
