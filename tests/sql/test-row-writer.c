#include "random-trace.h"
#include "sql/database.h"
#include "sql/row-writer.h"
#include "traces.h"

#include <json-glib/json-glib.h>

static char *
write_rows(const char *sql, TlRowFormat format)
{
  g_autoptr(TlTrace) trace = test_random_trace(1, 1);
  g_autoptr(TlDatabase) database = tl_database_new(trace, NULL);
  g_autoptr(TlResult) result = tl_database_run(database, sql, G_MAXSIZE, NULL, NULL);
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();

  g_assert_true(tl_write_result(result, stream, format, NULL, NULL));
  g_output_stream_write(stream, "", 1, NULL, NULL);
  g_output_stream_close(stream, NULL, NULL);
  return g_memory_output_stream_steal_data(G_MEMORY_OUTPUT_STREAM(stream));
}

#define assert_written(sql, format, expected)                                                      \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *written_ = write_rows((sql), (format));                                       \
    g_assert_cmpstr(written_, ==, (expected));                                                     \
  }                                                                                                \
  G_STMT_END

static void
test_table(void)
{
  assert_written("select '日本' name, 5 n, 'x' last union all select 'e\u0301', -120, null",
                 TL_ROWS_TABLE,
                 "name     n  last\n"
                 "----  ----  ----\n"
                 "日本     5  x\n"
                 "e\u0301     -120  NULL\n");
  assert_written("select char(27) || '[2J' || char(10, 155, 8238) a", TL_ROWS_TABLE,
                 "a\n-----------------------\n\\u001b[2J\\n\\u009b\\u202e\n");
}

static void
test_csv(void)
{
  assert_written("select null a, '' b, 'x,\"y\"' c, 'one' || char(10) || 'two' d, -1 e, -0.5 f",
                 TL_ROWS_CSV, "a,b,c,d,e,f\n,\"\",\"x,\"\"y\"\"\",\"one\ntwo\",-1,-0.5\n");
  assert_written("select '=1' \"=a\", '+1' b, '-1' c, '@a' d, ' =1' e, 'a;=1' f, char(27) g",
                 TL_ROWS_CSV, "'=a,b,c,d,e,f,g\n'=1,'+1,'-1,'@a,' =1,\"a;=1\",\\u001b\n");
}

static void
test_json(void)
{
  assert_written("select 1 a, 2.0 a, null b, '\"\\' || char(27) c, -1e999 d", TL_ROWS_JSON,
                 "[\n  {\"a\": 1, \"a\": 2.0, \"b\": null, \"c\": \"\\\"\\\\\\u001b\", "
                 "\"d\": -9e999}\n]\n");
}

static void
test_no_rows(void)
{
  assert_written("select 1 a where 0", TL_ROWS_TABLE, "a\n-\n");
  assert_written("select 1 a where 0", TL_ROWS_CSV, "a\n");
  assert_written("select 1 a where 0", TL_ROWS_JSON, "[]\n");
  assert_written("create view v as select 1", TL_ROWS_TABLE, "");
}

static void
test_many_rows(void)
{
  const char *sql = "with recursive n(i) as (select 1 union all select i + 1 from n limit 25000) "
                    "select i, char(i) c from n";
  g_autofree char *table = write_rows(sql, TL_ROWS_TABLE);
  g_auto(GStrv) lines = g_strsplit(table, "\n", -1);
  g_autofree char *json = write_rows(sql, TL_ROWS_JSON);
  g_autoptr(JsonNode) root = json_from_string(json, NULL);

  g_assert_cmpuint(g_strv_length(lines), ==, 25003);
  for (guint i = 1; i <= 25000; i++) {
    JsonObject *row = json_array_get_object_element(json_node_get_array(root), i - 1);

    g_assert_cmpuint(g_ascii_strtoull(lines[i + 1], NULL, 10), ==, i);
    g_assert_cmpuint(g_utf8_get_char(json_object_get_string_member(row, "c")), ==, i);
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/sql/row-writer/table", test_table);
  g_test_add_func("/sql/row-writer/csv", test_csv);
  g_test_add_func("/sql/row-writer/json", test_json);
  g_test_add_func("/sql/row-writer/no-rows", test_no_rows);
  g_test_add_func("/sql/row-writer/many-rows", test_many_rows);
  return g_test_run();
}
