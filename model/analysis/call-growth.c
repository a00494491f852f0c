#include "analysis/call-growth.h"

#include "base/parallel.h"
#include "base/sort.h"

/* A node's calls lie all over memory, so they are fetched this many turns before they are read. */
#define LOOK_AHEAD 12
#define MEMBERS_A_JOB 32768

static inline TlCallNode *
node_at(const TlCallGrowth *growth, guint32 index)
{
  return &tl_buffer_items(&growth->nodes, TlCallNode)[index];
}

static inline void
gather_whole(TlCallGrowth *growth, const TlCall *call)
{
  tl_call_groups_gather(&growth->groups, tl_call_member(call, call->total, 0, call->count));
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
  const TlCallMember *members = tl_buffer_items(&growth->current.members, TlCallMember);
  gsize last = tl_buffer_count(&growth->current.members, TlCallMember) - 1;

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
  TlCallMember *members = tl_buffer_items(buffer, TlCallMember);
  gsize end = MIN((job + 1) * MEMBERS_A_JOB, tl_buffer_count(buffer, TlCallMember));

  for (gsize i = job * MEMBERS_A_JOB; i < end; i++) {
    const TlCallMember *soon = &members[MIN(i + 2 * LOOK_AHEAD, end - 1)];
    TlCallMember member = members[i];

    __builtin_prefetch(&soon->call[soon->caller].function);
    members[i] = tl_call_member(member.call + member.caller, member.weight,
                                member.inner - member.caller, member.count);
    if (!member.caller)
      members[i].call = NULL;
  }
}

static void
gather_members(TlCallGrowth *growth, const TlOpening *opening)
{
  const TlCallMember *members = tl_buffer_items(&growth->current.members, TlCallMember);

  for (gsize i = opening->first_member; i < opening->first_member + opening->n_members; i++) {
    if (members[i].call)
      tl_call_groups_gather(&growth->groups, members[i]);
  }
}

static bool
is_root_of_all(const TlCallGrowth *growth, const TlOpening *opening)
{
  return !growth->view->of_function && node_at(growth, opening->node)->depth == 0;
}

