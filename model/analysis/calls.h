/* The slices or samples of a scope, merged into trees of call paths. Flame graphs and statistics by
 * function are both made from this, and it never changes. */
#pragma once

#include "analysis/call-sources.h"
#include "base/units.h"

#include <gio/gio.h>

/* What a call is to: a slice's TlStringId, or the TlFrameId that stands for a function. 0 is a
 * slice with no name or a sample with no backtrace. */
typedef guint32 TlFunction;

/* All the slices or samples of one tree that have the same functions above them. */
typedef struct {
  double self;
  double total;
  TlFunction function;
  guint32 count;
  /* The root's is 0. A root stands for no call: its children are the outermost ones. */
  guint32 depth;
  /* Distances within the tree's array, which are 0 for none. */
  gint32 parent;
  gint32 child;
  gint32 sibling;
  /* The id of the longest slice, or the row of the heaviest sample. */
  guint32 example;
  float example_weight;
} TlCall;

/* One tree, with its root first. Places that are not linked into it are blank. */
typedef struct {
  const TlCall *calls;
  gsize n_calls;
} TlCallArray;

typedef struct {
  TlScope *scope;
  TlCallSource source;
  double total;
  /* One more than the highest TlFunction that there can be. */
  guint32 function_limit;
  /* By TlFunction, if a comparison has renumbered the functions, which then have no frames. */
  const char **names;
  /* TlCallArray items. One path can be in several. */
  GArray *trees;
  TlArena *arena;
} TlCalls;

/* Returns NULL if it was cancelled. */
TlCalls *tl_calls_new(TlScope *scope, TlCallSource source, GCancellable *cancellable);
TlCalls *tl_calls_ref(TlCalls *calls);
void tl_calls_unref(TlCalls *calls);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlCalls, tl_calls_unref)

/* Never NULL. */
const char *tl_calls_name(const TlCalls *calls, TlFunction function);
/* The frame that a function was first seen in. A slice's is blank. */
const TlFrame *tl_calls_frame(const TlCalls *calls, TlFunction function);
TlQuantity tl_calls_format(const TlCalls *calls, double weight);

/* Where the timeline shows @call at a moment when @inner, which is @call or below it, was open.
 * There is no item for a root, or for samples with no time. */
TlItem tl_calls_item(const TlCalls *calls, const TlCall *call, const TlCall *inner);
/* Where in the code @call was at that moment: "libc.so.6 · malloc.c:3287", or as much of it as is
 * known. Returns a new string, which can be empty. */
char *tl_calls_describe_place(const TlCalls *calls, const TlCall *call, const TlCall *inner);

static inline const TlCall *
tl_call_follow(const TlCall *call, gint32 distance)
{
  return distance ? call + distance : NULL;
}

/* Goes through a tree from its root, each call before those below it, and then returns NULL. */
static inline const TlCall *
tl_call_next(const TlCall *call, bool descend)
{
  if (descend && call->child)
    return call + call->child;
  while (!call->sibling && call->parent)
    call += call->parent;
  return tl_call_follow(call, call->sibling);
}

/* Goes through all trees, and leaves out their roots. All zeros but @calls is its start. */
typedef struct {
  const TlCalls *calls;
  guint n_entered;
  const TlCall *call;
} TlCallWalk;

/* Unless it is to @descend, it skips what is below the call that it returned last. */
static inline const TlCall *
tl_call_walk_next(TlCallWalk *walk, bool descend)
{
  const GArray *trees = walk->calls->trees;

  walk->call = walk->call ? tl_call_next(walk->call, descend) : NULL;
  while (!walk->call && walk->n_entered < trees->len)
    walk->call = tl_call_next(g_array_index(trees, TlCallArray, walk->n_entered++).calls, true);
  return walk->call;
}
