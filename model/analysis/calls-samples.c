/* The trace's stacks are a tree already, so samples make one tree with a place for each stack. */
#include "analysis/calls-private.h"

#include <math.h>

/* One thread adds the weights, since a sum of reals depends on their order. */
static void
weigh_stacks(const TlCalls *calls, TlCall *tree, GCancellable *cancellable)
{
  const TlTrace *trace = calls->scope->trace;
  const TlTable *samples = &trace->samples;

  for (guint32 row = 0; row < samples->n_rows; row++) {
    if (row % TL_BLOCK_ROWS == 0 && g_cancellable_is_cancelled(cancellable))
      return;
    if (tl_table_get(samples, TL_SAMPLE_UNIT, row) != calls->source.unit ||
        !tl_scope_has_sample(calls->scope, row))
      continue;

    TlStackId stack = tl_table_get(samples, TL_SAMPLE_STACK, row);
    TlCall *call = &tree[stack ? trace->stacks[stack].path : trace->stack_limit];
    double weight = tl_cell_to_real(tl_table_get(samples, TL_SAMPLE_WEIGHT, row));

    weight = isfinite(weight) ? weight : 0;
    call->self += weight;
    tl_call_count(call, 1, row, (float)CLAMP(weight, -G_MAXFLOAT, G_MAXFLOAT));
  }
}

void
tl_calls_merge_samples(TlCalls *calls, GCancellable *cancellable)
{
  const TlTrace *trace = calls->scope->trace;
  /* The last place is for samples with no backtrace. */
  TlCall *tree = tl_arena_alloc(calls->arena, (trace->stack_limit + 1) * sizeof *tree);

  calls->function_limit = trace->frame_limit;
  weigh_stacks(calls, tree, cancellable);

  for (TlStackId id = trace->stack_limit; id > 0; id--) {
    const TlStack *stack = &trace->stacks[id % trace->stack_limit];
    TlCall *call = &tree[id];
    TlCall *parent = &tree[trace->stacks[stack->parent].path];

    if (call->count == 0)
      continue;
    tl_call_adopt(parent, call);
    call->depth = stack->depth + 1;
    call->function = trace->functions[stack->frame];
    call->total += call->self;
    parent->total += call->total;
    tl_call_count(parent, call->count, call->example, call->example_weight);
  }
  if (tree->child)
    g_array_append_vals(calls->trees, (&(TlCallArray){tree, trace->stack_limit + 1}), 1);
}
