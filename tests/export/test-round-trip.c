/* Seeded random traces, exported whole and in part, against SQL that trims the original. */
#include "exporting.h"
#include "invariants.h"

#include <sqlite3.h>

#define N_SEEDS 120
#define N_THREADS 5
#define N_CPUS 3
/* Short, so that many things happen at the same moment. */
#define DURATION 40
#define MICROSECOND 1000

/* Making traces */

static const char *
pick(GRand *random, const char *const *words, gsize count)
{
  return words[g_rand_int_range(random, 0, (gint32)count)];
}

#define PICK(random, ...)                                                                          \
  pick((random), (const char *[]){__VA_ARGS__},                                                    \
       sizeof(const char *[]){__VA_ARGS__} / sizeof(char *))

static void
append_slice(GString *json, GRand *random, int tid, int ts, int dur, guint *n_slices)
{
  g_string_append_printf(json,
                         "{\"ph\":\"X\",\"pid\":9,\"tid\":%d,\"ts\":%d,\"dur\":%d,\"name\":\"%s\","
                         "\"cat\":\"c\",\"args\":{\"n\":%u,\"v\":%s}",
                         tid, ts, dur, PICK(random, "a", "b"), (*n_slices)++,
                         PICK(random, "null", "true", "0.1", "\"t\"", "[1,{\"k\":-2}]"));
  if (g_rand_boolean(random))
    g_string_append_printf(json, ",\"bind_id\":\"%s\",\"flow_%s\":true", PICK(random, "x", "y"),
                           PICK(random, "in", "out"));
  g_string_append(json, "},");
}

static void
append_events(GString *json, GRand *random)
{
  guint n_slices = 0;

  for (int i = 0; i < 30; i++) {
    int tid = g_rand_int_range(random, 1, 3);
    int ts = g_rand_int_range(random, 0, DURATION);

    append_slice(json, random, tid, ts,
                 g_rand_int_range(random, 0, DURATION - ts) / g_rand_int_range(random, 1, 9),
                 &n_slices);
    if (i % 4 == 0)
      g_string_append_printf(
          json, "{\"ph\":\"C\",\"pid\":9,\"ts\":%d,\"name\":\"%s\",\"args\":{\"v\":%d.5}},", ts,
          PICK(random, "p", "q"), i);
    if (i % 3 == 0)
      g_string_append_printf(json, "{\"ph\":\"P\",\"pid\":9,\"tid\":%d,\"ts\":%d,\"sf\":%s},", tid,
                             ts, PICK(random, "1", "2"));
  }
  g_string_append_printf(
      json, "{\"ph\":\"B\",\"pid\":9,\"tid\":3,\"ts\":%d,\"name\":\"open\",\"args\":{\"n\":-1}}",
      g_rand_int_range(random, 0, DURATION));
}

/* Threads switch, migrate and wake each other, and now and then a record is lost. */
static void
append_kernel(GString *json, GRand *random)
{
  int running[N_CPUS] = {0};
  bool is_running[N_THREADS] = {0};

  for (int ts = 0; ts < DURATION; ts += g_rand_int_range(random, 0, 2)) {
    int cpu = g_rand_int_range(random, 0, N_CPUS);
    int other = g_rand_int_range(random, 0, N_THREADS);
    int former = running[cpu] ? 100 + running[cpu] : 0;
    g_autoptr(GString) line = g_string_new(NULL);

    g_string_printf(line, "t%d-%d [00%d] .... 0.%06d: ", former, former, cpu, ts);
    if (other && g_rand_boolean(random)) {
      g_string_append_printf(line, "sched_waking: comm=t%d pid=%d prio=120 target_cpu=000",
                             100 + other, 100 + other);
    } else {
      int next = other && !is_running[other] ? 100 + other : 0;

      is_running[running[cpu]] = false;
      is_running[running[cpu] = next % 100] = true;
      g_string_append_printf(line,
                             "sched_switch: prev_comm=t%d prev_pid=%d prev_prio=120 prev_state=%s "
                             "==> next_comm=t%d next_pid=%d next_prio=%d",
                             former, former, former ? PICK(random, "S", "D", "R+", "I") : "R", next,
                             next, 100 + ts);
    }
    if (g_rand_int_range(random, 0, 25))
      g_string_append_printf(json, "%s\\n", line->str);
  }
}

static TlScope *
make_scope(guint32 seed)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(GString) json =
      g_string_new("{\"stackFrames\":{\"1\":{\"name\":\"f\",\"category\":\"m\"},\"2\":{\"name\":"
                   "\"g\",\"parent\":\"1\"}},\"traceEvents\":[");

  append_events(json, random);
  g_string_append(json, "],\"systemTraceEvents\":\"# tracer: nop\\n");
  append_kernel(json, random);
  g_string_append(json, "\"}");
  g_test_message("seed %u", seed);

  g_autoptr(TlTrace) trace = test_load_bytes(json->str, (gssize)json->len);
  gint64 from = g_rand_int_range(random, 2, DURATION / 2);
  gint64 to = from + g_rand_int_range(random, 1, DURATION / 3);
  g_assert_cmpuint(trace->kinds[TL_KIND_SCHED].n_rows, >, 0);
  return seed % 2 ? tl_scope_new(trace, from * MICROSECOND, to * MICROSECOND, NULL, 0)
                  : tl_scope_new_whole(trace);
}

