/* The native sampler, on the programs of workload.c. */
#include "record/native/tracepoints.h"
#include "scripts.h"

#include <signal.h>

#define SAMPLES_IN(pattern)                                                                        \
  WITH_CALLS "select count(*) from sample join calls using (stack_id) where path glob '" pattern "'"

static TlTrace *
record_workload(const char *name)
{
  if (skip_unless_sampling())
    return NULL;

  g_autofree char *script = g_strconcat("$RECORD \"$WORKLOAD\" ", name, NULL);
  run_script(script, 0, "", "*");
  return load_recording();
}

static bool
skip_unless_unwinding(void)
{
  if (!TL_PERF_REGISTERS)
    g_test_skip("Stacks are unwound only on x86-64.");
  return !TL_PERF_REGISTERS;
}

static void
test_known_split(void)
{
  g_autoptr(TlTrace) trace = record_workload("split");
  if (!trace)
    return;

  double percent = (double)query_number(trace, "select count(*) from sample") / 100;
  g_assert_cmpfloat(percent, >, 8);
  g_assert_cmpfloat_with_epsilon(query_number(trace, SAMPLES_IN("*most*")) / percent, 60, 3);
  g_assert_cmpfloat_with_epsilon(query_number(trace, SAMPLES_IN("*some*")) / percent, 30, 3);
  g_assert_cmpfloat_with_epsilon(query_number(trace, SAMPLES_IN("*least*")) / percent, 10, 3);
  test_assert_rows(trace,
                   "select distinct module glob '/*/workload', file glob '*workload.c', line > 0 "
                   "from frame where name in ('most', 'spin')",
                   "1|1|1");
}

static void
test_named_afterwards(void)
{
  if (skip_unless_sampling())
    return;
  run_script("strip -o stripped \"$WORKLOAD\" && $RECORD ./stripped family && rm stripped\n"
             "mkdir debug; objcopy --only-keep-debug \"$WORKLOAD\" debug/any-name\n"
             "for folder in '' '--symbols debug'; do\n"
             "  tracelane-cli query $folder --format csv " OUTPUT_NAME " \"select distinct name "
             "from frame where name in ('most', 'some') and line > 0 order by 1\"\n"
             "done",
             0, "name\nname\nmost\nsome\n", "*");
}

static void
test_unwinds_without_frame_pointers(void)
{
  g_autoptr(TlTrace) trace = skip_unless_unwinding() ? NULL : record_workload("callbacks");
  if (!trace)
    return;

  gint64 count = query_number(trace, SAMPLES_IN("*compare*"));
  g_assert_cmpint(count, >, 20);
  g_assert_cmpint(
      query_number(trace, SAMPLES_IN("_start;*;main;callbacks;*;handle_signal;*;compare*")), ==,
      count);
}

static void
test_deep_stacks(void)
{
  g_autoptr(TlTrace) trace = skip_unless_unwinding() ? NULL : record_workload("deep");
  if (!trace)
    return;

  gint64 count = query_number(trace, SAMPLES_IN("*descend;spin*"));
  g_assert_cmpint(count, >, 20);
  g_assert_cmpint(query_number(trace, SAMPLES_IN("[[]truncated];descend;*;spin*")), ==, count);
  test_assert_rows(trace,
                   WITH_CALLS "select distinct (length(path) - length(replace(path, "
                              "'descend_with_pointer', ''))) / length('descend_with_pointer'), "
                              "path glob '*deep;*' from sample join calls using (stack_id) "
                              "where path glob '*descend_with_pointer;spin'",
                   "61|1");
}

static void
assert_family(TlTrace *trace)
{
  test_assert_rows(trace,
                   WITH_CALLS "select distinct thread.name, tid = pid, process.name, "
                              "substr(path, -9, 4) as function from sample "
                              "join calls using (stack_id) join thread using (utid) "
                              "join process using (upid) where path glob '*;spin' "
                              "and thread.name in ('producer', 'exe') order by function",
                   "exe|1|exe|east\nproducer|0|workload|most\nexe|1|exe|some");
}

static void
test_threads_and_children(void)
{
  g_autoptr(TlTrace) trace = record_workload("family");
  if (!trace)
    return;

  assert_family(trace);
  test_assert_rows(trace,
                   "select name, sum(dur) > 50e6 from sched join thread using (utid) "
                   "where name = 'producer'",
                   "producer|1");
  test_assert_rows(trace,
                   "select sum(dur) > 50e6 from thread_state join thread using (utid) "
                   "where name = 'workload' and state = 'S'",
                   "1");
  test_assert_rows(trace, "select count(*) from sched where end_state = 'X'", "3");
  /* Every sample lies in a run of its thread on its CPU. */
  test_assert_rows(trace,
                   "select count(*) from sample where not exists (select * from sched "
                   "where utid = sample.utid and cpu = sample.cpu "
                   "and sample.ts between ts and ts + dur)",
                   "0");
}

