/* Each batch of tracks is tallied by name. The counts then say where every duration goes in one
 * array grouped by name, from which the percentiles are picked. */
#include "analysis/slice-statistics.h"

#include "analysis/rank.h"
#include "analysis/slice-walk.h"
#include "base/parallel.h"
#include "base/processor.h"
#include "base/sort.h"

#define NAMES_A_JOB 64

typedef struct {
  __int128 total;
  __int128 self;
  __int128 sum;
  gint64 longest;
  TlItem longest_item;
  TlStringId name;
  guint32 count;
  /* Where the last slice that counted in the total was. */
  guint32 outermost_depth;
  /* Where its next duration goes. */
  guint32 place;
} Tally;

typedef struct {
  TlBuffer tallies;
  /* By name, its tally plus 1. */
  guint32 *numbers;
} Tallies;

typedef struct {
  const TlScope *scope;
  GCancellable *cancellable;
  GArray *ranges;
  /* The Tally items of each range. */
  TlBuffer *batches;
  Tallies all;
  gint64 *durations;
  /* For each row, the number of its tally. */
  const TlSortPair *order;
  GArray *rows;
} Work;

static inline Tally *
find_tally(Tallies *tallies, TlStringId name)
{
  guint32 *number = &tallies->numbers[name];

  if (G_UNLIKELY(!*number)) {
    *tl_buffer_push(&tallies->tallies, Tally) =
        (Tally){.name = name, .longest = -1, .outermost_depth = G_MAXUINT32};
    *number = tl_buffer_count(&tallies->tallies, Tally);
  }
  return &tl_buffer_items(&tallies->tallies, Tally)[*number - 1];
}

/* Untouched pages cost nothing, so an array by name suits even a batch that has few names. */
static guint32 *
new_array_by_name(const TlScope *scope)
{
  return g_new0(guint32, tl_interner_limit(&scope->trace->strings));
}

static inline void
offer_longest(Tally *tally, gint64 dur, TlItem item)
{
  if (dur > tally->longest) {
    tally->longest = dur;
    tally->longest_item = item;
  }
}

/* @path has the tallies of the slices that are open, by depth. */
static inline void
tally_slice(Tallies *batch, guint32 *path, const TlWalkedSlice *slice)
{
  Tally *tally = find_tally(batch, slice->name);
  Tally *first = tl_buffer_items(&batch->tallies, Tally);

  path[slice->depth] = tally - first;

  /* With no branch, since recursion cannot be predicted. */
  guint32 outermost = MIN(tally->outermost_depth, slice->depth);
  outermost += (slice->depth - outermost) * (path[outermost] != path[slice->depth]);
  tally->outermost_depth = outermost;
  tally->total += slice->dur * (outermost == slice->depth);
  tally->count++;
  tally->sum += slice->dur;
  tally->self += slice->dur;
  if (slice->depth > 0)
    first[path[slice->depth - 1]].self -= slice->dur;
  offer_longest(tally, slice->dur, slice->item);
}

TL_FOR_EACH_PROCESSOR
static void
tally_batch(gsize index, gpointer data)
{
  Work *work = data;
  g_autofree guint32 *numbers = new_array_by_name(work->scope);
  Tallies batch = {.numbers = numbers};
  g_auto(TlSliceWalk) walk;
  g_auto(TlBuffer) buffer = {0};
  TlWalkedSlice slice;

  tl_slice_walk_init(&walk, work->scope, g_array_index(work->ranges, TlTrackRange, index),
                     work->cancellable);
  for (guint32 n_lanes; (n_lanes = tl_slice_walk_next_track(&walk));) {
    guint32 *path = tl_buffer_reserve(&buffer, n_lanes * sizeof *path);
    while (tl_slice_walk_next(&walk, &slice))
      tally_slice(&batch, path, &slice);
  }
  work->batches[index] = batch.tallies;
}

/* Leaves in each of the batch's tallies its place among the durations of its name. */
static void
merge_batch(Tallies *all, TlBuffer *batch)
{
  for (gsize i = 0; i < tl_buffer_count(batch, Tally); i++) {
    Tally *part = &tl_buffer_items(batch, Tally)[i];
    Tally *whole = find_tally(all, part->name);

    part->place = whole->count;
    whole->count += part->count;
    whole->total += part->total;
    whole->self += part->self;
    whole->sum += part->sum;
    offer_longest(whole, part->longest, part->longest_item);
  }
}

