/* Holds searching, indexing and grouping to what SQLite does with copies of the tables. */
#include "random-trace.h"
#include "sql/database.h"
#include "sql/search.h"
#include "traces.h"

#define PICK(array) ((array)[g_test_rand_int_range(0, G_N_ELEMENTS(array))])

static char *
run(TlDatabase *database, const char *sql)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(TlResult) result = tl_database_run(database, sql, G_MAXSIZE, NULL, &error);

  if (!result)
    g_error("%s: %s", sql, error->message);

  /* SQLite's own tables do not keep the sign of a zero. */
  g_autofree char *text = test_result_text(result);
  GString *rows = g_string_new(text);
  g_string_replace(rows, "-0.0", "0.0", 0);
  return g_string_free(rows, FALSE);
}

static TlDatabase *
open_with_copies(guint n_sources)
{
  g_autoptr(TlTrace) trace = test_random_trace(80, n_sources);
  TlDatabase *database = tl_database_new(trace, NULL);

  for (const TlSqlTable *table = tl_sql_tables; table->name; table++) {
    g_autofree char *sql =
        g_strdup_printf("create table copy_%s as select * from %s", table->name, table->name);
    g_free(run(database, sql));
  }
  return database;
}

/* "$" stands before the name of each table. */
static void
assert_same_rows(TlDatabase *database, const char *template)
{
  g_autoptr(GString) ours = g_string_new(template);
  g_autoptr(GString) plain = g_string_new(template);

  g_string_replace(ours, "$", "", 0);
  g_string_replace(plain, "$", "copy_", 0);

  g_autofree char *got = run(database, ours->str);
  g_autofree char *expected = run(database, plain->str);
  if (!g_str_equal(got, expected))
    g_error("%s\ngives\n%s\nand not\n%s", ours->str, got, expected);
}

static const TlSqlTable *
random_table(void)
{
  gint32 count = 0;

  while (tl_sql_tables[count].name)
    count++;
  return &tl_sql_tables[g_test_rand_int_range(0, count)];
}

static const char *
random_column(const TlSqlTable *table)
{
  gint32 count = 0;

  while (table->columns[count].name)
    count++;
  return table->columns[g_test_rand_int_range(0, count)].name;
}

static const char *
random_operator(void)
{
  static const char *const operators[] = {"=", "=", "=", "is", "<", "<=", ">", ">=", "!="};

  return PICK(operators);
}

static void
append_value(GString *sql, const TlSqlTable *table, const char *column)
{
  static const char *const values[] = {
      "null",
      "0",
      "1",
      "2",
      "-1",
      "-0.0",
      "2.0",
      "2.5",
      "-2.5",
      "1e19",
      "-1e19",
      "'1'",
      "'01'",
      "' 2 '",
      "'2.5'",
      "'a'",
      "'A' collate nocase",
      "''",
      "'absent'",
      "x'61'",
      /* 1 in its low 32 bits, and the id of no set of arguments that rows have left unused. */
      "1099511627777",
      "9007199254740993",
      "9223372036854775807",
      "-9223372036854775808",
      "cast(1 as integer)",
      "cast(1 as text)",
  };

  if (g_test_rand_bit())
    g_string_append(sql, PICK(values));
  else
    g_string_append_printf(sql, "(select \"%s\" from copy_%s limit 1 offset %d)", column,
                           table->name, g_test_rand_int_range(0, g_test_rand_bit() ? 4 : 70));
}

static void
append_conditions(GString *sql, const char *alias, const TlSqlTable *table)
{
  for (int count = g_test_rand_int_range(0, 4); count > 0; count--) {
    const char *column = random_column(table);
    bool is_list = g_test_rand_int_range(0, 6) == 0;

    g_string_append_printf(sql, " %s.\"%s\" %s (", alias, column,
                           is_list ? "in" : random_operator());
    append_value(sql, table, column);
    if (is_list) {
      g_string_append_c(sql, ',');
      append_value(sql, table, column);
    }
    g_string_append(sql, count > 1 && g_test_rand_int_range(0, 4) == 0 ? ") or" : ") and");
  }
  g_string_append(sql, " 1");
}

/* Orders by every column of "a". */
static void
append_order(GString *sql, const TlSqlTable *table)
{
  for (guint i = 0; table->columns[i].name; i++)
    g_string_append_printf(sql, "%s quote(a.\"%s\")", i ? "," : " order by",
                           table->columns[i].name);
}

