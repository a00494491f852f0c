/* Hostile names through every command of the program that TRACELANE_CLI names. */
#include "hostile.h"
#include "traces.h"

#include <json-glib/json-glib.h>
#include <sqlite3.h>

#define NAMES "select name from slice order by ts, depth, name"

typedef struct {
  char *output;
  char *errors;
} Printed;

static void
printed_clear(Printed *printed)
{
  g_free(printed->output);
  g_free(printed->errors);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Printed, printed_clear)

/* A shell's command, in which cli is the program, $1 and $2 are traces and $3 is hostile text. */
static Printed
run(const char *command, int expected_status)
{
  g_autofree char *script = g_strconcat("cli() { \"$TRACELANE_CLI\" \"$@\"; }; ", command, NULL);
  const char *shell[] = {
      "/bin/sh",      "-c", script, "sh", write_hostile_trace(1), write_hostile_trace(2),
      (HOSTILE_TEXT), NULL};
  Printed printed;
  int status;

  g_assert_true(g_spawn_sync(test_path("."), (char **)shell, NULL, G_SPAWN_DEFAULT, NULL, NULL,
                             &printed.output, &printed.errors, &status, NULL));
  assert_plain_text(command, printed.errors);
  assert_no_controls(command, printed.output);
  if (!WIFEXITED(status) || WEXITSTATUS(status) != expected_status)
    g_error("%s ended with %#x: %s", command, status, printed.errors);
  return printed;
}

static void
assert_is_json(const char *text)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(JsonNode) root = json_from_string(text, &error);

  g_assert_no_error(error);
  g_assert_nonnull(root);
}

