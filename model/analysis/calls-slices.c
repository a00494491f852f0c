/* Each track of slices makes one tree. */
#include "analysis/calls-private.h"
#include "analysis/slice-walk.h"
#include "base/parallel.h"
#include "base/processor.h"

/* Most calls have few children, and looking at each is quicker than hashing. */
#define FEW_CHILDREN 8

typedef struct {
  TlCalls *calls;
  GCancellable *cancellable;
  GArray *ranges;
  /* By track. */
  TlCallArray *trees;
} Work;

typedef struct {
  TlBuffer calls;
  /* From a parent and a name to the child, for those that later siblings have pushed back. */
  TlMap older_children;
} Tree;

G_ALWAYS_INLINE static inline guint32
find_child(Tree *tree, guint32 parent, TlStringId name)
{
  TlCall *calls = tl_buffer_items(&tree->calls, TlCall);
  const TlCall *child = tl_call_follow(&calls[parent], calls[parent].child);

  for (guint n_seen = 1; child; child = tl_call_follow(child, child->sibling), n_seen++) {
    if (child->function == name)
      return child - calls;
    if (n_seen < FEW_CHILDREN)
      continue;

    guint32 older = tl_map_get(&tree->older_children, tl_map_pair(parent, name));
    if (older)
      return older;
    *tl_map_slot(&tree->older_children, tl_map_pair(parent, child->function)) = child - calls;
    break;
  }

  TlCall *added = tl_buffer_push(&tree->calls, TlCall);
  calls = tl_buffer_items(&tree->calls, TlCall);
  *added = (TlCall){.function = name};
  tl_call_adopt(&calls[parent], added);
  return added - calls;
}

/* @path is for the calls that are open, by depth. */
G_ALWAYS_INLINE static inline void
merge_track(Tree *tree, TlSliceWalk *walk, guint32 *path)
{
  TlWalkedSlice slice;

  *tl_buffer_push(&tree->calls, TlCall) = (TlCall){0};
  path[0] = 0;
  while (tl_slice_walk_next(walk, &slice)) {
    guint32 index = find_child(tree, path[slice.depth], slice.name);
    TlCall *call = &tl_buffer_items(&tree->calls, TlCall)[index];
    double dur = (double)slice.dur;

    path[slice.depth + 1] = index;
    call->total += dur;
    call->self += dur;
    call[call->parent].self -= dur;
    tl_call_count(call, 1, tl_item_id(slice.item), (float)dur);
  }

  TlCall *root = tl_buffer_items(&tree->calls, TlCall);
  root->total = -root->self;
  root->self = 0;
}

TL_FOR_EACH_PROCESSOR
static void
merge_batch(gsize index, gpointer data)
{
  Work *work = data;
  g_auto(TlSliceWalk) walk;
  g_auto(TlBuffer) path = {0};
  Tree tree = {0};

  tl_slice_walk_init(&walk, work->calls->scope, g_array_index(work->ranges, TlTrackRange, index),
                     work->cancellable);
  for (guint32 n_lanes; (n_lanes = tl_slice_walk_next_track(&walk));) {
    merge_track(&tree, &walk, tl_buffer_reserve(&path, (n_lanes + 1) * sizeof(guint32)));

    TlCall *kept = tl_arena_alloc(work->calls->arena, tree.calls.size);
    memcpy(kept, tree.calls.data, tree.calls.size);
    work->trees[walk.tracks.first - 1] = (TlCallArray){kept, tl_buffer_count(&tree.calls, TlCall)};
    tree.calls.size = 0;
    tl_map_clear(&tree.older_children);
  }
  tl_buffer_clear(&tree.calls);
}

void
tl_calls_merge_slices(TlCalls *calls, GCancellable *cancellable)
{
  const TlTrace *trace = calls->scope->trace;
  g_autoptr(GArray) ranges = tl_slice_batches(calls->scope);
  g_autofree TlCallArray *trees = g_new0(TlCallArray, trace->track_limit);

  calls->function_limit = tl_interner_limit(&trace->strings);
  tl_parallel_for(ranges->len, merge_batch, &(Work){calls, cancellable, ranges, trees});
  for (TlTrackId id = 1; id < trace->track_limit; id++) {
    if (trees[id].n_calls > 1)
      g_array_append_val(calls->trees, trees[id]);
  }
}
