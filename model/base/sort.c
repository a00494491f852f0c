/* A merge sort that moves only the part of two runs that overlaps. qsort() is not stable, and
 * neither it nor GLib's sort gains from order that is already there. */
#include "base/sort.h"

#include "base/memory.h"

#define INSERTION_LIMIT 16

static inline bool
before(const TlSortKey *a, const TlSortKey *b)
{
  return a->major < b->major || (a->major == b->major && a->minor < b->minor);
}

static void
insertion_sort(TlSortKey *keys, gsize count)
{
  for (gsize i = 1; i < count; i++) {
    TlSortKey key = keys[i];
    gsize at = i;
    for (; at > 0 && before(&key, &keys[at - 1]); at--)
      keys[at] = keys[at - 1];
    keys[at] = key;
  }
}

static TlSortKey *
first_after(TlSortKey *keys, gsize count, const TlSortKey *key)
{
  while (count > 0) {
    gsize half = count / 2;
    if (before(key, &keys[half])) {
      count = half;
    } else {
      keys += half + 1;
      count -= half + 1;
    }
  }
  return keys;
}

static void
merge(TlSortKey *begin, TlSortKey *right, const TlSortKey *end, TlBuffer *scratch)
{
  TlSortKey *out = first_after(begin, right - begin, right);
  gsize n_left = right - out;
  TlSortKey *left = tl_buffer_reserve(scratch, n_left * sizeof *left);
  const TlSortKey *left_end = left + n_left;

  memcpy(left, out, n_left * sizeof *left);
  while (left < left_end && right < end)
    *out++ = before(right, left) ? *right++ : *left++;
  memcpy(out, left, (left_end - left) * sizeof *left);
}

static void
merge_sort(TlSortKey *keys, gsize count, TlBuffer *scratch)
{
  if (count <= INSERTION_LIMIT) {
    insertion_sort(keys, count);
    return;
  }

  gsize half = count / 2;
  merge_sort(keys, half, scratch);
  merge_sort(keys + half, count - half, scratch);
  if (before(&keys[half], &keys[half - 1]))
    merge(keys, keys + half, keys + count, scratch);
}

void
tl_sort_keys(TlSortKey *keys, gsize count)
{
  g_auto(TlBuffer) scratch = {0};

  merge_sort(keys, count, &scratch);
}
