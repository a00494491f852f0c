#include "formats/instruments/ranges.h"

void
tl_xctrace_ranges_add(TlBuffer *ranges, TlXctraceRange range)
{
  if (range.size > 0)
    *tl_buffer_push(ranges, TlXctraceRange) = range;
}

static int
compare_starts(gconstpointer a, gconstpointer b, gpointer data)
{
  const TlXctraceRange *first = a;
  const TlXctraceRange *second = b;

  return (first->start > second->start) - (first->start < second->start);
}

void
tl_xctrace_ranges_sort(TlBuffer *ranges)
{
  if (ranges->size > 0)
    g_qsort_with_data(ranges->data, (int)tl_buffer_count(ranges, TlXctraceRange),
                      sizeof(TlXctraceRange), compare_starts, NULL);
}

const TlXctraceRange *
tl_xctrace_ranges_find(const TlBuffer *ranges, guint64 address)
{
  const TlXctraceRange *items = tl_buffer_items(ranges, TlXctraceRange);
  gsize low = 0;
  gsize high = tl_buffer_count(ranges, TlXctraceRange);

  while (low < high) {
    gsize middle = low + (high - low) / 2;
    if (items[middle].start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low > 0 && address - items[low - 1].start < items[low - 1].size ? &items[low - 1] : NULL;
}
