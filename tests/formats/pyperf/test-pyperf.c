#include "formats/text/profiles.h"

static const char profile[] = "    app.Cart.total\n"
                              "    app.<module>\n"
                              "PID: 40 TID: 40 (python3)\n"
                              "GIL State: GIL on This Thread\n"
                              "Thread State: TLS ThreadState is NULL\n"
                              "Pthread ID State: Pthread ID Unknown\n"
                              "\n"
                              "    app.walk\n"
                              "    [Truncated Stack]\n"
                              "PID: 40 TID: 41 (pool (io) 1)\n"
                              "GIL State: GIL Not Locked\n"
                              "\n"
                              "PID: 40 TID: 40 (python3)\n"
                              "\n"
                              "3 samples collected\n"
                              "5 samples lost\n"
                              "1 samples with truncated stack\n"
                              "0 times Python symbol lost\n";

static void
test_samples(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes(profile, -1);

  test_assert_rows(trace, SAMPLES_SQL,
                   "40|1|app.<module>>app.Cart.total\n41|1|[Truncated Stack]>app.walk\n40|1|NULL");
  test_assert_rows(trace, THREADS_SQL, "40|python3|40|python3\n40|python3|41|pool (io) 1");
  test_assert_rows(
      trace, SAMPLE_ARGS_SQL,
      "gil_state|GIL on This Thread\nholds_gil|1\npthread_id_state|Pthread ID Unknown\n"
      "thread_state|TLS ThreadState is NULL\ngil_state|GIL Not Locked\nholds_gil|0");
  test_assert_rows(trace, PROBLEMS_SQL, "lost_events|5");
  test_assert_line_ends_do_not_matter(profile);
}

static void
test_damaged_owner(void)
{
  g_autoptr(TlTrace) trace =
      test_load_bytes("    a\nPID: 1 TI\n\n    b\nPID: 1 TID: 2 (p)\n\n    c\n", -1);

  test_assert_rows(trace, SAMPLES_SQL, "2|1|b");
  test_assert_rows(trace, PROBLEMS_SQL, "dropped_samples|2\nskipped_lines|1");
}

static void
test_cuts(void)
{
  test_assert_cuts_are_honest(profile, strlen(profile), "(\n *|\\) ?|collected|lost)$");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/pyperf/samples", test_samples);
  g_test_add_func("/pyperf/damaged-owner", test_damaged_owner);
  g_test_add_func("/pyperf/cuts", test_cuts);
  return g_test_run();
}
