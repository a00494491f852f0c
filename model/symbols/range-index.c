#include "symbols/range-index.h"

#include <stdlib.h>

void
tl_range_index_clear(TlRangeIndex *index)
{
  tl_buffer_clear(&index->ranges);
}

void
tl_range_index_add(TlRangeIndex *index, guint64 start, guint64 end, guint64 value)
{
  if (start < end)
    *tl_buffer_push(&index->ranges, TlIndexedRange) = (TlIndexedRange){start, end, value};
}

static int
compare_ranges(const void *first, const void *second)
{
  const TlIndexedRange *a = first;
  const TlIndexedRange *b = second;

  if (a->start != b->start)
    return a->start < b->start ? -1 : 1;
  if (a->end != b->end)
    return a->end > b->end ? -1 : 1;
  return (a->value > b->value) - (a->value < b->value);
}

/* From the range numbered @number outwards, the number of the first that ends after @address. */
static gsize
find_open(const TlIndexedRange *ranges, gsize number, guint64 address)
{
  while (number && ranges[number - 1].end <= address)
    number = ranges[number - 1].outer;
  return number;
}

void
tl_range_index_sort(TlRangeIndex *index)
{
  TlIndexedRange *ranges = tl_buffer_items(&index->ranges, TlIndexedRange);
  gsize count = tl_buffer_count(&index->ranges, TlIndexedRange);

  if (count)
    qsort(ranges, count, sizeof *ranges, compare_ranges);
  for (gsize i = 0; i < count; i++)
    ranges[i].outer = find_open(ranges, i, ranges[i].start);
}

const TlIndexedRange *
tl_range_index_find(const TlRangeIndex *index, guint64 address)
{
  const TlIndexedRange *ranges = tl_buffer_items(&index->ranges, TlIndexedRange);
  gsize low = 0;

  for (gsize high = tl_buffer_count(&index->ranges, TlIndexedRange); low < high;) {
    gsize middle = low + (high - low) / 2;

    if (ranges[middle].start <= address)
      low = middle + 1;
    else
      high = middle;
  }

  gsize number = find_open(ranges, low, address);
  return number ? &ranges[number - 1] : NULL;
}
