/* Groups the calls below one node of a call tree by function. They are gathered twice: to weigh the
 * groups, and then to place the members of those that are to be opened. */
#pragma once

#include "analysis/call-tree.h"

#define TL_NOT_OPENED G_MAXUINT32

typedef struct {
  const TlCall *call;
  double weight;
  /* From @call to the one that the weight is from, which differs only for callers. */
  gint32 inner;
  guint32 count;
  /* These two are @call's, kept here to spare fetching it. An outermost call has no caller: 0. */
  TlFunction function;
  gint32 caller;
} TlCallMember;

static inline TlCallMember
tl_call_member(const TlCall *call, double weight, gint32 inner, guint32 count)
{
  return (TlCallMember){call,  weight,         inner,
                        count, call->function, call->depth > 1 ? call->parent : 0};
}

typedef struct {
  TlCallNode node;
  double heaviest;
  guint32 n_members;
  /* Where its first member goes, or TL_NOT_OPENED. */
  guint32 place;
} TlCallGroup;

typedef struct {
  const TlCalls *calls;
  bool bottom_up;
  TlBuffer items;
  /* By function, its group plus 1; or while placing, where its next member goes. */
  guint32 *numbers;
  /* NULL while weighing. */
  TlCallMember *placed;
} TlCallGroups;

void tl_call_groups_init(TlCallGroups *groups, const TlCalls *calls, bool bottom_up);
void tl_call_groups_clear(TlCallGroups *groups);
/* From now on, members go to their groups' places in @placed. */
void tl_call_groups_start_placing(TlCallGroups *groups, TlCallMember *placed);
/* Makes it ready to weigh what is below another node. */
void tl_call_groups_forget(TlCallGroups *groups);

/* Only while weighing. The group is made if there is none. */
static inline TlCallGroup *
tl_call_groups_find(TlCallGroups *groups, TlFunction function)
{
  if (!groups->numbers[function]) {
    *tl_buffer_push(&groups->items, TlCallGroup) =
        (TlCallGroup){.node.function = function, .place = TL_NOT_OPENED};
    groups->numbers[function] = tl_buffer_count(&groups->items, TlCallGroup);
  }
  return &tl_buffer_items(&groups->items, TlCallGroup)[groups->numbers[function] - 1];
}

G_ALWAYS_INLINE static inline void
tl_call_groups_gather(TlCallGroups *groups, TlCallMember member)
{
  if (groups->placed) {
    guint32 *place = &groups->numbers[member.function];

    if (*place != TL_NOT_OPENED) {
      __builtin_prefetch(&groups->placed[*place + 2], 1);
      groups->placed[(*place)++] = member;
    }
    return;
  }

  TlCallGroup *group = tl_call_groups_find(groups, member.function);
  if (group->n_members++ == 0 || member.weight > group->heaviest) {
    group->heaviest = member.weight;
    group->node.call = member.call;
    group->node.inner = member.call + member.inner;
  }
  group->node.total += member.weight;
  group->node.count += member.count;
  if (!groups->bottom_up)
    group->node.self += member.call->self;
  else if (!member.caller)
    group->node.self += member.weight;
}

#define TL_MAX_CALL_PARTS 8

/* Bottom-up, every call is below the root, so they are gathered in parts, on every core. */
typedef struct {
  /* It is also the first part. */
  TlCallGroups *whole;
  TlCallGroups others[TL_MAX_CALL_PARTS - 1];
  gsize n_others;
} TlInnermostCalls;

void tl_innermost_calls_weigh(TlInnermostCalls *innermost, TlCallGroups *whole);
/* @placed is NULL if no group is opened. Afterwards, only the whole is left. */
void tl_innermost_calls_place(TlInnermostCalls *innermost, TlCallMember *placed);