static void
write_filter(GString *sql)
{
  const TlSqlTable *table = random_table();

  g_string_printf(sql, "select * from $%s a where", table->name);
  append_conditions(sql, "a", table);
  append_order(sql, table);
}

static void
write_join(GString *sql)
{
  static const char *const joins[] = {"join", "cross join", "left join", "full join"};
  const TlSqlTable *left = random_table();
  const TlSqlTable *right = g_test_rand_bit() ? left : random_table();
  const char *summed = random_column(right);

  g_string_printf(sql,
                  "select count(*), count(a.\"%s\"), sum(length(b.\"%s\")) from $%s a %s $%s b on",
                  random_column(left), summed, left->name, PICK(joins), right->name);
  for (int count = g_test_rand_int_range(1, 4); count > 0; count--) {
    const char *column = random_column(right);
    const char *other = left == right && g_test_rand_bit() ? column : random_column(left);

    g_string_append_printf(sql, " b.\"%s\" %s a.\"%s\" and", column, random_operator(), other);
  }
  g_string_append(sql, " (");
  append_conditions(sql, "b", right);
  g_string_append_c(sql, ')');
}

static void
write_grouping(GString *sql)
{
  static const char *const orders[] = {"1", "1 desc", "2 desc, 1", "1 nulls last"};
  const TlSqlTable *table = random_table();
  const char *column = random_column(table);
  bool distinct = g_test_rand_int_range(0, 4) == 0;

  g_string_printf(sql, "select %s a.\"%s\" %s from $%s a where", distinct ? "distinct" : "", column,
                  distinct ? "" : ", count(*)", table->name);
  /* SQLite takes a text column that equals a number for one value, though '1' and '01' both do. */
  append_conditions(sql, "a", table);
  g_string_replace(sql, "cast(1 as integer)", "1", 0);
  g_string_append_printf(sql, " %s order by %s", distinct ? "" : "group by 1",
                         distinct ? orders[g_test_rand_bit()] : PICK(orders));
}

static const char *
random_ordered_column(const TlSqlTable *table)
{
  bool has_ts = table->columns[1].traits & TL_SQL_TIME;

  return table->columns[has_ts && g_test_rand_int_range(0, 4)].name;
}

/* The next or the last row, for each row of another table. */
static void
write_neighbours(GString *sql)
{
  static const char *const forms[][2] = {
      {"min(b.\"@\")", ""},
      {"max(b.\"@\")", ""},
      {"b.\"@\"", "order by 1 limit 1"},
      {"b.\"@\"", "order by 1 desc limit 1 offset 2"},
      {"distinct b.\"@\"", "order by 1 desc limit 1"},
      {"count(*)", "group by b.\"@\" order by b.\"@\" desc limit 1"},
  };
  const TlSqlTable *inner = random_table();
  const TlSqlTable *outer = g_test_rand_int_range(0, 4) ? inner : random_table();
  const char *const *form = PICK(forms);
  const char *ordered = random_ordered_column(inner);

  g_string_printf(sql, "select quote((select %s from $%s b where", form[0], inner->name);
  for (int count = g_test_rand_int_range(1, 3); count > 0; count--) {
    const char *column = count == 1 && g_test_rand_bit() ? ordered : random_column(inner);

    g_string_append_printf(sql, " b.\"%s\" %s a.\"%s\" and", column, random_operator(),
                           inner == outer ? column : random_column(outer));
  }
  g_string_append(sql, " (");
  append_conditions(sql, "b", inner);
  g_string_append_printf(sql, ") %s)) from $%s a order by 1", form[1], outer->name);
  g_string_replace(sql, "@", ordered, 0);
  /* As in write_grouping(). */
  g_string_replace(sql, "cast(1 as integer)", "1", 0);
}

static void
test_against_copies(gconstpointer data)
{
  void (*write)(GString *) = data;
  g_autoptr(GString) sql = g_string_new(NULL);

  for (guint n_sources = 1; n_sources <= 2; n_sources++) {
    g_autoptr(TlDatabase) database = open_with_copies(n_sources);

    for (guint i = 0; i < (g_test_thorough() ? 20000U : 800U); i++) {
      write(sql);
      assert_same_rows(database, sql->str);
    }
  }
}

