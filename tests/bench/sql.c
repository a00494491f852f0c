/* Prints how many milliseconds a scan of a trace's slices takes, and one look-up of each kind. */
#include "sql/database.h"
#include "traces.h"

#include <stdio.h>

#define RUNS 3
#define LOOK_UPS 2000

/* Each of these is joined to `picked`, a few slices from all over the trace. */
static const struct {
  const char *name;
  const char *join;
} look_ups[] = {
    {"by id", "slice s on s.id = picked.id"},
    {"by track and time",
     "slice s on s.track_id = picked.track_id and s.ts between picked.ts and picked.ts + 1"},
    {"by parent_id", "slice s on s.parent_id = picked.id"},
    {"by arg_set_id", "args a on a.arg_set_id = picked.arg_set_id"},
};

static double
time_query(TlDatabase *database, const char *sql)
{
  g_autoptr(GError) error = NULL;
  gint64 start = g_get_monotonic_time();
  g_autoptr(TlResult) result = tl_database_run(database, sql, 1, NULL, &error);

  g_assert_no_error(error);
  g_assert_nonnull(result);
  return (double)(g_get_monotonic_time() - start) / 1000;
}

static double
best_time(TlDatabase *database, const char *sql)
{
  double best = G_MAXDOUBLE;

  for (guint i = 0; i < RUNS; i++) {
    double time = time_query(database, sql);
    best = MIN(best, time);
  }
  return best;
}

int
main(int argc, char **argv)
{
  if (argc != 2) {
    g_printerr("Usage: bench-sql TRACE\n");
    return 2;
  }

  g_autoptr(TlTrace) trace = test_load_path(argv[1]);
  g_autoptr(TlDatabase) database = tl_database_new(trace, NULL);
  g_autofree char *pick = g_strdup_printf(
      "create temp table picked as with recursive n(i) as (select 1 union all select i + 1 from n "
      "limit %d) select id, track_id, ts, arg_set_id from n join slice on id = i * 2654435761 %% "
      "%u",
      LOOK_UPS, trace->kinds[TL_KIND_SLICE].n_rows);

  time_query(database, pick);
  printf("scan\t%f\n", best_time(database, "select sum(dur + depth) from slice"));
  for (gsize i = 0; i < G_N_ELEMENTS(look_ups); i++) {
    g_autofree char *sql =
        g_strconcat("select count(*) from picked cross join ", look_ups[i].join, NULL);
    printf("%s\t%f\n", look_ups[i].name, best_time(database, sql) / LOOK_UPS);
  }
  return 0;
}
