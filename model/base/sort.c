/* A merge sort that moves only the part of two runs that overlaps. qsort() is not stable, and
 * neither it nor GLib's sort gains from order that is already there. */
#include "base/sort.h"

#include "base/memory.h"

#define INSERTION_LIMIT 16
#define PAIR_INSERTION_LIMIT 96
#define MAX_DIGIT_BITS 9

static void
insertion_sort(TlSortKey *keys, gsize count)
{
  for (gsize i = 1; i < count; i++) {
    TlSortKey key = keys[i];
    gsize at = i;
    for (; at > 0 && tl_sort_key_before(&key, &keys[at - 1]); at--)
      keys[at] = keys[at - 1];
    keys[at] = key;
  }
}

/* How many of the sorted @keys come before @key, or with @ties, do not come after it. */
static gsize
count_before(const TlSortKey *keys, gsize count, const TlSortKey *key, bool ties)
{
  gsize low = 0;

  while (low < count) {
    gsize middle = low + (count - low) / 2;
    if (ties ? !tl_sort_key_before(key, &keys[middle]) : tl_sort_key_before(&keys[middle], key))
      low = middle + 1;
    else
      count = middle;
  }
  return low;
}

static void
merge_forward(TlSortKey *out, gsize n_left, gsize n_right, TlSortKey *scratch)
{
  const TlSortKey *left = memcpy(scratch, out, n_left * sizeof *out);
  const TlSortKey *left_end = left + n_left;
  const TlSortKey *right = out + n_left;
  const TlSortKey *right_end = right + n_right;

  while (right < right_end)
    *out++ = tl_sort_key_before(right, left) ? *right++ : *left++;
  memcpy(out, left, (left_end - left) * sizeof *out);
}

static void
merge_backward(TlSortKey *begin, gsize n_left, gsize n_right, TlSortKey *scratch)
{
  const TlSortKey *left = begin + n_left;
  const TlSortKey *right = scratch + n_right;
  TlSortKey *out = begin + n_left + n_right;

  memcpy(scratch, left, n_right * sizeof *out);
  while (left > begin)
    *--out = tl_sort_key_before(right - 1, left - 1) ? *--left : *--right;
  memcpy(begin, scratch, (right - scratch) * sizeof *out);
}

/* Sets aside the shorter side of the overlap. One long slice that is written last goes before all
 * the others, and must not cost a copy of them. Within the overlap, the first key on the right goes
 * first and the last on the left goes last, so each merge need watch only one end. */
static void
merge(TlSortKey *keys, gsize half, gsize count, TlBuffer *scratch)
{
  TlSortKey *right = keys + half;
  gsize n_left = half - count_before(keys, half, right, true);
  gsize n_right = count_before(right, count - half, right - 1, false);
  TlSortKey *room = tl_buffer_reserve(scratch, MIN(n_left, n_right) * sizeof *room);

  if (n_left <= n_right)
    merge_forward(right - n_left, n_left, n_right, room);
  else
    merge_backward(right - n_left, n_left, n_right, room);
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
  if (tl_sort_key_before(&keys[half], &keys[half - 1]))
    merge(keys, half, count, scratch);
}

void
tl_sort_keys(TlSortKey *keys, gsize count)
{
  g_auto(TlBuffer) scratch = {0};

  merge_sort(keys, count, &scratch);
}

static void
sort_by_digit(const TlSortPair *from, TlSortPair *to, gsize count, guint64 least, guint shift,
              guint bits)
{
  gsize places[1 << MAX_DIGIT_BITS];
  gsize mask = ((gsize)1 << bits) - 1;
  gsize total = 0;

  memset(places, 0, (mask + 1) * sizeof *places);
  for (gsize i = 0; i < count; i++)
    places[((guint64)from[i].key - least) >> shift & mask]++;
  for (gsize digit = 0; digit <= mask; digit++) {
    total += places[digit];
    places[digit] = total - places[digit];
  }
  for (gsize i = 0; i < count; i++)
    to[places[((guint64)from[i].key - least) >> shift & mask]++] = from[i];
}

static void
insert_pairs(TlSortPair *pairs, gsize count)
{
  for (gsize i = 1; i < count; i++) {
    TlSortPair pair = pairs[i];
    gsize at = i;

    for (; at > 0 && pair.key < pairs[at - 1].key; at--)
      pairs[at] = pairs[at - 1];
    pairs[at] = pair;
  }
}

/* A radix sort over the bits in which the keys differ. */
TlSortPair *
tl_sort_pairs(TlSortPair *pairs, TlSortPair *scratch, gsize count)
{
  gint64 least = G_MAXINT64;
  gint64 greatest = G_MININT64;
  bool is_sorted = true;

  for (gsize i = 0; i < count; i++) {
    is_sorted &= pairs[i].key >= greatest;
    least = MIN(least, pairs[i].key);
    greatest = MAX(greatest, pairs[i].key);
  }
  if (is_sorted)
    return pairs;
  if (count <= PAIR_INSERTION_LIMIT) {
    insert_pairs(pairs, count);
    return pairs;
  }

  guint bits = 64 - __builtin_clzll((guint64)greatest - (guint64)least);
  guint n_digits = (bits - 1) / MAX_DIGIT_BITS + 1;
  guint digit_bits = (bits - 1) / n_digits + 1;
  for (guint shift = 0; shift < bits; shift += digit_bits) {
    TlSortPair *sorted = scratch;

    sort_by_digit(pairs, sorted, count, least, shift, digit_bits);
    scratch = pairs;
    pairs = sorted;
  }
  return pairs;
}