static void
test_usual_joins(void)
{
  static const char *const queries[] = {
      "select p.id, c.id from $slice p cross join $slice c on c.parent_id = p.id order by 1, 2",
      "select s.id, f.id from $slice s cross join $flow f on f.slice_out = s.id order by 1, 2",
      "select s.id, f.id from $slice s cross join $flow f on f.slice_in = s.id order by 1, 2",
      "select k.id, count(*) from $track k cross join $slice s on s.track_id = k.id group by 1",
      "select s.id, key from $slice s left join $args using (arg_set_id) order by 1, 2",
      "select key, count(*) from $args cross join $event using (arg_set_id) group by 1",
      "select utid, count(*) from $slice s join $thread_track k on k.id = track_id group by 1",
      "select s.name, count(*) from $slice s join $args using (arg_set_id) group by 1",
      "select (select count(*) from $event where utid = s.utid and ts < s.ts) from $sched s",
      "select b.ts from copy_sched a cross join $event b on b.ts > a.ts order by b.ts desc",
      "select b.ts from $sched a cross join $event b on b.cpu = a.cpu order by b.ts",
      "select ts from $slice where depth in (1, 0) and ts > 1 + 1 order by ts",
      "select count(*) from $slice where (track_id, ts) > (2, 10)",
      "select count(*) from $slice where (depth, name) in (select cpu, name from $event)",
  };
  g_autoptr(TlDatabase) database = open_with_copies(1);

  for (gsize i = 0; i < G_N_ELEMENTS(queries); i++)
    assert_same_rows(database, queries[i]);
}

#define DISTINCT_LATER "select (select distinct ts from $sched where ts > a.ts order by 1 desc "

/* The last rows have too few later ones, and must get NULL. */
static void
test_distinct_offset(void)
{
  g_autoptr(TlDatabase) database = open_with_copies(1);

  assert_same_rows(database, DISTINCT_LATER "limit 1 offset 2) from $sched a");
  assert_same_rows(database, DISTINCT_LATER "limit 2, 1) from $sched a");
  assert_same_rows(database, DISTINCT_LATER "limit (1 + 1), 1) from $sched a");
  assert_same_rows(database,
                   "create temp view $third as " DISTINCT_LATER "limit 2, 1) from $sched a");
  assert_same_rows(database, "select * from $third");
}

/* Effort */

#define EFFORT_ROWS 5000

static const TlSqlTable *
find_table(const char *name)
{
  const TlSqlTable *table = tl_sql_tables;

  while (!g_str_equal(table->name, name))
    table++;
  return table;
}

static guint
find_column(const TlSqlTable *table, const char *name)
{
  guint column = 0;

  while (!g_str_equal(table->columns[column].name, name))
    column++;
  return column;
}

/* Looks up the first rows of a table by their own values in the columns @names, and returns how
 * many steps that took in all, beyond one for each row found. */
static guint
count_wasted_steps(const TlTrace *trace, const char *table_name, const char *names, guint n_rows)
{
  g_auto(GStrv) columns = g_strsplit(names, " ", -1);
  TlSqlScope scope = {trace, find_table(table_name)};
  TlSqlSearch scan;
  TlSqlSearch search;
  guint found = 0;

  tl_sql_search_init(&scan, &scope);
  tl_sql_search_init(&search, &scope);

  for (tl_sql_search_start(&scan); !scan.done && n_rows; tl_sql_search_next(&scan)) {
    bool has_null = false;

    for (char **name = columns; *name; name++) {
      guint column = find_column(scope.table, *name);
      gint64 key = tl_sql_key(&scan.row, &scope.table->columns[column]);

      has_null |= key == TL_SQL_NULL_KEY;
      search.filter.bounded_columns |= 1U << column;
      search.filter.ranges[column] = (TlSqlRange){key, key};
    }
    if (has_null)
      continue;
    n_rows--;
    tl_sql_search_start(&search);
    g_assert_false(search.done);
    for (; !search.done; tl_sql_search_next(&search))
      found++;
  }
  g_assert_cmpuint(found, >, 0);

  guint wasted = search.steps - found;
  tl_sql_search_clear(&scan);
  tl_sql_search_clear(&search);
  tl_sql_scope_reset(&scope);
  return wasted;
}

