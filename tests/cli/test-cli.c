/* Runs the program that TRACELANE_CLI names, from a shell. */
#include "config.h"
#include "load/load.h"
#include "notes/placing.h"
#include "traces.h"

#include <json-glib/json-glib.h>

#define SOME_FINGERPRINT "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

static const char trace[] = "[{\"ph\":\"X\",\"pid\":1,\"name\":\"walk\",\"ts\":1,\"dur\":10},\n"
                            " {\"ph\":\"X\",\"pid\":1,\"name\":\"read\",\"ts\":3,\"dur\":6}]";

typedef struct {
  int status;
  char *output;
  char *errors;
} Outcome;

static void
outcome_clear(Outcome *outcome)
{
  g_free(outcome->output);
  g_free(outcome->errors);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* The folder holds "whole" and "cut", which ends inside the second event. */
static Outcome
run(const char *arguments)
{
  g_autofree char *command = g_strconcat("exec \"$TRACELANE_CLI\" ", arguments, NULL);
  const char *shell[] = {"/bin/sh", "-c", command, NULL};
  Outcome outcome;

  test_write_file("whole", trace, -1);
  test_write_file("cut", trace, sizeof trace - 10);
  g_assert_true(g_spawn_sync(test_path("."), (char **)shell, NULL, G_SPAWN_DEFAULT, NULL, NULL,
                             &outcome.output, &outcome.errors, &outcome.status, NULL));
  g_assert_true(WIFEXITED(outcome.status));
  outcome.status = WEXITSTATUS(outcome.status);
  return outcome;
}

static void
assert_prints(const char *arguments, const char *pattern)
{
  g_auto(Outcome) outcome = run(arguments);

  g_assert_cmpstr(outcome.errors, ==, "");
  g_assert_cmpint(outcome.status, ==, 0);
  if (!g_pattern_match_simple(pattern, outcome.output))
    g_error("%s printed\n%s\nand not\n%s", arguments, outcome.output, pattern);
}

static void
assert_fails(const char *arguments, int status, const char *words)
{
  g_auto(Outcome) outcome = run(arguments);

  if (!strstr(outcome.errors, words))
    g_error("%s said \"%s\", without \"%s\"", arguments, outcome.errors, words);
  g_assert_cmpstr(strchr(outcome.errors, '\n'), ==, "\n");
  g_assert_cmpstr(outcome.output, ==, "");
  g_assert_cmpint(outcome.status, ==, status);
}

static void
test_help(void)
{
  assert_prints("--version", "tracelane-cli " TL_VERSION "\n");
  assert_prints("--help", "Usage: *info*query*");
  assert_prints("query --help",
                "*tracelane-cli query [OPTION…] TRACE… SQL*--format*--run*--shift*");
}

static void
test_query_formats(void)
{
  assert_prints("query whole 'select name, dur from slice'",
                "name    dur\n----  -----\nwalk  10000\nread   6000\n");
  assert_prints("query --format csv - 'select name from slice' <whole", "name\nwalk\nread\n");
  assert_prints("query whole 'select max(ts) ts from slice' --format=json",
                "[\n  {\"ts\": 3000}\n]\n");
  assert_prints("query --format csv whole '-- a comment\nselect 1 a'", "a\n1\n");
}

static void
test_info(void)
{
  assert_prints("info whole", "*\nformat *JSON*\nstart *1000\nend *11000\n*\nslice *2\n*");
  assert_prints("info whole --format csv", "name,value\n*\nduration,10000\n*\nslice,2\n*");

  g_auto(Outcome) outcome = run("info cut --format json");
  g_autoptr(JsonNode) root = json_from_string(outcome.output, NULL);
  JsonObject *info = json_node_get_object(root);
  JsonArray *problems = json_object_get_array_member(info, "problems");

  g_assert_cmpint(outcome.status, ==, 0);
  g_assert_nonnull(strstr(outcome.errors, "(truncated: 1)"));
  g_assert_cmpint(json_object_get_int_member(info, "duration"), ==, 10000);
  g_assert_cmpint(
      json_object_get_int_member(json_object_get_object_member(info, "tables"), "slice"), ==, 1);
  g_assert_cmpstr(json_object_get_string_member(json_array_get_object_element(problems, 0), "kind"),
                  ==, "truncated");
}

static void
test_times(void)
{
  static const char *const shifts[][2] = {
      {"7", "7"},           {"-20ms", "-20000000"},
      {"+3us", "3000"},     {"3µs", "3000"},
      {".5s", "500000000"}, {"1.5min", "90000000000"},
      {"0.5ns", "1"},       {"1750000000.123456789s", "1750000000123456789"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(shifts); i++) {
    g_autofree char *arguments =
        g_strdup_printf("query whole whole --shift 1=%s --format csv "
                        "'select sum(ts - 1000) t from slice where depth = 0'",
                        shifts[i][0]);
    g_autofree char *expected = g_strdup_printf("t\n%s\n", shifts[i][1]);

    assert_prints(arguments, expected);
  }
}

static void
test_c_locale(void)
{
  g_setenv("LC_ALL", "C", TRUE);
  assert_prints("top whole --format csv --from 8µs", "name,count,self,total\nwalk,1,2000,2000\n");
  assert_prints("top --help", "*TRACE…*");
  g_setenv("LC_ALL", "C.UTF-8", TRUE);
}

static void
test_wrong_usage(void)
{
  static const char *const cases[][2] = {
      {"", "no command"},
      {"draw whole", "no command “draw”"},
      {"info", "needs TRACE"},
      {"query whole", "needs TRACE… SQL"},
      {"info whole --colour", "--colour"},
      {"info whole --format xml", "table, csv or json"},
      {"info whole --run 0", "(see tracelane-cli info --help)"},
      {"info whole --run 0", "--run"},
      {"info whole --format \xff", "Invalid byte"},
      {"info whole --shift 1=1s", "from 0 to 0"},
      {"info whole --shift 0", "INDEX=T"},
      {"info whole --shift 0=1.5", "not a time"},
      {"info whole --shift 0=s", "not a time"},
      {"info whole --shift 0=1days", "not a time"},
      {"info whole --shift 0=9999999999s", "too large"},
      {"info whole --shift 0=99999999999999999999", "too large"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_fails(cases[i][0], 2, cases[i][1]);
}

static void
test_failures(void)
{
  assert_fails("info absent", 1, "absent: ");
  assert_fails("query whole 'select * from \"\033[2J\n\"'", 1, "\\u001b[2J\\n");
  assert_fails("query whole 'select nam from slice'", 1, "line 1, column 8: no such column: nam");
  assert_fails("query whole 'select 1' >/dev/full", 1, "standard output: ");
  assert_fails("--help >/dev/full", 1, "standard output: No space");
  assert_fails("top --help >/dev/full", 1, "standard output: No space");
  assert_fails("top whole --symbols no\xff", 1, "no�: No such file");
  assert_fails("info whole --format json >/dev/full", 1, "standard output: ");
  assert_prints(
      "query whole --format csv 'with recursive n(i) as (select 1 union all select i from "
      "n) select i from n' | head -n 2",
      "i\n1\n");
}

static void
test_samples_lead_where_no_thread_has_slices(void)
{
  test_write_file(
      "profile",
      "{\"traceEvents\": [{\"ph\":\"i\",\"s\":\"p\",\"pid\":1,\"name\":\"mark\",\"ts\":1}],"
      "\"stackFrames\": {\"1\": {\"name\": \"work\"}},"
      "\"samples\": [{\"tid\":1,\"ts\":1,\"sf\":1,\"weight\":1}]}",
      -1);
  assert_prints("top profile --format csv", "name,count,self,total\nwork,*");
  assert_prints("top profile --format csv --of slices", "name,count,self,total\nmark,*");
  assert_prints("diff profile profile --format csv", "name,before,after,change\nwork,*");
}

static void
test_notes_are_drawn(void)
{
  test_write_file("notes",
                  "{\"format\": \"tracelane-notes\", \"version\": 1, \"traces\": [{\"name\": \"x\","
                  "\"fingerprint\": \"" SOME_FINGERPRINT "\"}], \"notes\": [{\"id\": \"1\","
                  "\"trace\": \"" SOME_FINGERPRINT
                  "\", \"ts\": 2000, \"dur\": 0, \"text\": \"a < b\"}]}",
                  -1);
  assert_fails("render whole --notes notes -o out.svg", 0, "notes was made for another trace");
  assert_fails("render whole --notes whole -o out.svg", 1, "whole: not a file of Tracelane notes");

  g_autofree char *picture = NULL;
  g_assert_true(g_file_get_contents(test_path("out.svg"), &picture, NULL, NULL));
  g_assert_nonnull(strstr(picture, ">a &lt; b</text>"));
}

static void
test_shifts_of_notes_go_to_their_traces(void)
{
  g_autoptr(TlTrace) both = tl_load(
      (TlLoadInput[]){
          {test_write_file("a", trace, -1)},
          {test_write_file("b", "[{\"ph\":\"i\",\"pid\":2,\"name\":\"x\",\"ts\":1}]", -1), 7,
           .aligned = true}},
      2, &(TlLoadOptions){.fingerprints = true}, NULL, NULL);
  g_autoptr(TlNotes) notes = tl_notes_about(both);
  g_autoptr(GBytes) json = tl_notes_to_json(notes);

  test_write_file("notes", g_bytes_get_data(json, NULL), -1);
  assert_prints("render a b --notes notes -o out.svg", "");
  assert_fails("render b a --notes notes -o out.svg", 2, "in the order that notes lists");
}

static void
test_export(void)
{
  assert_prints("export whole --as json --from 4000 --to 9500 -o - | \"$TRACELANE_CLI\" query - "
                "--format csv 'select ts, dur from slice'",
                "ts,dur\n4000,5500\n4000,5000\n");
  assert_prints("export whole --as sqlite -o /dev/stdout | head -c 6", "SQLite");
  assert_fails("export whole -o out.folded", 0, "(summed: 2)");
  assert_fails("export whole -o out", 2, "--as must be");
  assert_fails("export whole --as json", 2, "-o must name");
  assert_fails("export whole --as json -o ./whole", 1, "./whole: this is the trace");
  assert_fails("export - --as json -o whole <whole", 1, "whole: this is the trace");
  assert_fails("export whole --as json -o - >>whole", 1, "standard output: this is the trace");
  assert_fails("export whole --as perfetto -o /dev/full", 1, "/dev/full: ");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/cli/help", test_help);
  g_test_add_func("/cli/query-formats", test_query_formats);
  g_test_add_func("/cli/info", test_info);
  g_test_add_func("/cli/times", test_times);
  g_test_add_func("/cli/c-locale", test_c_locale);
  g_test_add_func("/cli/wrong-usage", test_wrong_usage);
  g_test_add_func("/cli/samples-lead", test_samples_lead_where_no_thread_has_slices);
  g_test_add_func("/cli/notes", test_notes_are_drawn);
  g_test_add_func("/cli/shifts-of-notes", test_shifts_of_notes_go_to_their_traces);
  g_test_add_func("/cli/export", test_export);
  g_test_add_func("/cli/failures", test_failures);
  return g_test_run();
}
