#include "analysis/function-statistics.h"

typedef struct {
  GArray *rows;
  /* From a function or name to its row, plus 1. */
  TlMap numbers;
  /* By row, the depth of the last call that counted in its total. */
  TlBuffer outermost_depths;
  /* By depth, the rows of the calls above the current one. */
  TlBuffer path;
} Tallies;

static guint32
find_row(Tallies *tallies, guint32 key, const TlCall *call)
{
  guint32 *number = tl_map_slot(&tallies->numbers, key);

  if (!*number) {
    g_array_append_vals(tallies->rows, &(TlFunctionStatistic){call->function, .example = call}, 1);
    *tl_buffer_push(&tallies->outermost_depths, guint32) = G_MAXUINT32;
    *number = tallies->rows->len;
  }
  return *number - 1;
}

static void
tally_call(Tallies *tallies, guint32 key, const TlCall *call)
{
  guint32 index = find_row(tallies, key, call);
  TlFunctionStatistic *row = &g_array_index(tallies->rows, TlFunctionStatistic, index);
  guint32 *outermost = &tl_buffer_items(&tallies->outermost_depths, guint32)[index];
  guint32 depth = call->depth - 1;

  tallies->path.size = depth * sizeof(guint32);
  *tl_buffer_push(&tallies->path, guint32) = index;
  row->self += call->self;
  if (*outermost < depth && tl_buffer_items(&tallies->path, guint32)[*outermost] == index)
    return;

  *outermost = depth;
  row->count += call->count;
  row->total += call->total;
  if (call->total > row->example->total)
    row->example = call;
}

static int
compare_rows(gconstpointer a, gconstpointer b)
{
  const TlFunctionStatistic *first = a;
  const TlFunctionStatistic *second = b;

  if (first->self != second->self)
    return first->self < second->self ? 1 : -1;
  return (first->total < second->total) - (first->total > second->total);
}

GArray *
tl_function_statistics(const TlCalls *calls, TlGrouping grouping, GCancellable *cancellable)
{
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(TlFunctionStatistic));
  bool by_frame_name = grouping == TL_GROUP_BY_NAME && calls->source.samples;
  Tallies tallies = {rows};
  TlCallWalk walk = {calls};

  while (tl_call_walk_next(&walk, true) && !g_cancellable_is_cancelled(cancellable)) {
    TlFunction function = walk.call->function;
    tally_call(&tallies, by_frame_name ? tl_calls_frame(calls, function)->name : function,
               walk.call);
  }
  tl_map_clear(&tallies.numbers);
  tl_buffer_clear(&tallies.outermost_depths);
  tl_buffer_clear(&tallies.path);
  if (g_cancellable_is_cancelled(cancellable))
    return NULL;

  g_array_sort(rows, compare_rows);
  return g_steal_pointer(&rows);
}
