/* Numbers and counts at the limits of docs/limits.md, and just past them. */
#include "load/file-set.h"
#include "support/building.h"
#include "support/traces.h"

static void
test_ids(void)
{
  g_autoptr(TlTrace) trace =
      test_load_bytes("[{\"ph\":\"i\",\"ts\":1,\"tid\":9223372036854775807},"
                      "{\"ph\":\"i\",\"ts\":2,\"tid\":18446744073709551617}]",
                      -1);

  test_assert_rows(trace,
                   "select max(tid, -1) from slice join thread_track t on t.id = track_id "
                   "join thread using (utid) order by ts",
                   "9223372036854775807\n-1");
}

static void
test_ftrace_cpus(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes("# tracer: nop\n"
                                             "a-1 [2147483647] 1.000001: ping: n=1\n"
                                             "a-1 [2147483648] 1.000002: ping: n=2\n",
                                             -1);

  test_assert_rows(trace, "select cpu from event", "2147483647");
  test_assert_rows(trace, "select sum(count) from problem", "1");
}

static void
test_perf_cpus(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes("a 1 [32767] 1.000001: 1 cycles:\n\t10 f (m)\n\n"
                                             "a 1 [32768] 1.000002: 1 cycles:\n\t10 f (m)\n\n",
                                             -1);

  test_assert_rows(trace, "select cpu from sample order by ts", "32767\nNULL");
}

static void
test_json_lines(void)
{
  g_autofree char *name = g_strnfill(256 << 10, 'n');
  g_autofree char *late = g_strconcat("{\"name\":\"", name, "\",\"ph\":\"i\",\"ts\":1}\n", NULL);
  g_autofree char *in_time =
      g_strconcat("{\"name\":\"", name + 100, "\",\"ph\":\"i\",\"ts\":1}\n", NULL);
  g_autoptr(TlTrace) trace = test_load_bytes(in_time, -1);

  test_assert_rows(trace, "select count(*) from slice", "1");
  test_assert_refused(test_write_file("late", late, -1), "not a trace");
}

static void
test_messages(void)
{
  TlBuilder *builder = test_builder_new();

  for (int i = 0; i < 300; i++)
    tl_builder_problem(builder, "odd", 1, "Number %d.", i);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  test_assert_rows(trace, "select count(*), sum(count), max(count) from problem", "201|300|100");
}

static void
test_files(void)
{
  g_autoptr(TlMonitor) monitor = tl_monitor_new(&(TlLoadOptions){0}, NULL);
  g_autoptr(TlFileSet) files = tl_file_set_new_on_disk(test_path("."), monitor);
  g_autoptr(GError) error = NULL;

  for (guint i = 1; i < TL_MAX_FILES; i++)
    g_assert_true(tl_file_set_skip(files, "unread", "", NULL));
  g_assert_true(tl_file_set_add(files, "last", 0, 1, NULL));
  g_assert_false(tl_file_set_add(files, "further", 0, 1, &error));
  g_assert_nonnull(strstr(error->message, "more than 500000 files"));
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/ranges/ids", test_ids);
  g_test_add_func("/ranges/ftrace-cpus", test_ftrace_cpus);
  g_test_add_func("/ranges/perf-cpus", test_perf_cpus);
  g_test_add_func("/ranges/json-lines", test_json_lines);
  g_test_add_func("/ranges/messages", test_messages);
  g_test_add_func("/ranges/files", test_files);
  return g_test_run();
}
