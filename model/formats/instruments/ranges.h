/* Finds the range of addresses that holds an address. */
#pragma once

#include "base/memory.h"

typedef struct {
  guint64 start;
  guint64 size;
  /* The caller's. */
  guint32 index;
} TlXctraceRange;

/* @ranges starts as an empty buffer, and is sorted once before the first search. */
void tl_xctrace_ranges_add(TlBuffer *ranges, TlXctraceRange range);
void tl_xctrace_ranges_sort(TlBuffer *ranges);
/* The last range to start at or before @address, if it holds it; else NULL. */
const TlXctraceRange *tl_xctrace_ranges_find(const TlBuffer *ranges, guint64 address);