static bool
may_use_tracepoints(void)
{
  TlTracepoints tracepoints;

  return tl_tracepoints_find(&tracepoints) &&
         may_open_event(&(struct perf_event_attr){PERF_TYPE_TRACEPOINT,
                                                  .config = tracepoints.waking_id,
                                                  .sample_type = PERF_SAMPLE_RAW});
}

static void
test_wakeups(void)
{
  g_autoptr(TlTrace) trace = record_workload("family");
  if (!trace)
    return;

  /* Only a tracepoint tells of the producer's write. */
  bool sees_all = may_use_tracepoints();
  test_assert_rows(trace,
                   "select distinct waker.name, woken.name from thread_state "
                   "join thread woken using (utid) join thread waker on waker.utid = waker_utid "
                   "where waker.name || woken.name in ('workloadproducer', 'producerworkload') "
                   "order by 1",
                   sees_all ? "producer|workload\nworkload|producer" : "workload|producer");
}

static void
test_preemption(void)
{
  if (skip_unless_sampling())
    return;
  run_script("cpu=$(cut -d ' ' -f 39 /proc/self/stat)\n"
             "$RECORD taskset -c $cpu sh -c '\"$WORKLOAD\" deep & \"$WORKLOAD\" deep; wait'",
             0, "", "*");

  g_autoptr(TlTrace) trace = load_recording();
  test_assert_rows(trace,
                   "select sum(dur) > 50e6 from thread_state join thread using (utid) "
                   "where name = 'workload' and state = 'R+'",
                   "1");
}

static void
test_exec_in_thread(void)
{
  g_autoptr(TlTrace) trace = record_workload("exec-in-thread");
  if (!trace)
    return;

  test_assert_rows(trace,
                   WITH_CALLS "select distinct tid = pid from sample join calls using (stack_id) "
                              "join thread using (utid) join process using (upid) "
                              "where path glob '*least*'",
                   "1");
}

static void
test_attach(void)
{
  if (skip_unless_sampling())
    return;

  g_autoptr(GSubprocess) program = start_script("exec \"$WORKLOAD\" serve");
  g_autofree char *script = g_strdup_printf("exec $RECORD --pid %d", read_number(program));
  g_autoptr(GSubprocess) recorder = start_script(script);

  wait_for_samples();
  g_output_stream_write(g_subprocess_get_stdin_pipe(program), "x", 1, NULL, NULL);
  read_number(program);
  g_subprocess_send_signal(recorder, SIGINT);
  finish_script(recorder, 0, "", "*");

  g_autoptr(TlTrace) trace = load_recording();
  assert_family(trace);
  test_assert_rows(trace,
                   WITH_CALLS "select distinct name from sample join calls using (stack_id) "
                              "join thread using (utid) where path glob '*least*' order by 1",
                   "exe\nspinner");
  test_assert_rows(
      trace, "select state from thread_state join thread using (utid) where name = 'sleeper'", "S");

  /* The program has lived on, and its end is that of a second recording. */
  run_script("rm " OUTPUT_NAME, 0, "", "");
  g_autoptr(GSubprocess) second = start_script(script);
  wait_for_samples();
  finish_script(program, 0, "", "");
  finish_script(second, 0, "", "*");
}

static void
test_lost_samples(void)
{
  /* It is the copies of the stack that fill a buffer. */
  if (skip_unless_unwinding() || skip_unless_sampling())
    return;

  run_script("$RECORD --rate 10000 sh -c 'kill -STOP $PPID; \"$WORKLOAD\" split; kill -CONT $PPID'",
             0, "", "*The kernel lost samples*");

  g_autoptr(TlTrace) trace = load_recording();
  g_assert_cmpint(query_number(trace, "select count from problem where kind = 'lost_events'"), >,
                  100);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/native/known-split", test_known_split);
  g_test_add_func("/native/named-afterwards", test_named_afterwards);
  g_test_add_func("/native/unwinds-without-frame-pointers", test_unwinds_without_frame_pointers);
  g_test_add_func("/native/deep-stacks", test_deep_stacks);
  g_test_add_func("/native/threads-and-children", test_threads_and_children);
  g_test_add_func("/native/wakeups", test_wakeups);
  g_test_add_func("/native/preemption", test_preemption);
  g_test_add_func("/native/exec-in-thread", test_exec_in_thread);
  g_test_add_func("/native/attach", test_attach);
  g_test_add_func("/native/lost-samples", test_lost_samples);
  return g_test_run();
}
