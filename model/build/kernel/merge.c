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

static void
push(TlMerge *merge, TlMerged item)
{
  gsize at = merge->heap_size++;

  for (; at > 0 && precedes(&item, &merge->heap[(at - 1) / 2]); at = (at - 1) / 2)
    merge->heap[at] = merge->heap[(at - 1) / 2];
  merge->heap[at] = item;
}

static inline void
replace_top(TlMerged *heap, gsize size, TlMerged item)
{
  gsize at = 0;

  for (gsize child = 1; child < size; child = 2 * at + 1) {
    if (child + 1 < size)
      child += precedes(&heap[child + 1], &heap[child]);
    if (precedes(&item, &heap[child]))
      break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = item;
}

static inline void
join_due_runs(TlMerge *merge)
{
  for (; merge->n_joined < merge->n_runs; merge->n_joined++) {
    const TlSortKey *next = &merge->waiting[merge->n_joined];

    if (merge->heap_size > 0 && next->major > merge->heap[0].ts)
      break;
    push(merge, (TlMerged){.ts = next->major, .run = next->row});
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

    if (++next.row < rows->n_rows)
      next.ts = tl_table_get(rows, TL_STAGED_TS, next.row);
    else
      next = merge->heap[--merge->heap_size];
    replace_top(merge->heap, merge->heap_size, next);
  }
  return capacity;
}