/* The reference */

#define CUT_SPAN "max(ts, $from) ts, iif(dur < 0, -1, min(ts + dur, $to) - max(ts, $from)) dur"
#define TOUCHES "ts < $limit and (ts >= $from or ts + dur > $from or dur < 0)"

/* Views with the rows that a range has. */
static const char trimming[] =
    "with kept_slice as (select " CUT_SPAN
    ", id, track_id, depth, name, category, arg_set_id from slice where " TOUCHES "),"
    "kept_sched as (select " CUT_SPAN ", cpu, utid, end_state, priority from sched where " TOUCHES
    "),"
    "kept_state as (select " CUT_SPAN
    ", utid, state, cpu, waker_utid from thread_state where " TOUCHES "),"
    "kept_sample as (select * from sample where ts >= $from and ts < $limit),"
    "kept_counter as (select max(ts, $from) ts, track_id, value from counter c where ts < $limit "
    "and (ts >= $from or not exists ("
    "  select 1 from counter n where n.track_id = c.track_id and n.id > c.id and n.ts <= $from))),"
    "numbered as (select id, int_value n from kept_slice join args using (arg_set_id) where key "
    "like '%.n') ";

#define TID(column) "(select tid from thread where thread.utid = " column ")"

static const char slices[] = "select ts, dur, depth, " TID(
    "t.utid") ", s.name, category, substr(key, instr(key, '.')), int_value, real_value, "
              "string_value "
              "from kept_slice s join track t on t.id = track_id join args using (arg_set_id)";
static const char flows[] = "select a.n, b.n from flow join numbered a on a.id = slice_out join "
                            "numbered b on b.id = slice_in";
static const char counters[] =
    "select ts, name, value from kept_counter join counter_track t on t.id = track_id";
static const char samples[] =
    "select ts, " TID("p.utid") ", weight, unit, name, module, depth from kept_sample p "
                                "join stack s on s.id = stack_id join frame f on f.id = frame_id";
static const char names[] = "select tid, name from thread where tid > 0 and name is not null";
static const char states[] =
    "select ts, dur, " TID("s.utid") ", state, cpu, " TID("waker_utid") " from kept_state s";
static const char switches[] = "select ts, cpu, " TID("s.utid") ", priority from kept_sched s";
static const char stays[] =
    "select ts, dur, cpu, end_state from kept_sched where dur >= 0 and ts + dur < $end";

static char *
trimmed_sql(const char *select, const TlScope *scope, bool trims)
{
  GString *sql = g_string_new(trimming);
  const struct {
    const char *name;
    gint64 value;
  } bounds[] = {{"$from", trims ? scope->from : 0},
                {"$to", trims ? scope->to : G_MAXINT32},
                {"$limit", trims ? tl_scope_limit(scope) : G_MAXINT32},
                {"$end", tl_scope_limit(scope)}};

  g_string_append(sql, select);
  for (gsize i = 0; i < G_N_ELEMENTS(bounds); i++) {
    g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, bounds[i].value);
    g_string_replace(sql, bounds[i].name, digits, 0);
  }
  return g_string_free(sql, FALSE);
}

typedef struct {
  guint64 n_missing;
  guint64 n_added;
} Difference;

static int
compare_lines(const void *first, const void *second)
{
  return strcmp(*(char *const *)first, *(char *const *)second);
}

static GStrv
sorted_lines(const char *text)
{
  GStrv lines = g_strsplit(text, "\n", -1);

  qsort((void *)lines, g_strv_length(lines), sizeof *lines, compare_lines);
  return lines;
}

static Difference
differ_from(const TlScope *scope, const char *select, const char *copied_rows)
{
  g_autofree char *sql = trimmed_sql(select, scope, scope->ranged);
  g_autofree char *rows = test_query(scope->trace, sql);
  g_auto(GStrv) expected = sorted_lines(rows);
  g_auto(GStrv) found = sorted_lines(copied_rows);
  Difference difference = {0};

  for (char **old = expected, **new = found; *old || *new;) {
    int order = !*old ? 1 : !*new ? -1 : strcmp(*old, *new);

    if (order != 0)
      g_test_message("%s %s", order < 0 ? "missing" : "added", order < 0 ? *old : *new);
    difference.n_missing += order < 0;
    difference.n_added += order > 0;
    old += order <= 0;
    new += order >= 0;
  }
  return difference;
}

