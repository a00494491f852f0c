/* Runs are cut into strides, which are put in the order of their first records. A batch is whatever
 * comes before the first record of some later stride. Its size is thus bounded however the times
 * are spread, and choosing it costs nothing for each record. */
#include "build/kernel/merge.h"

#include "base/sort.h"

#define STRIDE_ROWS 128
/* Enough to make handing a batch over cheap, and few enough to stay in a core's cache. */
#define BATCH_STRIDES 16

/* A run with rows that are not given out yet, though their stride has had its turn. */
typedef struct {
  guint32 run;
  guint32 begin;
} OpenRun;

struct TlMerge {
  TlRun *const *runs;
  /* TlSortPair items: the time of a stride's first row, and its run and that row. */
  TlBuffer stride_room;
  const TlSortPair *next_stride;
  const TlSortPair *strides_end;
  /* For each run, the end of the strides that have had their turn. */
  guint32 *ends;
  GArray *open_runs;
  bool *is_open;
};

TlMerge *
tl_merge_new(TlRun *const *runs, guint32 n_runs)
{
  TlMerge *merge = g_new0(TlMerge, 1);
  TlBuffer *room = &merge->stride_room;

  merge->runs = runs;
  merge->ends = g_new0(guint32, n_runs);
  merge->is_open = g_new0(bool, n_runs);
  merge->open_runs = g_array_new(FALSE, FALSE, sizeof(OpenRun));
  for (guint32 run = 0; run < n_runs; run++)
    for (guint32 row = 0; row < runs[run]->rows.n_rows; row += STRIDE_ROWS)
      *tl_buffer_push(room, TlSortPair) =
          (TlSortPair){tl_table_get(&runs[run]->rows, TL_STAGED_TS, row), tl_map_pair(run, row)};

  gsize count = tl_buffer_count(room, TlSortPair);
  TlSortPair *scratch = tl_buffer_reserve(room, room->size);
  merge->next_stride = tl_sort_pairs(tl_buffer_items(room, TlSortPair), scratch, count);
  merge->strides_end = merge->next_stride + count;
  return merge;
}

void
tl_merge_free(TlMerge *merge)
{
  tl_buffer_clear(&merge->stride_room);
  g_free(merge->ends);
  g_array_unref(merge->open_runs);
  g_free(merge->is_open);
  g_free(merge);
}

static guint32
run_of(const TlSortPair *stride)
{
  return stride->value >> 32;
}

static int
compare_runs(gconstpointer a, gconstpointer b)
{
  guint32 left = ((const OpenRun *)a)->run;
  guint32 right = ((const OpenRun *)b)->run;

  return (left > right) - (left < right);
}

static void
admit_strides(TlMerge *merge)
{
  /* A batch looks at every open run, so with many of them it must be larger. */
  gsize count = MAX(BATCH_STRIDES, merge->open_runs->len / 4);
  guint n_open = merge->open_runs->len;

  for (; count > 0 && merge->next_stride < merge->strides_end; count--, merge->next_stride++) {
    OpenRun open = {run_of(merge->next_stride), (guint32)merge->next_stride->value};

    merge->ends[open.run] = MIN(open.begin + STRIDE_ROWS, merge->runs[open.run]->rows.n_rows);
    if (!merge->is_open[open.run])
      g_array_append_val(merge->open_runs, open);
    merge->is_open[open.run] = true;
  }
  if (merge->open_runs->len > n_open)
    g_array_sort(merge->open_runs, compare_runs);
}

/* The end of the run's rows that come before the next stride. */
static guint32
find_end(const TlMerge *merge, OpenRun open)
{
  const TlSortPair *next = merge->next_stride;
  guint32 end = merge->ends[open.run];

  if (next == merge->strides_end)
    return end;

  bool wins_ties = open.run <= run_of(next);
  if (wins_ties && next->key == G_MAXINT64)
    return end;
  return tl_table_lower_bound(&merge->runs[open.run]->rows, TL_STAGED_TS, open.begin, end,
                              next->key + wins_ties);
}

bool
tl_merge_next(TlMerge *merge, TlBuffer *batch)
{
  guint n_kept = 0;

  batch->size = 0;
  admit_strides(merge);
  for (guint i = 0; i < merge->open_runs->len; i++) {
    OpenRun open = g_array_index(merge->open_runs, OpenRun, i);
    TlRunRows rows = {merge->runs[open.run], open.begin, find_end(merge, open)};

    if (rows.end > rows.begin)
      *tl_buffer_push(batch, TlRunRows) = rows;
    merge->is_open[open.run] = rows.end < merge->ends[open.run];
    if (merge->is_open[open.run])
      g_array_index(merge->open_runs, OpenRun, n_kept++) = (OpenRun){open.run, rows.end};
  }
  g_array_set_size(merge->open_runs, n_kept);
  return batch->size > 0;
}
