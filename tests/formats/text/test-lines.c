#include "base/error.h"
#include "formats/text/lines.h"
#include "traces.h"

static GString *
random_text(void)
{
  GString *text = g_string_new(NULL);

  for (int i = g_test_rand_int_range(0, 200); i > 0; i--)
    g_string_append_c(text, "\n\rabcd"[g_test_rand_int_range(0, 6)]);
  return text;
}

/* The naive reference. */
static GStrv
split_lines(const char *text)
{
  GStrv lines = g_strsplit(text, "\n", -1);
  guint count = g_strv_length(lines);

  if (count && !*lines[count - 1])
    g_clear_pointer(&lines[--count], g_free);
  for (guint i = 0; i < count; i++) {
    if (g_str_has_suffix(lines[i], "\r"))
      lines[i][strlen(lines[i]) - 1] = '\0';
  }
  return lines;
}

static void
check_reading(const GString *text, guint n_serial)
{
  g_autoptr(GInputStream) stream =
      g_memory_input_stream_new_from_data(text->str, (gssize)text->len, NULL);
  g_auto(GStrv) expected = split_lines(text->str);
  g_auto(TlLinePiece) piece = {0};
  g_auto(TlLines) lines;
  guint count = 0;
  bool unterminated = false;
  TlSpan line;

  tl_lines_init(&lines, stream, NULL);
  lines.piece_size = g_test_rand_int_range(1, 40);
  while (count < n_serial && tl_lines_next(&lines, &line)) {
    g_assert_false(unterminated);
    g_assert_true(tl_span_is(line, expected[count++]));
    g_assert_cmpuint(lines.number, ==, count);
    unterminated = lines.unterminated;
  }
  while (tl_lines_take(&lines, &piece)) {
    TlSpan rest = tl_line_piece_text(&piece);

    g_assert_false(unterminated);
    g_assert_cmpuint(piece.first_line, ==, count + 1);
    g_assert_cmpint(*tl_span_end(rest), ==, '\0');
    while (tl_span_next_line(&rest, &line))
      g_assert_true(tl_span_is(line, expected[count++]));
    unterminated = piece.unterminated;
  }
  g_assert_null(expected[count]);
  g_assert_cmpint(unterminated, ==, text->len && !g_str_has_suffix(text->str, "\n"));
  g_assert_true(tl_lines_finish(&lines, NULL));
}

static void
test_any_pieces(void)
{
  for (int i = 0; i < 2000; i++) {
    g_autoptr(GString) text = random_text();
    check_reading(text, g_test_rand_int_range(0, 40));
  }
}

static void
test_long_line(void)
{
  gsize size = TL_LINE_LIMIT + 3;
  char *text = g_malloc0(size);
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_data(text, (gssize)size, g_free);
  g_autoptr(GError) error = NULL;
  g_auto(TlLines) lines;
  TlSpan line;

  text[1] = '\n';
  tl_lines_init(&lines, stream, NULL);
  g_assert_true(tl_lines_next(&lines, &line));
  g_assert_false(tl_lines_next(&lines, &line));
  g_assert_false(tl_lines_finish(&lines, &error));
  g_assert_error(error, TL_ERROR, TL_ERROR_LIMIT);
  g_assert_true(g_str_has_prefix(error->message, "line 2 "));
}

static void
test_integers(void)
{
  const char *const not_integers[] = {"", "-", "+1", " 1", "1 ", "1.0", "9223372036854775808"};
  gint64 number;
  guint64 bits;

  for (gsize i = 0; i < G_N_ELEMENTS(not_integers); i++)
    g_assert_false(tl_span_to_int(tl_span(not_integers[i]), &number));
  g_assert_true(tl_span_to_int(tl_span("-9223372036854775808"), &number));
  g_assert_cmpint(number, ==, G_MININT64);
  g_assert_true(tl_span_to_uint(tl_span("18446744073709551615"), &bits));
  g_assert_cmpuint(bits, ==, G_MAXUINT64);
  g_assert_false(tl_span_to_uint(tl_span("18446744073709551616"), &bits));
  g_assert_true(tl_span_to_hex(tl_span("0xFEDCba9876543210"), &bits));
  g_assert_cmphex(bits, ==, 0xfedcba9876543210);
  g_assert_false(tl_span_to_hex(tl_span("10000000000000000"), &bits));
  g_assert_false(tl_span_to_hex(tl_span("0x"), &bits));
}

static void
test_fractions(void)
{
  gint64 time;
  double real;

  g_assert_true(tl_span_to_nanoseconds(tl_span("1700000000.0000003459"), &time));
  g_assert_cmpint(time, ==, 1700000000000000345);
  g_assert_true(tl_span_to_nanoseconds(tl_span("-0.5"), &time));
  g_assert_cmpint(time, ==, -500000000);
  g_assert_false(tl_span_to_nanoseconds(tl_span("9223372036.854775808"), &time));
  g_assert_false(tl_span_to_nanoseconds(tl_span("1.2.3"), &time));
  g_assert_true(tl_span_to_double(tl_span("2.5e2"), &real));
  g_assert_cmpfloat(real, ==, 250);
  g_assert_false(tl_span_to_double(tl_span("nan"), &real));
  g_assert_false(tl_span_to_double(tl_span("0x10"), &real));
  g_assert_false(tl_span_to_double(tl_span("1e999"), &real));
}

static void
test_searching(void)
{
  for (int i = 0; i < 2000; i++) {
    g_autoptr(GString) text = random_text();
    const char *needle = &"aab"[g_test_rand_int_range(0, 3)];

    g_assert_true(tl_span_find(tl_span(text->str), needle) == strstr(text->str, needle));
    g_assert_true(tl_span_find_last(tl_span(text->str), needle) == g_strrstr(text->str, needle));
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/lines/any-pieces", test_any_pieces);
  g_test_add_func("/lines/long-line", test_long_line);
  g_test_add_func("/span/integers", test_integers);
  g_test_add_func("/span/fractions", test_fractions);
  g_test_add_func("/span/searching", test_searching);
  return g_test_run();
}
