#include "formats/text/profiles.h"

#include "support/cuts.h"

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

void
test_assert_cuts_are_honest(const char *bytes, gsize size, const char *looks_whole)
{
  test_cut_everywhere(
      &(TestCuts){bytes, size, .looks_whole = looks_whole, .last_value_can_be_short = true});
}

void
test_assert_not_a_trace(const char *text)
{
  test_assert_refused(test_write_file("text", text, -1), "not a trace");
}
