#include "checks.h"
#include "traces.h"

static TlRowSource *
one_column(const TlValue *values, gsize count, TlShownAs type)
{
  TlResult *result = tl_result_new((const char *[]){"cell", NULL});

  for (gsize i = 0; i < count; i++)
    tl_result_add(result, &values[i]);
  return tl_rows_of_result(result, &type, 1000);
}

static void
test_formats(void)
{
  const TlValue values[] = {tl_value_integer(4210000), tl_value_text(NULL), tl_value_text("a\nb"),
                            tl_value_integer(G_MININT64)};
  g_autoptr(TlRowSource) durations = one_column(values, 3, TL_AS_DURATION);
  g_autoptr(TlRowSource) times = one_column(values, 4, TL_AS_TIME);
  g_autoptr(GString) cut = g_string_new(NULL);

  assert_shown(durations, NULL, "4.21 ms\n\na\\nb");
  assert_shown(times, NULL, "4.209 000 ms\n\na\\nb\n-9223372036854775808");
  tl_append_shortened(cut, "aééé", 5);
  g_assert_cmpstr(cut->str, ==, "aé…");
}

static void
test_mixed_order(void)
{
  const TlValue values[] = {
      tl_value_text("w10"), tl_value_text(NULL),  tl_value_integer(G_MAXINT64),
      tl_value_text("W9"),  tl_value_real(-1.5),  tl_value_integer(G_MAXINT64 - 1),
      tl_value_text("w"),   tl_value_integer(-1),
  };
  g_autoptr(TlRowSource) rows = one_column(values, G_N_ELEMENTS(values), TL_AS_TEXT);
  g_autoptr(GBytes) rising = tl_rows_sort(rows, 0, false, NULL);
  g_autoptr(GBytes) falling = tl_rows_sort(rows, 0, true, NULL);

  assert_shown(rows, rising, "-1.5\n-1\n9223372036854775806\n9223372036854775807\nw\nW9\nw10\n");
  assert_shown(rows, falling, "w10\nW9\nw\n9223372036854775807\n9223372036854775806\n-1\n-1.5\n");
}

static double
number_of(TlValue value)
{
  return value.type == TL_VALUE_REAL ? value.real : (double)value.integer;
}

static void
test_sort_is_stable(void)
{
  TlValue values[300];

  for (guint round = 0; round < 50; round++) {
    guint32 count = round ? g_test_rand_int_range(1, G_N_ELEMENTS(values)) : 0;
    bool descending = g_test_rand_bit();

    for (guint32 i = 0; i < count; i++) {
      int number = g_test_rand_int_range(-10, 10);
      values[i] = g_test_rand_bit() ? tl_value_integer(number) : tl_value_real(number / 2.0);
    }

    g_autoptr(TlRowSource) rows = one_column(values, count, TL_AS_NUMBER);
    g_autoptr(GBytes) order = tl_rows_sort(rows, 0, descending, NULL);
    g_assert_cmpuint(g_bytes_get_size(order), ==, count * sizeof(guint32));
    for (guint32 place = 1; place < count; place++) {
      guint32 before = tl_order_row(order, place - 1);
      guint32 after = tl_order_row(order, place);
      double rise = number_of(values[after]) - number_of(values[before]);

      g_assert_true(rise == 0 ? before < after : (rise < 0) == descending);
    }
  }
}

static void
test_long_texts_sort_by_their_numbers(void)
{
  g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
  TlValue values[1000];
  guint numbers[G_N_ELEMENTS(values)];

  for (guint i = 0; i < G_N_ELEMENTS(values); i++) {
    numbers[i] = g_test_rand_int_range(0, 2000);

    g_autofree char *text =
        g_strdup_printf("%s of a worker=%u and its task=%u", i % 2 ? "Queue" : "queue",
                        numbers[i] / 120, numbers[i] % 120);
    values[i] = tl_value_text(g_string_chunk_insert(texts, text));
  }

  g_autoptr(TlRowSource) rows = one_column(values, G_N_ELEMENTS(values), TL_AS_TEXT);
  g_autoptr(GBytes) order = tl_rows_sort(rows, 0, false, NULL);
  for (guint32 place = 1; place < G_N_ELEMENTS(values); place++)
    g_assert_cmpuint(numbers[tl_order_row(order, place - 1)], <=,
                     numbers[tl_order_row(order, place)]);
}

static void
test_cancelled_sort(void)
{
  g_autoptr(TlRowSource) rows = one_column((TlValue[]){tl_value_text("a")}, 1, TL_AS_TEXT);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();

  g_cancellable_cancel(cancellable);
  g_assert_null(tl_rows_sort(rows, 0, false, cancellable));
}

static void
test_save(void)
{
  const TlValue values[] = {tl_value_text("a,b"), tl_value_integer(4210000)};
  g_autoptr(TlRowSource) rows = one_column(values, 2, TL_AS_DURATION);
  g_autoptr(GBytes) order = tl_rows_sort(rows, 0, false, NULL);
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();

  g_assert_true(tl_rows_write_csv(rows, order, stream, NULL));
  g_assert_cmpint(g_output_stream_write(stream, "", 1, NULL, NULL), ==, 1);
  g_assert_cmpstr(g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(stream)), ==,
                  "cell\n4210000\n\"a,b\"\n");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/rows/formats", test_formats);
  g_test_add_func("/rows/mixed-order", test_mixed_order);
  g_test_add_func("/rows/sort-is-stable", test_sort_is_stable);
  g_test_add_func("/rows/long-texts-sort-by-their-numbers", test_long_texts_sort_by_their_numbers);
  g_test_add_func("/rows/cancelled-sort", test_cancelled_sort);
  g_test_add_func("/rows/save", test_save);
  return g_test_run();
}