static void
test_the_trace(void)
{
  g_autoptr(TlTrace) trace = test_load_path(write_hostile_trace(1));
  const char *const columns[][2] = {
      {"process", "name"}, {"thread", "name"}, {"slice", "name"}, {"slice", "category"},
      {"track", "name"},   {"args", "key"},    {"frame", "name"}, {"frame", "file"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(columns); i++) {
    g_autofree char *sql = g_strdup_printf("select count(*) > 0 from %s where instr(%s, char(27))",
                                           columns[i][0], columns[i][1]);

    test_assert_rows(trace, sql, "1");
  }
}

static void
test_rows(void)
{
  const char *const commands[] = {
      "query \"$1\" 'select * from slice'",
      "query \"$1\" 'select * from thread, process'",
      "query \"$1\" 'select * from args'",
      "query \"$1\" 'select * from frame, track'",
      "query \"$1\" \"select cast(x'ff1b' as text) as \\\"=$(echo \"$3\" | tr -d '\"')\\\"\"",
      "top \"$1\"",
      "top \"$1\" --of samples",
      ("why \"$1\" --details --tid " HOSTILE_TID),
      "diff \"$1\" \"$2\"",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
    g_autofree char *as_table = g_strconcat("cli ", commands[i], NULL);
    g_autofree char *as_csv = g_strconcat(as_table, " --format csv", NULL);
    g_autofree char *as_json = g_strconcat(as_table, " --format json", NULL);
    g_auto(Printed) table = run(as_table, 0);
    g_auto(Printed) csv = run(as_csv, 0);
    g_auto(Printed) json = run(as_json, 0);

    g_assert_nonnull(strstr(table.output, HOSTILE_MARKUP));
    assert_plain_text(as_table, table.output);
    assert_no_formula(as_csv, csv.output, ',');
    assert_plain_text(as_json, json.output);
    assert_is_json(json.output);
  }
}

static void
test_info(void)
{
  g_auto(Printed) table = run("cli info \"$1\" \"$2\"", 0);
  g_auto(Printed) csv = run("cli info \"$1\" --format csv", 0);
  g_auto(Printed) json = run("cli info \"$1\" \"$2\" --format json", 0);

  g_assert_nonnull(strstr(table.errors, "warning"));
  assert_no_formula("info", csv.output, ',');
  g_assert_nonnull(strstr(json.output, HOSTILE_MARKUP));
  assert_is_json(json.output);
}

static void
test_messages(void)
{
  const struct {
    const char *command;
    int status;
  } failures[] = {
      {"cli \"$3\"", 2},
      {"cli info \"--$3\"", 2},
      {"cli info \"$3\"", 1},
      {"echo milk > \"$3\"; cli info \"$3\"", 1},
      {"cli info \"$1\" --symbols \"no$3\"", 1},
      {"cli query \"$1\" \"select [$(echo \"$3\" | tr -d ])]\"", 1},
      {"cli diff \"$1\" \"$2\" --fail-above 1", 3},
      {"cli export \"$1\" --as json -o \"$1\"", 1},
      {"cli render \"$1\" -o \"no$3/a.png\"", 1},
      {"cli render \"$1\" -o a.png --notes \"$2\"", 1},
      {"cli record -o out -- \"./no$3\"", 127},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(failures); i++) {
    g_auto(Printed) printed = run(failures[i].command, failures[i].status);

    if (!strstr(printed.errors, HOSTILE_MARKUP))
      g_error("%s said only %s", failures[i].command, printed.errors);
  }
}

/* Whether it can record depends on the machine, but it has something to say either way. */
static void
test_recording(void)
{
  g_auto(Printed) printed = run(
      "echo '#!/bin/sh' > \"$3\"; chmod +x \"$3\"; cli record --python -o out -- \"./$3\"; :", 0);

  g_assert_cmpstr(printed.errors, !=, "");
}

static void
test_pictures(void)
{
  for (int flames = 0; flames < 2; flames++) {
    g_autofree char *command = g_strdup_printf(
        "for kind in svg pdf png; do cli render \"$1\" --view %s -o a.$kind || exit; done; "
        "xmllint --xpath '//*[local-name() = \"text\"]/text()' a.svg",
        flames ? "flamegraph" : "timeline");
    G_GNUC_UNUSED g_auto(Printed) texts = run(command, 0);
    g_auto(Printed) resolved = run("xmllint --xpath 'string(/)' a.svg", 0);
    g_auto(Printed) elements = run("xmllint --xpath 'count(//*[local-name() = \"b\"])' a.svg", 0);
    g_auto(Printed) pdf = run("pdftotext -nopgbrk a.pdf -", 0);

    g_assert_nonnull(strstr(resolved.output, HOSTILE_MARKUP));
    assert_plain_text("SVG", resolved.output);
    g_assert_cmpstr(g_strchomp(elements.output), ==, "0");
    g_assert_nonnull(strstr(pdf.output, HOSTILE_MARKUP));
  }
}

static void
test_exports_keep_names(void)
{
  g_autoptr(TlTrace) trace = test_load_path(write_hostile_trace(1));
  g_autofree char *names = test_query(trace, NAMES);
  g_auto(Printed) json = run("cli export \"$1\" --as json -o - | tee a.json", 0);
  G_GNUC_UNUSED g_auto(Printed) others = run("cli export \"$1\" --as perfetto -o a.pftrace && "
                                             "cli export \"$1\" --as sqlite -o a.db",
                                             0);
  g_autoptr(TlTrace) from_json = test_load_path(test_path("a.json"));
  g_autoptr(TlTrace) from_perfetto = test_load_path(test_path("a.pftrace"));
  g_autoptr(GString) from_sqlite = g_string_new(NULL);
  sqlite3 *database;
  sqlite3_stmt *query;

  assert_is_json(json.output);
  test_assert_rows(from_json, NAMES, names);
  test_assert_rows(from_perfetto, NAMES, names);

  g_assert_cmpint(sqlite3_open(test_path("a.db"), &database), ==, SQLITE_OK);
  g_assert_cmpint(sqlite3_prepare_v2(database, NAMES, -1, &query, NULL), ==, SQLITE_OK);
  while (sqlite3_step(query) == SQLITE_ROW)
    g_string_append_printf(from_sqlite, "%s%s", from_sqlite->len ? "\n" : "",
                           sqlite3_column_text(query, 0));
  sqlite3_finalize(query);
  sqlite3_close(database);
  g_assert_cmpstr(from_sqlite->str, ==, names);
}

static void
test_folded(void)
{
  g_auto(Printed) folded = run("cli export \"$1\" --as folded -o -", 0);

  g_assert_nonnull(strstr(folded.output, "harm:<b>_a&amp"));
  g_assert_null(strstr(folded.output, ";drop"));
  assert_plain_text("folded stacks", folded.output);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/text/the-trace", test_the_trace);
  g_test_add_func("/text/rows", test_rows);
  g_test_add_func("/text/info", test_info);
  g_test_add_func("/text/messages", test_messages);
  g_test_add_func("/text/recording", test_recording);
  g_test_add_func("/text/pictures", test_pictures);
  g_test_add_func("/text/exports-keep-names", test_exports_keep_names);
  g_test_add_func("/text/folded", test_folded);
  return g_test_run();
}
