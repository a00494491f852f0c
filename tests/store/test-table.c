#include "store/table.h"

#define N_COLUMNS 3

static guint64
random_bits(GRand *rand, guint bits)
{
  guint64 value = (guint64)g_rand_int(rand) << 32 | g_rand_int(rand);

  return bits == 0 ? 0 : value >> (64 - bits);
}

static void
test_every_width_reads_back(void)
{
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  g_autoptr(TlArena) arena = tl_arena_new();

  for (guint bits = 0; bits <= 64; bits++) {
    guint32 n_rows = g_rand_int_range(rand, 1, 4 * TL_BLOCK_ROWS);
    guint64 base = random_bits(rand, 64);
    g_autofree gint64 *cells = g_new(gint64, n_rows * N_COLUMNS);
    g_auto(TlTable) table;

    tl_table_init(&table, arena, N_COLUMNS);
    for (gint64 *row = cells; row < cells + n_rows * N_COLUMNS; row += N_COLUMNS) {
      row[0] = (gint64)(base + random_bits(rand, bits));
      row[1] = g_rand_boolean(rand) ? G_MININT64 : G_MAXINT64;
      row[2] = -(gint64)random_bits(rand, bits / 2);
      memcpy(tl_table_append(&table), row, N_COLUMNS * sizeof *row);
    }
    tl_table_seal(&table);

    for (guint32 cell = 0; cell < n_rows * N_COLUMNS; cell++)
      g_assert_cmpint(tl_table_get(&table, cell % N_COLUMNS, cell / N_COLUMNS), ==, cells[cell]);
  }
}

static void
test_lower_bound_finds_the_first_of_equals(void)
{
  g_autoptr(TlArena) arena = tl_arena_new();
  g_auto(TlTable) table;

  tl_table_init(&table, arena, 1);
  for (int row = 0; row < 300; row++)
    *tl_table_append(&table) = row / 3 * 2;
  tl_table_seal(&table);

  for (int value = -1; value < 202; value++)
    g_assert_cmpuint(tl_table_lower_bound(&table, 0, 0, 300, value), ==,
                     MIN((value + 1) / 2 * 3, 300));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/table/every-width-reads-back", test_every_width_reads_back);
  g_test_add_func("/table/lower-bound-finds-the-first-of-equals",
                  test_lower_bound_finds_the_first_of_equals);
  return g_test_run();
}
