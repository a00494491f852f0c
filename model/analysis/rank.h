#pragma once

#include <glib.h>

/* The place from 0, among @count sorted values, of the first with @percent of them at or below it.
 */
static inline gsize
tl_percentile_rank(gsize count, guint percent)
{
  return (count * percent + 99) / 100 - 1;
}

/* Returns the value that sorting would put at @rank, and puts it there, with none greater before it
 * and none less after it. It takes linear time. The values are not negative. */
gint64 tl_select_rank(gint64 *values, gsize count, gsize rank);
