#include "build/kernel/merge.h"

#include "base/sort.h"

struct TlMerge {
  TlRun *const *runs;
  /* The runs by their first time. One joins the heap only when its turn has come, so that the
   * heap holds just those that overlap: one for each CPU, however long the trace is. */
  TlSortKey *waiting;
  guint32 n_runs;
  guint32 n_joined;
  /* The next record of each run that has joined. */
  TlMerged *heap;
  gsize heap_size;
};

TlMerge *
tl_merge_new(TlRun *const *runs, guint32 n_runs)
{
  TlMerge *merge = g_new0(TlMerge, 1);

  merge->runs = runs;
  merge->n_runs = n_runs;
  merge->heap = g_new(TlMerged, n_runs);
  merge->waiting = g_new(TlSortKey, n_runs);
  for (guint32 run = 0; run < n_runs; run++)
    merge->waiting[run] =
        (TlSortKey){.major = tl_table_get(&runs[run]->rows, TL_STAGED_TS, 0), .row = run};
  tl_sort_keys(merge->waiting, n_runs);
  return merge;
}

void
tl_merge_free(TlMerge *merge)
{
  g_free(merge->waiting);
  g_free(merge->heap);
  g_free(merge);
}

/* Without branches, since which CPU comes next cannot be predicted. */
static inline bool
precedes(const TlMerged *a, const TlMerged *b)
{
  return (a->ts < b->ts) | ((a->ts == b->ts) & (a->run < b->run));
}

static inline void
sift_up(TlMerged *heap, gsize at, TlMerged item)
{
  for (; at > 0 && precedes(&item, &heap[(at - 1) / 2]); at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = item;
}

/* The hole goes all the way down before the item comes up, which leaves one branch to mispredict.
 */
static inline void
replace_top(TlMerged *heap, gsize size, TlMerged item)
{
  gsize at = 0;

  for (gsize child = 1; child < size; child = 2 * at + 1) {
    child += (child + 1 < size) & precedes(&heap[MIN(child + 1, size - 1)], &heap[child]);
    heap[at] = heap[child];
    at = child;
  }
  sift_up(heap, at, item);
}

static inline void
join_due_runs(TlMerge *merge)
{
  for (; merge->n_joined < merge->n_runs; merge->n_joined++) {
    const TlSortKey *next = &merge->waiting[merge->n_joined];

    if (merge->heap_size > 0 && next->major > merge->heap[0].ts)
      break;
    sift_up(merge->heap, merge->heap_size++, (TlMerged){.ts = next->major, .run = next->row});
  }
}

gsize
tl_merge_next(TlMerge *merge, TlMerged *out, gsize capacity)
{
  for (gsize count = 0; count < capacity; count++) {
    join_due_runs(merge);
    if (merge->heap_size == 0)
      return count;

    TlMerged next = out[count] = merge->heap[0];
    const TlTable *rows = &merge->runs[next.run]->rows;

    if (next.row % TL_BLOCK_ROWS == 0)
      tl_table_prefetch(rows, next.row + TL_BLOCK_ROWS);
    if (++next.row < rows->n_rows)
      next.ts = tl_table_get(rows, TL_STAGED_TS, next.row);
    else
      next = merge->heap[--merge->heap_size];
    replace_top(merge->heap, merge->heap_size, next);
  }
  return capacity;
}