static void
gather_below(TlCallGrowth *growth, const TlOpening *opening)
{
  const GArray *trees = growth->calls->trees;

  if (growth->view->bottom_up) {
    gather_members(growth, opening);
  } else if (!is_root_of_all(growth, opening)) {
    gather_callees_of_members(growth, opening);
  } else {
    for (guint i = 0; i < trees->len; i++)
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
add_node(TlCallGrowth *growth, TlCallGroup *group)
{
  guint32 index = tl_buffer_count(&growth->nodes, TlCallNode);

  if (group->node.depth == growth->zoomed_depth)
    growth->zoomed_width = group->node.width = MAX(group->node.total, 0);
  *tl_buffer_push(&growth->nodes, TlCallNode) = group->node;
  if (!is_worth_opening(growth, &group->node))
    return;

  group->place = tl_buffer_count(&growth->next.members, TlCallMember);
  tl_buffer_extend(&growth->next.members, group->n_members * sizeof(TlCallMember));
  *tl_buffer_push(&growth->next.openings, TlOpening) =
      (TlOpening){index, group->place, group->n_members};
}

/* Lists in the order the groups that become children of a node at @depth, and returns their number.
 */
static gsize
choose_groups(TlCallGrowth *growth, guint32 depth)
{
  const TlCallView *view = growth->view;
  const TlCallGroup *groups = tl_buffer_items(&growth->groups.items, TlCallGroup);

  growth->order.size = 0;
  if (depth == growth->zoomed_depth && depth < view->n_zoom) {
    guint32 number = growth->groups.numbers[view->zoom[depth]];
    if (number && groups[number - 1].node.total > 0) {
      growth->zoomed_depth++;
      *tl_buffer_push(&growth->order, TlSortKey) = (TlSortKey){.row = number - 1};
      return 1;
    }
  }

  for (guint32 i = 0; i < tl_buffer_count(&growth->groups.items, TlCallGroup); i++) {
    /* Positive reals are in the order of their bits. */
    if (groups[i].node.total > 0)
      *tl_buffer_push(&growth->order, TlSortKey) =
          (TlSortKey){-tl_cell_from_real(groups[i].node.total), groups[i].node.function, i};
  }
  tl_sort_keys(tl_buffer_items(&growth->order, TlSortKey),
               tl_buffer_count(&growth->order, TlSortKey));
  return tl_buffer_count(&growth->order, TlSortKey);
}

static TlCallMember *
next_members(const TlCallGrowth *growth)
{
  return tl_buffer_items(&growth->next.members, TlCallMember);
}

static void
add_children(TlCallGrowth *growth, guint32 index)
{
  TlCallNode parent = *node_at(growth, index);
  gsize n_children = choose_groups(growth, parent.depth);
  const TlSortKey *order = tl_buffer_items(&growth->order, TlSortKey);
  TlCallGroup *groups = tl_buffer_items(&growth->groups.items, TlCallGroup);
  double sum = 0;

  node_at(growth, index)->n_children = n_children;
  for (gsize i = 0; i < n_children; i++) {
    TlCallGroup *group = &groups[order[i].row];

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
  if (growth->groups.items.size > 0) {
    add_node(growth, tl_call_groups_find(&growth->groups, view->function));
    tl_call_groups_start_placing(&growth->groups, next_members(growth));
    gather_function(growth);
    tl_call_groups_forget(&growth->groups);
  } else {
    double total = view->of_function ? 0 : growth->calls->total;
    add_node(growth, &(TlCallGroup){.node = {.total = total, .function = view->function}});
  }
}

void
tl_call_growth_start_at(TlCallGrowth *growth, const TlCallGrowth *trunk, const TlOpening *openings,
                        gsize count)
{
  const TlCallMember *members = tl_buffer_items(&trunk->next.members, TlCallMember);

  growth->zoomed_depth = trunk->zoomed_depth;
  growth->zoomed_width = trunk->zoomed_width;
  growth->nodes.size = growth->next.openings.size = growth->next.members.size = 0;
  for (guint32 i = 0; i < count; i++) {
    *tl_buffer_push(&growth->nodes, TlCallNode) = *node_at(trunk, openings[i].node);
    *tl_buffer_push(&growth->next.openings, TlOpening) =
        (TlOpening){i, tl_buffer_count(&growth->next.members, TlCallMember), openings[i].n_members};
    tl_buffer_append(&growth->next.members, members + openings[i].first_member,
                     openings[i].n_members * sizeof(TlCallMember));
  }
}

static void
open_innermost(TlCallGrowth *growth)
{
  TlInnermostCalls innermost;

  tl_innermost_calls_weigh(&innermost, &growth->groups);
  add_children(growth, 0);
  tl_innermost_calls_place(&innermost, growth->next.openings.size ? next_members(growth) : NULL);
  tl_call_groups_forget(&growth->groups);
}

static void
place_below(TlCallGrowth *growth, const TlOpening *opening)
{
  const TlCallGroup *first = tl_buffer_items(&growth->groups.items, TlCallGroup);

  /* Most of a deep stack is calls that all have one caller. */
  if (growth->view->bottom_up && first->n_members == opening->n_members) {
    memcpy(next_members(growth) + first->place,
           tl_buffer_items(&growth->current.members, TlCallMember) + opening->first_member,
           opening->n_members * sizeof(TlCallMember));
    return;
  }
  tl_call_groups_start_placing(&growth->groups, next_members(growth));
  gather_below(growth, opening);
}

void
tl_call_growth_add_level(TlCallGrowth *growth)
{
  start_level(growth);

  const TlOpening *openings = tl_buffer_items(&growth->current.openings, TlOpening);
  if (growth->view->bottom_up && is_root_of_all(growth, openings)) {
    open_innermost(growth);
    return;
  }
  if (growth->view->bottom_up) {
    gsize n_members = tl_buffer_count(&growth->current.members, TlCallMember);
    tl_parallel_for((n_members + MEMBERS_A_JOB - 1) / MEMBERS_A_JOB, step_to_callers,
                    &growth->current.members);
  }
  for (gsize i = 0; i < tl_buffer_count(&growth->current.openings, TlOpening); i++) {
    gsize n_opened = growth->next.openings.size;

    gather_below(growth, &openings[i]);
    add_children(growth, openings[i].node);
    if (growth->next.openings.size > n_opened)
      place_below(growth, &openings[i]);
    tl_call_groups_forget(&growth->groups);
  }
}

void
tl_call_growth_init(TlCallGrowth *growth, const TlCalls *calls, const TlCallView *view)
{
  *growth = (TlCallGrowth){calls, view};
  tl_call_groups_init(&growth->groups, calls, view->bottom_up);
}

void
tl_call_growth_clear(TlCallGrowth *growth)
{
  tl_buffer_clear(&growth->nodes);
  tl_buffer_clear(&growth->current.openings);
  tl_buffer_clear(&growth->current.members);
  tl_buffer_clear(&growth->next.openings);
  tl_buffer_clear(&growth->next.members);
  tl_call_groups_clear(&growth->groups);
  tl_buffer_clear(&growth->order);
}