/* Returns the number of slices. */
static gsize
place_names(Tallies *all)
{
  gsize count = 0;

  for (gsize i = 0; i < tl_buffer_count(&all->tallies, Tally); i++) {
    Tally *tally = &tl_buffer_items(&all->tallies, Tally)[i];
    tally->place = count;
    count += tally->count;
  }
  return count;
}

typedef struct {
  gint64 *durations;
  /* By name. */
  guint32 *places;
} Placing;

static inline void
place_slice(const TlWalkedSlice *slice, gpointer data)
{
  Placing *placing = data;

  placing->durations[placing->places[slice->name]++] = slice->dur;
}

TL_FOR_EACH_PROCESSOR
static void
place_batch(gsize index, gpointer data)
{
  Work *work = data;
  const TlBuffer *batch = &work->batches[index];
  g_autofree guint32 *places = new_array_by_name(work->scope);

  for (gsize i = 0; i < tl_buffer_count(batch, Tally); i++) {
    const Tally *part = &tl_buffer_items(batch, Tally)[i];
    places[part->name] = find_tally(&work->all, part->name)->place + part->place;
  }
  tl_slices_for_each(work->scope, g_array_index(work->ranges, TlTrackRange, index),
                     work->cancellable, place_slice, &(Placing){work->durations, places});
}

static TlSliceStatistic
summarise(const Tally *tally, gint64 *durations)
{
  gsize high_rank = tl_percentile_rank(tally->count, 99);
  gint64 percentile_99 = tl_select_rank(durations, tally->count, high_rank);

  return (TlSliceStatistic){
      .name = tally->name,
      .count = tally->count,
      .total = MIN(tally->total, G_MAXINT64),
      .self = MIN(tally->self, G_MAXINT64),
      .mean = (double)tally->sum / tally->count,
      .median = tl_select_rank(durations, high_rank + 1, tl_percentile_rank(tally->count, 50)),
      .percentile_99 = percentile_99,
      .longest = tally->longest,
      .longest_item = tally->longest_item,
  };
}

static void
summarise_names(gsize index, gpointer data)
{
  Work *work = data;
  gsize end = MIN((index + 1) * NAMES_A_JOB, work->rows->len);

  for (gsize i = index * NAMES_A_JOB; i < end; i++) {
    const Tally *tally = &tl_buffer_items(&work->all.tallies, Tally)[work->order[i].value];

    if (g_cancellable_is_cancelled(work->cancellable))
      return;
    g_array_index(work->rows, TlSliceStatistic, i) =
        summarise(tally, work->durations + tally->place);
  }
}

/* By self time, the greatest first. */
static const TlSortPair *
order_tallies(const TlBuffer *tallies, TlBuffer *room)
{
  gsize count = tl_buffer_count(tallies, Tally);
  TlSortPair *pairs = tl_buffer_extend(room, 2 * count * sizeof *pairs);

  for (gsize i = 0; i < count; i++)
    pairs[i] = (TlSortPair){~(gint64)MIN(tl_buffer_items(tallies, Tally)[i].self, G_MAXINT64), i};
  return tl_sort_pairs(pairs, pairs + count, count);
}

/* A walk that was cancelled stops anywhere, so each step needs all of the one before. */
static void
run_steps(Work *work)
{
  g_auto(TlBuffer) durations = {0};
  g_auto(TlBuffer) order = {0};

  tl_parallel_for(work->ranges->len, tally_batch, work);
  if (g_cancellable_is_cancelled(work->cancellable))
    return;

  for (guint i = 0; i < work->ranges->len; i++)
    merge_batch(&work->all, &work->batches[i]);
  work->durations = tl_buffer_extend(&durations, place_names(&work->all) * sizeof(gint64));
  tl_parallel_for(work->ranges->len, place_batch, work);

  work->order = order_tallies(&work->all.tallies, &order);
  g_array_set_size(work->rows, tl_buffer_count(&work->all.tallies, Tally));
  tl_parallel_for(work->rows->len / NAMES_A_JOB + 1, summarise_names, work);
}

GArray *
tl_slice_statistics(const TlScope *scope, GCancellable *cancellable)
{
  g_autoptr(GArray) ranges = tl_slice_batches(scope);
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(TlSliceStatistic));
  g_autofree TlBuffer *batches = g_new0(TlBuffer, ranges->len);
  g_autofree guint32 *numbers = new_array_by_name(scope);
  Work work = {scope, cancellable, ranges, batches, .all.numbers = numbers, .rows = rows};

  run_steps(&work);
  for (guint i = 0; i < ranges->len; i++)
    tl_buffer_clear(&batches[i]);
  tl_buffer_clear(&work.all.tallies);
  return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&rows);
}
