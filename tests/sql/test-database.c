#include "base/error.h"
#include "random-trace.h"
#include "sql/database.h"
#include "traces.h"

#define ENDLESS "with recursive n(i) as (select 1 union all select i + 1 from n) "

static TlDatabase *
open_database(void)
{
  g_autoptr(TlTrace) trace = test_random_trace(20, 1);

  return tl_database_new(trace, NULL);
}

static void
assert_result(TlDatabase *database, const char *sql, const char *expected)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(TlResult) result = tl_database_run(database, sql, G_MAXSIZE, NULL, &error);
  g_assert_no_error(error);

  g_autofree char *rows = test_result_text(result);
  g_assert_cmpstr(rows, ==, expected);
}

static void
assert_fails(TlDatabase *database, const char *sql, const char *pattern)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(TlResult) result = tl_database_run(database, sql, G_MAXSIZE, NULL, &error);

  g_assert_null(result);
  g_assert_error(error, TL_ERROR, TL_ERROR_QUERY);
  if (!g_pattern_match_simple(pattern, error->message))
    g_error("%s: \"%s\" does not match \"%s\"", sql, error->message, pattern);
}

static void
test_statements(void)
{
  g_autoptr(TlDatabase) database = open_database();

  assert_result(database, "", "");
  assert_result(database, ";; select 1; ; select 2;; -- the end\n /* ; */", "2");
  assert_result(database,
                "create temp table t as select 3 x; create temp view v as select x + 1 from t;"
                "select * from v",
                "4");
  assert_result(database, "insert into t values (5)", "");
  assert_result(database, "select * from v", "4\n6");
  assert_result(database, "select name from pragma_table_info('flow')", "id\nslice_out\nslice_in");
}

static void
test_values(void)
{
  g_autoptr(TlDatabase) database = open_database();

  assert_result(database, "select null, 1, 1.0, 0.1, 0.1 + 0.2, 1e300, '', x'00ff'",
                "NULL|1|1.0|0.1|0.30000000000000004|1e+300||00FF");
  assert_result(database, "select cast(x'61ff0062' as text)", "a��b");
}

static void
test_errors(void)
{
  g_autoptr(TlDatabase) database = open_database();

  assert_fails(database, "select 1;\nselect 'é', nam from slice",
               "line 2, column 13: no such column: nam");
  assert_fails(database, "select * from absent", "*no such table: absent");
  assert_fails(database, "select abs(-9223372036854775807 - 1); select 1", "integer overflow");
  assert_result(database, "select 1", "1");
}

static void
test_cannot_change_the_trace(void)
{
  static const char *const statements[] = {
      "delete from sched",
      "update sched set ts = 0",
      "insert into sched (ts) values (1)",
      "drop table sched",
      "alter table sched rename to other",
      "create virtual table other using sched",
      "pragma writable_schema = on",
      "delete from sqlite_master",
  };
  g_autoptr(TlDatabase) database = open_database();

  for (gsize i = 0; i < G_N_ELEMENTS(statements); i++)
    assert_fails(database, statements[i], "*");
  assert_result(database, "select count(*), max(ts) from sched", "25|19");
}

static void
test_cannot_use_files(void)
{
  static const char *const forms[][2] = {
      {"attach '", "' as other"},
      {"vacuum into '", "'"},
      {"pragma temp_store_directory = '", "'"},
      {"select load_extension('", "')"},
  };
  g_autoptr(TlDatabase) database = open_database();
  const char *path = test_path("out.db");

  for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
    g_autofree char *sql = g_strconcat(forms[i][0], path, forms[i][1], NULL);

    assert_fails(database, sql, "*");
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
  }
  assert_fails(database, "attach ':memory:' as other", "*cannot change the trace*");
}

static void
test_row_limit(void)
{
  g_autoptr(TlDatabase) database = open_database();
  g_autoptr(TlResult) cut = tl_database_run(database, ENDLESS "select i, i from n", 2, NULL, NULL);
  g_autoptr(TlResult) whole = tl_database_run(database, "values ('a'), ('b')", 2, NULL, NULL);

  g_clear_pointer(&database, tl_database_free);
  g_assert_cmpstrv(cut->columns, ((const char *[]){"i", "i", NULL}));
  g_assert_cmpuint(cut->n_rows, ==, 2);
  g_assert_true(cut->truncated);
  g_assert_false(whole->truncated);
  g_assert_cmpstr(tl_result_row(whole, 1)->text, ==, "b");
}

static gpointer
cancel(gpointer cancellable)
{
  g_cancellable_cancel(cancellable);
  return NULL;
}

static void
test_cancelling(void)
{
  static const char *const queries[] = {
      ENDLESS "select count(*) from n",
      ENDLESS "select count(*) from n cross join slice on dur = i",
      ENDLESS "select count(*) from n cross join args on int_value = i",
  };
  g_autoptr(TlDatabase) database = open_database();

  for (gsize i = 0; i < G_N_ELEMENTS(queries); i++) {
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(TlQuery) query = tl_query_new(database, queries[i], cancellable, NULL);
    GThread *thread = g_thread_new("cancel", cancel, cancellable);
    const TlValue *row;

    g_assert_false(tl_query_next(query, &row, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_thread_join(thread);
  }
  assert_result(database, "select count(*) from sched", "25");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/sql/database/statements", test_statements);
  g_test_add_func("/sql/database/values", test_values);
  g_test_add_func("/sql/database/errors", test_errors);
  g_test_add_func("/sql/database/cannot-change-the-trace", test_cannot_change_the_trace);
  g_test_add_func("/sql/database/cannot-use-files", test_cannot_use_files);
  g_test_add_func("/sql/database/row-limit", test_row_limit);
  g_test_add_func("/sql/database/cancelling", test_cancelling);
  return g_test_run();
}
