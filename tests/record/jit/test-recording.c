#include "record/scripts.h"

static void
assert_share(TlTrace *trace, const char *function, gint64 percent)
{
  g_autofree char *sql = g_strdup_printf(
      "select 100 * sum(name = '%s') / count(*) from sample join stack on stack.id = stack_id "
      "join frame on frame.id = frame_id where module = '[jit]'",
      function);
  gint64 share = query_number(trace, sql);

  g_assert_cmpint(ABS(share - percent), <=, 3);
}

static void
test_split(gconstpointer mode)
{
#ifndef __x86_64__
  g_test_skip("The client generates code for x86-64");
  return;
#endif
  if (skip_unless_sampling())
    return;

  g_autofree char *script = g_strdup_printf(
      "pid=$($RECORD --jit -- \"$JIT_CLIENT\" %s) && rm -f \"/tmp/perf-$pid.map\"", (char *)mode);
  run_script(script, 0, "", "*");

  g_autoptr(TlTrace) trace = load_recording();
  assert_share(trace, "heavy", 75);
  assert_share(trace, "light", 25);
  test_assert_rows(trace, "select kind from problem where kind like 'jit%'", "");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_data_func("/jit/recording/intel", "intel", test_split);
  g_test_add_data_func("/jit/recording/jitdump", "jitdump", test_split);
  g_test_add_data_func("/jit/recording/perf-map", "perf-map", test_split);
  return g_test_run();
}
