#include "quotes.h"

#include "load/load.h"

char *
test_json(const char *text)
{
  return g_strdelimit(g_strdup(text), "'", '"');
}

TlTrace *
test_load_json(const char *text)
{
  g_autofree char *json = test_json(text);

  return test_load_bytes(json, -1);
}

void
test_assert_json_refused(const char *text, const char *pattern)
{
  g_autofree char *json = test_json(text);

  test_assert_refused(test_write_file("refused.json", json, -1), pattern);
}

static GStrv
query_lines(TlTrace *trace, const char *sql)
{
  g_autofree char *rows = test_query(trace, sql);

  return g_strsplit(rows, "\n", -1);
}

guint
test_cut_json(const char *text, const char *sql)
{
  g_autofree char *json = test_json(text);
  g_autoptr(TlTrace) whole = test_load_bytes(json, -1);
  g_auto(GStrv) all_rows = query_lines(whole, sql);
  guint most = 0;

  g_assert_cmpuint(whole->n_problems, ==, 0);
  for (gsize size = 1; size < strlen(json); size++) {
    g_autoptr(GError) error = NULL;
    TlLoadInput input = {test_write_file("cut.json", json, size)};
    g_autoptr(TlTrace) trace = tl_load(&input, 1, NULL, NULL, &error);

    if (!trace) {
      g_assert_nonnull(strstr(error->message, "cut short at byte"));
      g_assert_cmpuint(most, ==, 0);
      continue;
    }

    g_auto(GStrv) rows = query_lines(trace, sql);
    g_assert_cmpuint(trace->n_problems, >, 0);
    for (gsize i = 0; rows[i]; i++)
      g_assert_true(g_strv_contains((const char *const *)all_rows, rows[i]));
    g_assert_cmpuint(g_strv_length(rows), >=, most);
    most = g_strv_length(rows);
  }
  return most;
}
