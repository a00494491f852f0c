#include "analysis/call-groups.h"

#include "base/parallel.h"

/* Each part can have a group for every function, which pays only with several calls for each. */
#define CALLS_A_GROUP 16

void
tl_call_groups_init(TlCallGroups *groups, const TlCalls *calls, bool bottom_up)
{
  *groups = (TlCallGroups){calls, bottom_up,
                           .numbers = tl_memory_alloc(calls->function_limit * sizeof(guint32))};
}

void
tl_call_groups_clear(TlCallGroups *groups)
{
  tl_buffer_clear(&groups->items);
  tl_memory_free(groups->numbers, groups->calls->function_limit * sizeof(guint32));
}

void
tl_call_groups_start_placing(TlCallGroups *groups, TlCallMember *placed)
{
  const TlCallGroup *items = tl_buffer_items(&groups->items, TlCallGroup);

  for (gsize i = 0; i < tl_buffer_count(&groups->items, TlCallGroup); i++)
    groups->numbers[items[i].node.function] = items[i].place;
  groups->placed = placed;
}

void
tl_call_groups_forget(TlCallGroups *groups)
{
  for (gsize i = 0; i < tl_buffer_count(&groups->items, TlCallGroup); i++)
    groups->numbers[tl_buffer_items(&groups->items, TlCallGroup)[i].node.function] = 0;
  groups->items.size = 0;
  groups->placed = NULL;
}

static void
gather_part(gsize index, gpointer data)
{
  TlInnermostCalls *innermost = data;
  TlCallGroups *shared = index ? &innermost->others[index - 1] : innermost->whole;
  /* Neighbouring parts share a cache line. */
  TlCallGroups part = *shared;
  gsize n_parts = innermost->n_others + 1;

  for (guint i = 0; i < part.calls->trees->len; i++) {
    TlCallArray tree = g_array_index(part.calls->trees, TlCallArray, i);
    const TlCall *end = tree.calls + tree.n_calls * (index + 1) / n_parts;

    for (const TlCall *call = tree.calls + tree.n_calls * index / n_parts; call < end; call++) {
      if (call->self != 0)
        tl_call_groups_gather(&part, tl_call_member(call, call->self, 0, call->count));
    }
  }
  *shared = part;
}

/* It does not depend on the number of threads, since a sum of reals depends on its order. */
static gsize
count_parts(const TlCalls *calls)
{
  gsize n_calls = 0;

  for (guint i = 0; i < calls->trees->len; i++)
    n_calls += g_array_index(calls->trees, TlCallArray, i).n_calls;
  return CLAMP(n_calls / CALLS_A_GROUP / calls->function_limit, 1, TL_MAX_CALL_PARTS);
}

/* Leaves in each of the part's groups its place among the members of the whole group. */
static void
add_part(TlCallGroups *whole, TlCallGroups *part)
{
  for (gsize i = 0; i < tl_buffer_count(&part->items, TlCallGroup); i++) {
    TlCallGroup *share = &tl_buffer_items(&part->items, TlCallGroup)[i];
    TlCallGroup *group = tl_call_groups_find(whole, share->node.function);

    if (group->n_members == 0 || share->heaviest > group->heaviest) {
      group->heaviest = share->heaviest;
      group->node.call = group->node.inner = share->node.call;
    }
    share->place = group->n_members;
    group->n_members += share->n_members;
    group->node.total += share->node.total;
    group->node.self += share->node.self;
    group->node.count += share->node.count;
  }
}

void
tl_innermost_calls_weigh(TlInnermostCalls *innermost, TlCallGroups *whole)
{
  *innermost = (TlInnermostCalls){whole, .n_others = count_parts(whole->calls) - 1};
  for (gsize i = 0; i < innermost->n_others; i++)
    tl_call_groups_init(&innermost->others[i], whole->calls, true);
  tl_parallel_for(innermost->n_others + 1, gather_part, innermost);
  for (gsize i = 0; i < innermost->n_others; i++)
    add_part(whole, &innermost->others[i]);
}

static void
start_placing_part(TlCallGroups *whole, TlCallGroups *part, TlCallMember *placed)
{
  for (gsize i = 0; i < tl_buffer_count(&part->items, TlCallGroup); i++) {
    TlCallGroup *share = &tl_buffer_items(&part->items, TlCallGroup)[i];
    guint32 first = tl_call_groups_find(whole, share->node.function)->place;

    share->place = first == TL_NOT_OPENED ? TL_NOT_OPENED : first + share->place;
  }
  tl_call_groups_start_placing(part, placed);
}

void
tl_innermost_calls_place(TlInnermostCalls *innermost, TlCallMember *placed)
{
  if (placed) {
    for (gsize i = 0; i < innermost->n_others; i++)
      start_placing_part(innermost->whole, &innermost->others[i], placed);
    tl_call_groups_start_placing(innermost->whole, placed);
    tl_parallel_for(innermost->n_others + 1, gather_part, innermost);
  }
  for (gsize i = 0; i < innermost->n_others; i++)
    tl_call_groups_clear(&innermost->others[i]);
}
