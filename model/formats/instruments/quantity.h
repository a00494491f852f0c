/* The weights of a deep copy, which are printed for people: "713.0ms   16.6%", " 73.35 MB". */
#pragma once

#include "formats/text/span.h"

typedef struct {
  /* Rounded to an integer. */
  double amount;
  /* "ns", "cycles" or "bytes"; NULL for a plain number. */
  const char *unit;
} TlXctraceQuantity;

/* A number with no unit is in the one that its column's @title gives, as "Self (ms)" does. */
bool tl_xctrace_parse_quantity(TlSpan cell, TlSpan title, TlXctraceQuantity *quantity);
