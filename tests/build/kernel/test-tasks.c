#include "script.h"
#include "traces.h"

#define THREADS                                                                                    \
  "select tid, t.name, pid, p.name from thread t left join process p using (upid) "                \
  "where tid != 0 order by tid, utid"
#define TICK_THREADS                                                                               \
  "select tid from event e left join thread using (utid) where e.name = 'app:tick' order by ts"

static void
test_fork_and_reuse(void)
{
  g_autoptr(TlTrace) trace = test_run_script(
      TL_TRACER_LTTNG_KERNEL,
      "1 0 sched_process_fork parent_comm=sh parent_tid=2 parent_pid=2 child_comm=sh child_tid=7 "
      "child_pid=7\n"
      "2 0 sched_switch prev_tid=2 next_tid=7 next_comm=gzip\n"
      "3 0 sched_process_fork parent_tid=2 child_comm=make child_tid=7 child_pid=7\n"
      "4 0 sched_process_fork parent_tid=7 child_comm=worker child_tid=8 child_pid=7\n"
      "5 0 sched_waking tid=9 comm=early\n"
      "6 0 lttng_statedump_process_state tid=9 pid=2 name=listed\n");

  test_assert_rows(trace, THREADS,
                   "2|sh|2|sh\n7|gzip|7|gzip\n7|make|7|make\n8|worker|7|make\n9|listed|2|sh");
}

static void
test_new_task_and_free(void)
{
  g_autoptr(TlTrace) trace = test_run_script(
      TL_TRACER_FTRACE, "1 0 task_newtask @tid=2 pid=7 comm=sh clone_flags=17\n"
                        "2 0 sched_process_fork @tid=2 pid=2 child_pid=7 child_comm=sh\n"
                        "3 0 task_rename @tid=7 pid=7 newcomm=make\n"
                        "4 0 task_newtask @tid=7 pid=8 comm=make clone_flags=65536\n"
                        "5 0 sched_process_free @tid=2 pid=8\n"
                        "6 0 sched_waking @tid=2 pid=8 comm=other\n");

  test_assert_rows(trace, THREADS,
                   "2|NULL|NULL|NULL\n7|make|7|make\n8|make|7|make\n8|other|NULL|NULL");
  test_assert_rows(trace, "select ts, state from thread_state order by ts", "1|R\n4|R\n6|R");
}

static void
test_process_of_a_reused_tid(void)
{
  g_autoptr(TlTrace) trace = test_run_script(
      TL_TRACER_PERF, "1 0 sched:sched_waking perf_tid=8 perf_pid=7 pid=7 comm=old\n"
                      "2 0 sched:sched_process_fork child_pid=7 child_comm=new\n"
                      "3 0 cycles perf_tid=7 perf_pid=7\n");

  test_assert_rows(trace, THREADS, "7|old|7|old\n7|new|7|new\n8|NULL|7|old");
}

static void
test_ltt(void)
{
  g_autoptr(TlTrace) trace =
      test_run_script(TL_TRACER_LTT_0, "1 0 statedump.enumerate_process_state pid=2 name=sh\n"
                                       "2 0 process.fork parent_pid=2 child_pid=7\n"
                                       "3 0 process.fork parent_pid=2 child_pid=8 child_tgid=2\n"
                                       "4 0 process.schedchange out=2 in=7 out_state=1\n"
                                       "5 0 fs.exec filename=/bin/ls\n");

  test_assert_rows(trace, THREADS, "2|sh|2|sh\n7|ls|7|ls\n8|sh|2|sh");
  test_assert_rows(trace, "select ts from thread_state where state = 'R' order by ts", "2\n3");
}

static void
test_containers_with_a_kernel_trace(void)
{
  const TestScript scripts[] = {
      {{TL_TRACER_LTTNG_KERNEL, .boot_id = "a"},
       "1 0 sched_process_fork parent_tid=2 child_tid=41 vtids[0]=41 vtids[1]=1 child_pid=41\n"
       "2 0 sched_switch prev_tid=2 next_tid=41\n"
       "4 0 sched_switch prev_tid=41 next_tid=42\n"
       "8 0 lttng_statedump_process_pid_ns tid=42 vtid=1 ns_level=1\n"
       "9 0 lttng_statedump_process_pid_ns tid=42 vtid=42 ns_level=0\n"},
      {{TL_TRACER_LTTNG_USERSPACE, .boot_id = "a"},
       "3 0 app:tick context.vtid=1\n5 0 app:tick context.vtid=1\n"
       "6 0 app:tick context.vtid=60\n7 0 app:tick\n"},
      {{TL_TRACER_LTTNG_USERSPACE, .boot_id = "b"},
       "10 0 app:tick\n11 0 app:tick context.vtid=1\n"},
  };
  g_autoptr(TlTrace) trace = test_run_scripts(scripts, G_N_ELEMENTS(scripts));

  test_assert_rows(trace, TICK_THREADS, "41\n42\n60\n42\nNULL\n1");
}

static void
test_containers_without_one(void)
{
  g_autoptr(TlTrace) trace = test_run_script(
      TL_TRACER_LTTNG_USERSPACE,
      "1 0 app:tick context.vtid=1 context.vpid=1 context.pid_ns=100 context.procname=a\n"
      "2 0 app:tick context.vtid=1 context.vpid=1 context.pid_ns=200 context.procname=b\n"
      "3 0 app:tick context.vtid=1 context.vpid=1 context.pid_ns=100 context.procname=a\n"
      "4 0 app:tick context.vtid=5 context.vpid=5 context.procname=c\n"
      "5 0 app:tick context.vtid=5 context.vpid=4 context.procname=d\n"
      "6 0 app:tick context.vtid=5 context.vpid=5 context.procname=c\n");

  test_assert_rows(trace, THREADS, "1|a|1|a\n1|b|1|b\n5|c|5|c\n5|d|4|NULL");
}

static void
test_trace_of_one_process(void)
{
  g_autoptr(TlTrace) trace = test_run_scripts(
      &(TestScript){{TL_TRACER_LTTNG_USERSPACE, .pid = 4, .process_name = "server"},
                    "1 0 app:tick context.vtid=5\n"},
      1);

  test_assert_rows(trace, THREADS, "5|NULL|4|server");
}

static void
test_perf(void)
{
  g_autoptr(TlTrace) trace = test_run_script(
      TL_TRACER_PERF, "1 -1 sched:sched_waking perf_tid=5 perf_pid=4 perf_cpu=3 pid=9 comm=a\n");

  test_assert_rows(trace, THREADS, "5|NULL|4|NULL\n9|a|NULL|NULL");
  test_assert_rows(trace, "select cpu, name from event", "3|sched:sched_waking");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/tasks/fork-and-reuse", test_fork_and_reuse);
  g_test_add_func("/tasks/new-task-and-free", test_new_task_and_free);
  g_test_add_func("/tasks/process-of-a-reused-tid", test_process_of_a_reused_tid);
  g_test_add_func("/tasks/ltt", test_ltt);
  g_test_add_func("/tasks/containers-with-kernel", test_containers_with_a_kernel_trace);
  g_test_add_func("/tasks/containers-without-kernel", test_containers_without_one);
  g_test_add_func("/tasks/one-process", test_trace_of_one_process);
  g_test_add_func("/tasks/perf", test_perf);
  return g_test_run();
}
