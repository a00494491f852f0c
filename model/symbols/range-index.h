/* Finds the innermost of a fixed set of address ranges. All zeros is an empty index. */
#pragma once

#include "base/memory.h"

typedef struct {
  guint64 start;
  guint64 end;
  guint64 value;
  /* The number, from 1, of the last earlier range that is still open at this one's start. */
  gsize outer;
} TlIndexedRange;

typedef struct {
  TlBuffer ranges;
} TlRangeIndex;

void tl_range_index_clear(TlRangeIndex *index);

/* Ignores an empty range. */
void tl_range_index_add(TlRangeIndex *index, guint64 start, guint64 end, guint64 value);
/* Call it between adding and finding. Of equal ranges, the one with the highest value is found. */
void tl_range_index_sort(TlRangeIndex *index);
/* Returns NULL if no range holds @address. */
const TlIndexedRange *tl_range_index_find(const TlRangeIndex *index, guint64 address);
