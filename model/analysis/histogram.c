#include "analysis/histogram.h"

#include "analysis/slice-walk.h"
#include "base/parallel.h"

#include <math.h>

typedef struct {
  gint64 dur;
  guint32 id;
  guint32 bar;
} Found;

typedef struct {
  const TlScope *scope;
  TlStringId name;
  GCancellable *cancellable;
  GArray *ranges;
  /* The Found items of each range. */
  TlBuffer *batches;
} Work;

typedef struct {
  TlStringId name;
  TlBuffer found;
} Collection;

static inline void
collect_slice(const TlWalkedSlice *slice, gpointer data)
{
  Collection *collection = data;

  if (slice->name == collection->name)
    *tl_buffer_push(&collection->found, Found) = (Found){slice->dur, tl_item_id(slice->item)};
}

static void
collect_batch(gsize index, gpointer data)
{
  Work *work = data;
  Collection collection = {work->name};

  tl_slices_for_each(work->scope, g_array_index(work->ranges, TlTrackRange, index),
                     work->cancellable, collect_slice, &collection);
  work->batches[index] = collection.found;
}

/* Each bar takes an equal factor of what is left, and at least a nanosecond. */
static void
lay_out_bars(TlHistogram *histogram, const Found *found)
{
  gint64 from = G_MAXINT64;
  gint64 longest = 0;

  for (guint32 i = 0; i < histogram->count; i++) {
    from = MIN(from, found[i].dur);
    longest = MAX(longest, found[i].dur);
  }
  for (guint n_left = TL_HISTOGRAM_BARS; from <= longest; n_left--) {
    double next = (double)from * pow(((double)longest + 1) / (double)MAX(from, 1), 1.0 / n_left);
    gint64 to = n_left > 1 && next < (double)longest ? MAX((gint64)next - 1, from) : longest;

    histogram->bars[histogram->n_bars++] = (TlHistogramBar){from, to};
    if (to == longest)
      break;
    from = to + 1;
  }
}

static guint
find_bar(const TlHistogram *histogram, gint64 dur)
{
  guint bar = 0;

  for (guint step = TL_HISTOGRAM_BARS / 2; step > 0; step /= 2)
    bar += bar + step < histogram->n_bars && histogram->bars[bar + step].from <= dur ? step : 0;
  return bar;
}

static void
fill_bars(TlHistogram *histogram, Found *found)
{
  guint32 *ids = tl_buffer_extend(&histogram->ids, histogram->count * sizeof *ids);
  guint32 counts[TL_HISTOGRAM_BARS] = {0};
  const Found *longest[TL_HISTOGRAM_BARS] = {0};

  for (Found *slice = found; slice < found + histogram->count; slice++) {
    slice->bar = find_bar(histogram, slice->dur);
    if (counts[slice->bar]++ == 0 || slice->dur > longest[slice->bar]->dur)
      longest[slice->bar] = slice;
  }
  for (guint i = 0; i < histogram->n_bars; i++) {
    histogram->bars[i].slices = ids;
    histogram->bars[i].count = counts[i] > 0;
    ids += counts[i];
  }
  for (const Found *slice = found; slice < found + histogram->count; slice++) {
    TlHistogramBar *bar = &histogram->bars[slice->bar];
    bar->slices[slice == longest[slice->bar] ? 0 : bar->count++] = slice->id;
  }
}

TlHistogram *
tl_histogram_new(const TlScope *scope, TlStringId name, GCancellable *cancellable)
{
  g_autoptr(GArray) ranges = tl_slice_batches(scope);
  g_autofree TlBuffer *batches = g_new0(TlBuffer, ranges->len);
  g_auto(TlBuffer) found = {0};

  tl_parallel_for(ranges->len, collect_batch, &(Work){scope, name, cancellable, ranges, batches});
  for (guint i = 0; i < ranges->len; i++) {
    if (batches[i].size > 0)
      tl_buffer_append(&found, batches[i].data, batches[i].size);
    tl_buffer_clear(&batches[i]);
  }
  if (g_cancellable_is_cancelled(cancellable))
    return NULL;

  TlHistogram *histogram = g_new0(TlHistogram, 1);
  histogram->trace = tl_trace_ref(scope->trace);
  histogram->name = name;
  histogram->count = tl_buffer_count(&found, Found);
  if (histogram->count > 0) {
    lay_out_bars(histogram, tl_buffer_items(&found, Found));
    fill_bars(histogram, tl_buffer_items(&found, Found));
  }
  return histogram;
}

void
tl_histogram_free(TlHistogram *histogram)
{
  tl_buffer_clear(&histogram->ids);
  tl_trace_unref(histogram->trace);
  g_free(histogram);
}
