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

static bool
skip_unless_client_runs(void)
{
#ifdef __x86_64__
  return skip_unless_sampling();
#else
  g_test_skip("The client generates code for x86-64");
  return true;
#endif
}

static void
test_split(gconstpointer mode)
{
  if (skip_unless_client_runs())
    return;

  g_autofree char *script =
      g_strdup_printf("pid=$($RECORD --jit -- \"$JIT_CLIENT\" %s); status=$?\n"
                      "rm -f \"/tmp/perf-$pid.map\"; exit $status",
                      (char *)mode);
  run_script(script, 0, "", "*");

  g_autoptr(TlTrace) trace = load_recording();
  assert_share(trace, "heavy", 75);
  assert_share(trace, "light", 25);
  test_assert_rows(trace, "select kind from problem where kind like 'jit%'", "");
}

static void
test_without_option(void)
{
  if (!skip_unless_client_runs())
    run_script("$RECORD \"$JIT_CLIENT\" jitdump", 0, "", "*Record with --jit*");
}

static void
test_killed_recorder(void)
{
  if (skip_unless_sampling())
    return;
  run_script("mkdir tmp; TMPDIR=tmp $RECORD --jit sh -c 'echo > \"$TRACELANE_JIT_FOLDER/1\"; "
             "ls tmp; kill -KILL $PPID'\n"
             "until rmdir tmp 2> /dev/null; do sleep 0.01; done",
             0, "tracelane-jit-*\n", "*");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_data_func("/jit/recording/intel", "intel", test_split);
  g_test_add_data_func("/jit/recording/jitdump", "jitdump", test_split);
  g_test_add_data_func("/jit/recording/perf-map", "perf-map", test_split);
  g_test_add_func("/jit/recording/killed-recorder", test_killed_recorder);
  g_test_add_func("/jit/recording/without-option", test_without_option);
  return g_test_run();
}
