/* What leads to an item and what it leads to: flows between slices, wakeups between threads. */
#pragma once

#include "store/states.h"

typedef struct {
  TlItem from;
  gint64 from_ts;
  TlItem to;
  gint64 to_ts;
} TlLink;

/* The most that one item has in each direction; beyond it, arrows say nothing. */
#define TL_MAX_LINKS 200

/* Returns TlLink items: those that reach @item, then those that leave it. */
GArray *tl_links_of(const TlTrace *trace, TlItem item);