static void
test_picking_never_scans(void)
{
  static const char *const picks[][2] = {
      {"slice", "id"},     {"slice", "track_id ts"},    {"slice", "parent_id"},
      {"sched", "cpu ts"}, {"thread_state", "utid ts"}, {"counter", "track_id ts"},
      {"event", "cpu ts"}, {"flow", "slice_out"},       {"args", "arg_set_id key"},
  };
  g_autoptr(TlTrace) trace = test_random_trace(EFFORT_ROWS, 1);

  for (gsize i = 0; i < G_N_ELEMENTS(picks); i++)
    g_assert_cmpuint(count_wasted_steps(trace, picks[i][0], picks[i][1], 1), <, EFFORT_ROWS / 20);
}

static void
test_joins_are_linear(void)
{
  static const char *const keys[][2] = {
      {"slice", "arg_set_id"}, {"slice", "name ts"},    {"slice", "stack_id dur category"},
      {"sched", "utid ts"},    {"flow", "slice_in"},    {"sample", "ts weight"},
      {"thread_state", "ts"},  {"event", "arg_set_id"},
  };
  g_autoptr(TlTrace) trace = test_random_trace(EFFORT_ROWS, 2);

  for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
    g_assert_cmpuint(count_wasted_steps(trace, keys[i][0], keys[i][1], G_MAXUINT), <,
                     EFFORT_ROWS * 15);
}

/* SQLite's own sorting would read every later row, for each row. */
static void
test_neighbours_need_no_sorting(void)
{
  g_autoptr(TlDatabase) database = open_with_copies(1);
  g_autofree char *plan =
      run(database, "explain query plan select (select utid from sched where cpu = e.cpu and ts <= "
                    "e.ts order by ts desc limit 1) from event e");

  g_assert_nonnull(strstr(plan, "SCAN sched"));
  g_assert_null(strstr(plan, "ORDER BY"));
}

static void
test_moments_are_searched_for_spans(void)
{
  g_autoptr(TlTrace) trace = test_random_trace(EFFORT_ROWS * 12, 1);
  g_autoptr(TlDatabase) database = tl_database_new(trace, NULL);
  g_autofree char *plan =
      run(database, "explain query plan select count(*) from sched s join event e on e.ts between "
                    "s.ts and s.ts + s.dur and e.cpu = s.cpu and e.name = 'a'");

  g_assert_true(g_pattern_match_simple("*SCAN s *SCAN e *", plan));
}

static void
test_neighbours_are_linear(void)
{
  g_autoptr(TlTrace) trace = test_random_trace(EFFORT_ROWS, 1);
  TlSqlScope scope = {trace, find_table("slice")};
  guint ts = find_column(scope.table, "ts");
  TlSqlSearch search;

  tl_sql_search_init(&search, &scope);
  search.order_column = (int)ts;
  search.descending = true;
  for (guint i = 0; i < EFFORT_ROWS; i++) {
    search.filter.bounded_columns = 1U << ts;
    search.filter.ranges[ts] = (TlSqlRange){G_MININT64, trace->end - i % 10};
    tl_sql_search_start(&search);
    g_assert_false(search.done);
  }
  g_assert_cmpuint(search.steps, <, EFFORT_ROWS * 15);
  tl_sql_search_clear(&search);
  tl_sql_scope_reset(&scope);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_data_func("/sql/search/filters", write_filter, test_against_copies);
  g_test_add_data_func("/sql/search/joins", write_join, test_against_copies);
  g_test_add_data_func("/sql/search/groups", write_grouping, test_against_copies);
  g_test_add_func("/sql/search/usual-joins", test_usual_joins);
  g_test_add_func("/sql/search/distinct-offset", test_distinct_offset);
  g_test_add_func("/sql/search/picking-never-scans", test_picking_never_scans);
  g_test_add_func("/sql/search/joins-are-linear", test_joins_are_linear);
  g_test_add_data_func("/sql/search/neighbours", write_neighbours, test_against_copies);
  g_test_add_func("/sql/search/neighbours-need-no-sorting", test_neighbours_need_no_sorting);
  g_test_add_func("/sql/search/neighbours-are-linear", test_neighbours_are_linear);
  g_test_add_func("/sql/search/moments-in-spans", test_moments_are_searched_for_spans);
  return g_test_run();
}
