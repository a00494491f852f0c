#include "script.h"
#include "traces.h"

#define SLICES                                                                                     \
  "select k.name, s.name, ts, dur, depth from slice s join track k on k.id = track_id order by ts"

static void
test_thread_slices(void)
{
  g_autoptr(TlTrace) trace = test_run_script(TL_TRACER_FTRACE, "1 0 print @tid=7 buf=E\n"
                                                               "2 0 print @tid=7 buf=B|4|a|b\n"
                                                               "3 0 print @tid=7 buf=B|4|c\n"
                                                               "4 0 print @tid=7 buf=I|4|now\n"
                                                               "5 0 print @tid=8 buf=E|4\n"
                                                               "6 0 print @tid=7 buf=E|4\n"
                                                               "7 0 print @tid=7 buf=Error\n"
                                                               "8 0 print @tid=7 buf=B|x|no\n"
                                                               "9 0 print @tid=7 buf=E\n");

  test_assert_rows(trace, SLICES, "NULL|a|b|2|7|0\nNULL|c|3|3|1\nNULL|now|4|0|2");
  test_assert_rows(trace, "select tid, pid from thread join process using (upid)", "7|4");
}

static void
test_counters(void)
{
  g_autoptr(TlTrace) trace =
      test_run_script(TL_TRACER_FTRACE, "1 0 print @tid=7 buf=C|4|queue|-3|category\n"
                                        "2 0 print @tid=7 buf=C|5|queue|2.5\n"
                                        "3 0 print @tid=7 buf=C|4|queue|\n"
                                        "4 0 print @tid=7 buf=C|4|queue\n");

  test_assert_rows(trace,
                   "select pid, k.name, cast(value * 2 as integer) from counter "
                   "join track k on k.id = track_id join process using (upid) order by ts",
                   "4|queue|-6\n5|queue|5");
}

static void
test_async(void)
{
  g_autoptr(TlTrace) trace =
      test_run_script(TL_TRACER_FTRACE, "1 0 print @tid=7 buf=S|4|load|1\n"
                                        "2 0 print @tid=7 buf=S|4|load|1\n"
                                        "3 0 print @tid=7 buf=S|4|load|2\n"
                                        "4 0 print @tid=8 buf=F|4|load|1\n"
                                        "5 0 print @tid=8 buf=F|5|load|2\n"
                                        "6 0 print @tid=7 buf=G|4|net|get|1\n"
                                        "7 0 print @tid=7 buf=H|4|net|1\n"
                                        "8 0 print @tid=7 buf=G|4|net|put|1\n"
                                        "9 0 print @tid=7 buf=H|4|net|put|1\n"
                                        "10 0 print @tid=7 buf=N|4|net|drop\n");

  test_assert_rows(trace, SLICES,
                   "load|load|1|3|0\nload|load|3|-1|0\n"
                   "net|get|6|1|0\nnet|put|8|1|0\nnet|drop|10|0|0");
}

static void
test_apart_from_system_calls(void)
{
  g_autoptr(TlTrace) trace = test_run_script(TL_TRACER_FTRACE, "1 0 sys_enter_write @tid=7\n"
                                                               "2 0 print @tid=7 buf=B|4|draw\n"
                                                               "3 0 sys_exit_write @tid=7\n"
                                                               "4 0 print @tid=7 buf=E\n");

  test_assert_rows(trace, SLICES, "System calls|write|1|2|0\nNULL|draw|2|2|0");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/markers/thread-slices", test_thread_slices);
  g_test_add_func("/markers/counters", test_counters);
  g_test_add_func("/markers/async", test_async);
  g_test_add_func("/markers/apart-from-system-calls", test_apart_from_system_calls);
  return g_test_run();
}