static Difference
differ(const TlScope *scope, TlTrace *copy, const char *select)
{
  g_autofree char *sql = trimmed_sql(select, scope, false);
  g_autofree char *rows = test_query(copy, sql);

  return differ_from(scope, select, rows);
}

#define assert_difference(expression, missing, added)                                              \
  G_STMT_START                                                                                     \
  {                                                                                                \
    Difference found_ = (expression);                                                              \
    g_assert_cmpuint(found_.n_missing, ==, (missing));                                             \
    g_assert_cmpuint(found_.n_added, ==, (added));                                                 \
  }                                                                                                \
  G_STMT_END

/* The formats */

static TlTrace *
load_with_same_basics(const TlScope *scope, const char *format, TlExportChanges *changes)
{
  TlTrace *copy = test_load_path(export_scope(scope, format, changes));
  const guint64 *counts = changes->counts;

  test_assert_invariants(copy);
  g_assert_cmpuint(copy->n_problems, ==, 0);
  assert_difference(differ(scope, copy, counters), 0, 0);
  assert_difference(differ(scope, copy, samples), 0, 0);
  assert_difference(differ(scope, copy, names), 0, 0);
  assert_difference(differ(scope, copy, switches), 0, 0);
  assert_difference(differ(scope, copy, stays), counts[TL_CHANGE_NO_END_STATES],
                    counts[TL_CHANGE_NO_END_STATES]);

  Difference found = differ(scope, copy, states);
  g_assert_cmpuint(found.n_added - found.n_missing, ==, counts[TL_CHANGE_ADDED_STATES]);
  g_assert_cmpuint(found.n_missing, <=, counts[TL_CHANGE_ADDED_STATES]);
  return copy;
}

static void
test_perfetto(void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(TlScope) scope = make_scope(seed);
    TlExportChanges changes;
    g_autoptr(TlTrace) copy = load_with_same_basics(scope, "perfetto", &changes);

    assert_difference(differ(scope, copy, slices), 0, 0);
    assert_difference(differ(scope, copy, flows), changes.counts[TL_CHANGE_NO_FLOWS], 0);
  }
}

static void
test_json(void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(TlScope) scope = make_scope(seed);
    TlExportChanges changes;
    g_autoptr(TlTrace) copy = load_with_same_basics(scope, "json", &changes);
    /* Slices that overlapped can nest once they are cut. */
    g_autoptr(GString) select = g_string_new(slices);

    g_string_replace(select, " depth,", scope->ranged ? "" : " depth,", 1);
    assert_difference(differ(scope, copy, select->str), 0, 0);

    Difference found = differ(scope, copy, flows);
    g_assert_cmpuint(found.n_missing - found.n_added, ==, changes.counts[TL_CHANGE_NO_FLOWS]);
    g_assert_cmpuint(found.n_added, <=, changes.counts[TL_CHANGE_LOOSE_FLOWS]);
  }
}

static int
append_row(void *text, int n_columns, char **cells, char **columns)
{
  for (int i = 0; i < n_columns; i++)
    g_string_append_printf(text, "%s%s",
                           i                        ? "|"
                           : ((GString *)text)->len ? "\n"
                                                    : "",
                           cells[i] ? cells[i] : "NULL");
  return 0;
}

static void
test_sqlite(void)
{
  static const char *const selects[] = {slices, flows,  counters, samples,
                                        names,  states, switches, stays};
  static const char dangling[] =
      "select * from slice where parent_id not in (select id from slice) union all "
      "select * from slice where arg_set_id not in (select arg_set_id from args)";

  for (guint32 seed = 0; seed < N_SEEDS / 4; seed++) {
    g_autoptr(TlScope) scope = make_scope(seed);
    g_autoptr(GString) rows = g_string_new(NULL);
    TlExportChanges changes;
    sqlite3 *database;

    g_assert_cmpint(sqlite3_open(export_scope(scope, "sqlite", &changes), &database), ==,
                    SQLITE_OK);
    assert_changes(&changes, "");
    g_assert_cmpint(sqlite3_exec(database, dangling, append_row, rows, NULL), ==, SQLITE_OK);
    g_assert_cmpstr(rows->str, ==, "");
    for (gsize i = 0; i < G_N_ELEMENTS(selects); i++) {
      g_autofree char *sql = trimmed_sql(selects[i], scope, false);

      g_assert_cmpint(sqlite3_exec(database, sql, append_row, g_string_truncate(rows, 0), NULL), ==,
                      SQLITE_OK);
      assert_difference(differ_from(scope, selects[i], rows->str), 0, 0);
    }
    sqlite3_close(database);
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/round-trip/perfetto", test_perfetto);
  g_test_add_func("/round-trip/json", test_json);
  g_test_add_func("/round-trip/sqlite", test_sqlite);
  return g_test_run();
}
