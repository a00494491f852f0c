#include "formats/text/profiles.h"

#include "load/load.h"

static char *
describe(const char *text)
{
  g_autoptr(TlTrace) trace = test_load_bytes(text, -1);
  g_autofree char *samples = test_query(trace, SAMPLES_SQL);
  g_autofree char *problems = test_query(trace, PROBLEMS_SQL);

  return g_strconcat(samples, "\n", problems, NULL);
}

void
test_assert_line_ends_do_not_matter(const char *text)
{
  g_autofree char *expected = describe(text);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  char *variants[] = {g_strjoinv("\r\n", lines), g_strndup(text, strlen(text) - 1),
                      g_strconcat(text, "\n", NULL)};

  for (gsize i = 0; i < G_N_ELEMENTS(variants); i++) {
    g_autofree char *actual = describe(variants[i]);
    g_assert_cmpstr(actual, ==, expected);
    g_free(variants[i]);
  }
}

static void
assert_first_rows(TlTrace *trace, GStrv expected, bool except_last)
{
  g_autofree char *text = test_query(trace, SAMPLES_SQL);
  g_auto(GStrv) rows = g_strsplit(text, "\n", -1);

  g_assert_cmpuint(g_strv_length(rows), <=, g_strv_length(expected));
  for (guint i = 0; i + except_last < g_strv_length(rows); i++)
    g_assert_cmpstr(rows[i], ==, expected[i]);
}

void
test_assert_cuts_are_honest(const char *bytes, gsize size, const char *looks_whole)
{
  g_autoptr(TlTrace) whole = test_load_bytes(bytes, (gssize)size);
  g_autofree char *text = test_query(whole, SAMPLES_SQL);
  g_auto(GStrv) expected = g_strsplit(text, "\n", -1);
  g_autoptr(GRegex) regex = g_regex_new(looks_whole, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
  gsize n_loaded = 0;

  for (gssize cut = 0; cut < (gssize)size; cut++) {
    TlLoadInput input = {test_write_file("cut", bytes, cut)};
    g_autoptr(TlTrace) trace = tl_load(&input, 1, NULL, NULL, NULL);
    bool unnoticed = g_regex_match_full(regex, bytes, cut, 0, 0, NULL, NULL);

    if (!trace)
      continue;
    n_loaded++;
    assert_first_rows(trace, expected, unnoticed);
    if (!unnoticed && trace->n_problems == 0)
      g_error("a cut at byte %" G_GSSIZE_FORMAT " was not reported", cut);
  }
  g_assert_cmpuint(n_loaded, >, size / 3);
}

void
test_assert_not_a_trace(const char *text)
{
  test_assert_refused(test_write_file("text", text, -1), "not a trace");
}
