#pragma once

#include "analysis/calls.h"

/* Each adds the trees. */
void tl_calls_merge_slices(TlCalls *calls, GCancellable *cancellable);
void tl_calls_merge_samples(TlCalls *calls, GCancellable *cancellable);

static inline void
tl_call_adopt(TlCall *parent, TlCall *child)
{
  child->depth = parent->depth + 1;
  child->parent = parent - child;
  child->sibling = parent->child ? parent + parent->child - child : 0;
  parent->child = child - parent;
}

/* Counts @count more slices or samples, of which @example is the heaviest. */
static inline void
tl_call_count(TlCall *call, guint32 count, guint32 example, float weight)
{
  if (call->count == 0 || weight > call->example_weight) {
    call->example = example;
    call->example_weight = weight;
  }
  call->count += count;
}
