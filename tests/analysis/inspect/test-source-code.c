#include "analysis/inspect/source-code.h"
#include "checks.h"
#include "traces.h"

#include <sys/stat.h>
#include <unistd.h>

static void
test_lines(void)
{
  const char *path = test_write_file("my code.c", "one\r\n\ttwo\xff\r\n\r\nfour", -1);
  g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
  guint32 row;
  g_autoptr(TlRowSource) rows = tl_read_source_code(uri, 4, &row, NULL);

  assert_shown(rows, NULL, "1|one\n2|    two\xef\xbf\xbd\n3|\n4|four");
  g_assert_cmpstr(rows->columns[1].title, ==, "my code.c");
  g_assert_cmpuint(row, ==, 3);
}

static void
test_context(void)
{
  g_autofree char *text = g_strnfill(1000, '\n');
  guint32 row;
  g_autoptr(TlRowSource) rows =
      tl_read_source_code(test_write_file("long.c", text, -1), 500, &row, NULL);

  g_assert_cmpuint(rows->n_rows, ==, 2 * TL_SOURCE_CONTEXT + 1);
  g_assert_cmpint(tl_result_row(rows->data, row)[0].integer, ==, 500);
}

static void
assert_refused(const char *file, guint32 line, const char *words)
{
  g_autoptr(GError) error = NULL;
  guint32 row;

  g_assert_null(tl_read_source_code(file, line, &row, &error));
  g_assert_nonnull(strstr(error->message, words));
}

static void
test_refusals(void)
{
  const char *large = test_write_file("large.c", "", 0);

  g_assert_cmpint(truncate(large, (off_t)TL_MAX_SOURCE_SIZE + 1), ==, 0);
  g_assert_cmpint(mkfifo(test_path("pipe"), 0600), ==, 0);
  assert_refused(large, 1, "too large");
  assert_refused(test_path("pipe"), 1, "not on this computer");
  assert_refused(test_path("missing.c"), 1, "not on this computer");
  assert_refused("file:relative", 1, "not on this computer");
  assert_refused(test_write_file("program", "a\0b", 3), 1, "not text");
  assert_refused(test_write_file("empty.c", "", 0), 0, "no line 1");
  assert_refused(test_write_file("short.c", "one\n", -1), G_MAXUINT32, "no line 4294967295");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/source-code/lines", test_lines);
  g_test_add_func("/source-code/context", test_context);
  g_test_add_func("/source-code/refusals", test_refusals);
  return g_test_run();
}
