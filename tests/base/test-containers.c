#include "base/interner.h"
#include "base/map.h"
#include "base/sort.h"

static void
test_map_agrees_with_hash_table(void)
{
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  g_autoptr(GHashTable) reference = g_hash_table_new(NULL, NULL);
  g_auto(TlMap) map = {0};

  g_assert_cmpuint(tl_map_get(&map, 0), ==, 0);
  for (guint i = 1; i < 50000; i++) {
    guint32 low = g_rand_int_range(rand, 0, 9000);
    guint64 key = low % 2 ? low : (guint64)low << 40;

    g_assert_cmpuint(tl_map_get(&map, key), ==,
                     GPOINTER_TO_UINT(g_hash_table_lookup(reference, GUINT_TO_POINTER(low))));
    *tl_map_slot(&map, key) = i;
    g_hash_table_insert(reference, GUINT_TO_POINTER(low), GUINT_TO_POINTER(i));
  }
}

static void
test_interner_numbers_in_order_of_first_use(void)
{
  g_autoptr(GRand) rand = g_rand_new_with_seed(2);
  g_autoptr(GHashTable) reference = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_auto(TlInterner) interner;

  tl_interner_init(&interner);
  for (guint i = 0; i < 30000; i++) {
    gsize size = g_rand_int_range(rand, 0, 40);
    char *text = g_strnfill(size, 'a');

    if (size)
      text[g_rand_int_range(rand, 0, (gint32)size)] = (char)g_rand_int_range(rand, 'a', 'h');
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(reference, text));
    guint expected = known ? known : g_hash_table_size(reference) + 1;
    g_assert_cmpuint(tl_interner_find(&interner, text, size), ==, known);
    g_assert_cmpuint(tl_interner_add(&interner, text, size), ==, expected);
    g_assert_cmpstr(tl_interner_get(&interner, expected).bytes, ==, text);
    g_hash_table_insert(reference, text, GUINT_TO_POINTER(expected));
  }
}

static int
compare_with_rows(const void *a, const void *b)
{
  const TlSortKey *first = a;
  const TlSortKey *second = b;

  if (first->major != second->major)
    return first->major < second->major ? -1 : 1;
  if (first->minor != second->minor)
    return first->minor < second->minor ? -1 : 1;
  return first->row < second->row ? -1 : 1;
}

static void
test_sort_is_stable(void)
{
  g_autoptr(GRand) rand = g_rand_new_with_seed(3);

  for (int round = 0; round < 300; round++) {
    gsize count = g_rand_int_range(rand, 1, 700);
    int slope = round % 3 - 1;
    g_autofree TlSortKey *keys = g_new(TlSortKey, count);

    for (guint32 row = 0; row < count; row++)
      keys[row] = (TlSortKey){slope * (gint64)row + g_rand_int_range(rand, 0, 20),
                              g_rand_int_range(rand, -1, 2), row};

    g_autofree TlSortKey *expected = g_memdup2(keys, count * sizeof *keys);
    qsort(expected, count, sizeof *keys, compare_with_rows);
    tl_sort_keys(keys, count);
    g_assert_cmpmem(keys, count * sizeof *keys, expected, count * sizeof *keys);
  }
}

static void
test_pairs_sort_like_keys(void)
{
  g_autoptr(GRand) rand = g_rand_new_with_seed(4);

  for (int round = 0; round < 300; round++) {
    gsize count = g_rand_int_range(rand, 1, 700);
    g_autofree TlSortKey *keys = g_new(TlSortKey, count);
    g_autofree TlSortPair *pairs = g_new(TlSortPair, 2 * count);

    for (guint32 row = 0; row < count; row++) {
      gint64 key = (gint64)((guint64)g_rand_int(rand) << 32 | g_rand_int(rand)) >> round % 64;

      keys[row] = (TlSortKey){key, 0, row};
      pairs[row] = (TlSortPair){key, row};
    }
    tl_sort_keys(keys, count);

    const TlSortPair *sorted = tl_sort_pairs(pairs, pairs + count, count);
    for (gsize i = 0; i < count; i++)
      g_assert_cmpuint(sorted[i].value, ==, keys[i].row);
  }
}

static void
test_every_byte_counts_in_comparing_and_hashing(void)
{
  const char text[] = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";

  for (gsize size = 1; size < sizeof text; size++) {
    g_autofree char *other = g_memdup2(text, size);

    g_assert_true(tl_bytes_equal(text, other, size));
    for (gsize i = 0; i < size; i++) {
      other[i] = 'b';
      g_assert_false(tl_bytes_equal(text, other, size));
      g_assert_cmpuint(tl_hash_bytes(text, size), !=, tl_hash_bytes(other, size));
      other[i] = 'a';
    }
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/map/agrees-with-hash-table", test_map_agrees_with_hash_table);
  g_test_add_func("/interner/numbers-in-order-of-first-use",
                  test_interner_numbers_in_order_of_first_use);
  g_test_add_func("/sort/is-stable", test_sort_is_stable);
  g_test_add_func("/sort/pairs-sort-like-keys", test_pairs_sort_like_keys);
  g_test_add_func("/hash/every-byte-counts", test_every_byte_counts_in_comparing_and_hashing);
  return g_test_run();
}
