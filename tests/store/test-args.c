#include "store/args.h"

typedef struct {
  TlArena *arena;
  TlArgs *args;
  TlArgsWriter *writer;
} Fixture;

static void
set_up(Fixture *fixture, gconstpointer data)
{
  fixture->arena = tl_arena_new();
  fixture->args = tl_args_new(fixture->arena);
  fixture->writer = tl_args_new_writer(fixture->args);
}

static void
tear_down(Fixture *fixture, gconstpointer data)
{
  tl_args_free(fixture->args);
  tl_arena_free(fixture->arena);
}

static void
assert_set(const Fixture *fixture, TlArgsId id, const char *expected)
{
  g_autoptr(GString) text = g_string_new(NULL);
  g_auto(TlBuffer) buffer = {0};
  gsize count = tl_args_read(fixture->args, id, &buffer);

  for (gsize i = 0; i < count; i++) {
    const TlArg *arg = &tl_buffer_items(&buffer, TlArg)[i];

    g_string_append_printf(text, "%s=", arg->key);
    if (arg->type == TL_ARG_STRING)
      g_string_append(text, arg->string);
    else if (arg->type == TL_ARG_REAL)
      g_string_append_printf(text, "%g", arg->real);
    else if (arg->type != TL_ARG_NULL)
      g_string_append_printf(text, "%" G_GINT64_FORMAT, arg->integer);
    g_string_append_c(text, ' ');
  }
  g_assert_cmpstr(text->str, ==, expected);
}

static void
add_random_arg(TlArgsWriter *writer, GRand *rand, GString *expected)
{
  g_autofree char *key = g_strdup_printf("k%d", g_rand_int_range(rand, 0, 4));
  g_autofree char *text =
      g_strnfill(g_rand_int_range(rand, 0, 400), (char)g_rand_int_range(rand, 'a', 'z'));
  gint64 integer = (gint64)((guint64)g_rand_int(rand) << g_rand_int_range(rand, 0, 64));

  g_string_append_printf(expected, "%s=", key);
  switch (g_rand_int_range(rand, 0, 4)) {
  case 0:
    tl_args_add_integer(writer, key, 2, TL_ARG_INT, integer);
    g_string_append_printf(expected, "%" G_GINT64_FORMAT, integer);
    break;
  case 1:
    tl_args_add_real(writer, key, 2, (double)integer / 7);
    g_string_append_printf(expected, "%g", (double)integer / 7);
    break;
  case 2:
    tl_args_add_string(writer, key, 2, text, strlen(text));
    g_string_append(expected, text);
    break;
  default:
    tl_args_add_null(writer, key, 2);
  }
  g_string_append_c(expected, ' ');
}

static void
test_sets_read_back_across_writers_and_flushes(Fixture *fixture, gconstpointer data)
{
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  g_autoptr(GPtrArray) expected = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(TlArgsId));

  for (int i = 0; i < 40000; i++) {
    GString *text = g_string_new(NULL);
    TlArgsWriter *writer = i % 500 ? fixture->writer : tl_args_new_writer(fixture->args);

    for (int n = g_rand_int_range(rand, 0, 5); n > 0; n--)
      add_random_arg(writer, rand, text);
    TlArgsId id = tl_args_end(writer);
    g_array_append_val(ids, id);
    g_ptr_array_add(expected, g_string_free(text, FALSE));
    if (i == 777)
      tl_args_flush(writer);
  }
  tl_args_flush_all(fixture->args);

  for (guint i = 0; i < ids->len; i++) {
    TlArgsId id = g_array_index(ids, TlArgsId, i);
    assert_set(fixture, id, expected->pdata[i]);
    g_assert_cmpint(tl_args_exists(fixture->args, id), ==, id != 0);
  }
}

static void
test_later_values_win_in_a_merge(Fixture *fixture, gconstpointer data)
{
  tl_args_add_integer(fixture->writer, "a", 1, TL_ARG_INT, 1);
  tl_args_add_integer(fixture->writer, "b", 1, TL_ARG_INT, 2);
  TlArgsId begin = tl_args_end(fixture->writer);
  tl_args_add_string(fixture->writer, "a", 1, "new", 3);
  TlArgsId end = tl_args_end(fixture->writer);
  TlArgsId merged = tl_args_merge(fixture->writer, begin, end);

  g_assert_cmpuint(tl_args_merge(fixture->writer, 0, end), ==, end);
  tl_args_flush(fixture->writer);
  assert_set(fixture, merged, "b=2 a=new ");
  g_assert_false(tl_args_exists(fixture->args, merged + 1));
  g_assert_false(tl_args_exists(fixture->args, G_MAXUINT64));
}

static void
test_bad_text_is_repaired(Fixture *fixture, gconstpointer data)
{
  TlArgsId ids[2];

  for (int i = 0; i < 2; i++) {
    tl_args_add_string(fixture->writer, "k\xff", 2, "a\0b\xc3", 4);
    ids[i] = tl_args_end(fixture->writer);
  }
  tl_args_flush(fixture->writer);
  for (int i = 0; i < 2; i++)
    assert_set(fixture, ids[i], "k\uFFFD=a\uFFFDb\uFFFD ");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add("/args/sets-read-back", Fixture, NULL, set_up,
             test_sets_read_back_across_writers_and_flushes, tear_down);
  g_test_add("/args/later-values-win-in-a-merge", Fixture, NULL, set_up,
             test_later_values_win_in_a_merge, tear_down);
  g_test_add("/args/bad-text-is-repaired", Fixture, NULL, set_up, test_bad_text_is_repaired,
             tear_down);
  return g_test_run();
}
