#pragma once

#include <glib.h>
#include <stdbool.h>

/* Stands for one row while rows are put in order. */
typedef struct {
  gint64 major;
  gint64 minor;
  guint32 row;
  /* The caller's own; it has no part in the order. */
  guint32 extra;
} TlSortKey;

static inline bool
tl_sort_key_before(const TlSortKey *a, const TlSortKey *b)
{
  return a->major < b->major || (a->major == b->major && a->minor < b->minor);
}

/* A stable sort by major, then minor. It is close to linear on keys that are nearly in order, as
 * the events of a trace are. */
void tl_sort_keys(TlSortKey *keys, gsize count);

typedef struct {
  gint64 key;
  guint64 value;
} TlSortPair;

/* A stable sort by key, whose time does not depend on the order that is there. @scratch has room
 * for as many pairs. Returns whichever of the two holds the result. */
TlSortPair *tl_sort_pairs(TlSortPair *pairs, TlSortPair *scratch, gsize count);
