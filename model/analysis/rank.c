#include "analysis/rank.h"

#include "base/hash.h"

/* Moves the values up to @most to the front, with no branch to mispredict. Returns their number. */
static gsize
partition(gint64 *values, gsize count, gint64 most)
{
  gsize n_front = 0;

  for (gsize i = 0; i < count; i++) {
    gint64 value = values[i];
    values[i] = values[n_front];
    values[n_front] = value;
    n_front += value <= most;
  }
  return n_front;
}

gint64
tl_select_rank(gint64 *values, gsize count, gsize rank)
{
  while (count > 1) {
    gint64 pivot = values[tl_hash_mix(count, rank) % count];
    gsize n_front = partition(values, count, pivot);

    if (rank >= n_front) {
      values += n_front;
      count -= n_front;
      rank -= n_front;
    } else if (n_front < count) {
      count = n_front;
    } else {
      /* The pivot is the greatest, so only setting its equals aside makes progress. */
      count = partition(values, count, pivot - 1);
      if (rank >= count)
        break;
    }
  }
  return values[rank];
}
