#pragma once

#include "store/trace.h"

typedef struct {
  const char *title;
  const char *sql;
} TlQueryExample;

/* Returns the TlQueryExample items that are about what the trace has, with translated titles. */
GArray *tl_query_examples(const TlTrace *trace);
