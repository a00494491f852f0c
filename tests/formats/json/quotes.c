#include "quotes.h"

#include "support/cuts.h"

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

static void
check_refusal(TlTrace *trace, gsize size, gconstpointer data)
{
  if (!trace)
    test_assert_refused(test_path("cut.json"), "cut short at byte");
}

void
test_cut_json(const char *text)
{
  g_autofree char *json = test_json(text);

  test_cut_everywhere(&(TestCuts){json, -1, "cut.json", .check = check_refusal});
}
