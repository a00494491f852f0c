#include "script.h"
#include "traces.h"

#define SLICES "select category, name, ts, dur, depth from slice order by ts"
#define PROBLEMS "select kind, count from problem order by kind"
#define ENTRY "lttng_ust_cyg_profile:func_entry"
#define EXIT "lttng_ust_cyg_profile:func_exit"

static void
test_system_calls(void)
{
  g_autoptr(TlTrace) trace = test_run_script(
      TL_TRACER_LTTNG_KERNEL, "1 0 syscall_exit_clone\n"
                              "2 0 syscall_entry_read fd=3\n"
                              "3 0 sched_switch prev_tid=7 prev_state=1 next_tid=0\n"
                              "4 1 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
                              "5 1 syscall_exit_unknown ret=9\n"
                              "6 1 compat_syscall_entry_write\n"
                              "8 1 sys_exit_group\n"
                              "9 1 sched_switch prev_tid=7 prev_state=64 next_tid=0\n");

  test_assert_rows(trace, SLICES,
                   "syscall|read|2|3|0\nsyscall|write|6|2|0\nsyscall|exit_group|8|1|0");
  test_assert_rows(trace,
                   "select key, int_value from slice join args using (arg_set_id) order by 1",
                   "fd|3\nret|9");
}

static void
test_interrupts(void)
{
  g_autoptr(TlTrace) trace =
      test_run_script(TL_TRACER_LTTNG_KERNEL, "1 2 irq_handler_exit irq=4\n"
                                              "2 2 irq_softirq_entry vec=3\n"
                                              "3 2 irq_handler_entry irq=4 name=eth0\n"
                                              "4 2 irq_handler_exit irq=4\n"
                                              "5 2 sched_switch prev_tid=7 next_tid=8\n"
                                              "6 2 irq_softirq_exit vec=1\n"
                                              "7 2 irq_softirq_exit vec=3\n"
                                              "8 2 softirq_entry vec=99\n");

  test_assert_rows(trace, SLICES, "softirq|NET_RX|2|5|0\nirq|IRQ (eth0)|3|1|1\nsoftirq|99|8|-1|0");
  test_assert_rows(trace, "select distinct cpu from slice join track on track.id = track_id", "2");
}

static void
test_names_from_a_later_state_dump(void)
{
  g_autoptr(TlTrace) trace = test_run_script(
      TL_TRACER_LTT_2, "1 0 kernel.syscall_entry syscall_id=3\n"
                       "2 0 kernel.page_fault_entry trap_id=14\n"
                       "3 0 kernel.page_fault_exit\n"
                       "4 0 kernel.syscall_entry syscall_id=999\n"
                       "5 0 kernel.irq_entry irq_id=0\n"
                       "6 0 kernel.irq_exit\n"
                       "7 0 kernel.softirq_entry softirq_id=1\n"
                       "8 0 kernel.sched_schedule prev_pid=7 next_pid=0 prev_state=1\n"
                       "9 0 syscall_state.sys_call_table id=3 symbol=sys_read+0x0/0x70\n"
                       "9 0 irq_state.interrupt irq_id=0 action=timer\n"
                       "9 0 softirq_state.softirq_vec id=1 symbol=run_timer_softirq+0x0/0x9\n");

  test_assert_rows(trace, SLICES,
                   "syscall|read|1|3|0\ntrap|trap 14|2|1|1\nsyscall|999|4|-1|0\n"
                   "irq|IRQ (timer)|5|1|0\nsoftirq|run_timer_softirq|7|-1|0");
}

static void
test_functions(void)
{
  g_autoptr(TlTrace) trace = test_run_script(
      TL_TRACER_LTTNG_USERSPACE, "1 0 " ENTRY " context.vtid=7 addr=16\n"
                                 "2 1 " ENTRY " context.vtid=7 addr=32\n"
                                 "3 0 " ENTRY " context.vtid=7 addr=48\n"
                                 "4 0 " EXIT " context.vtid=7 addr=255\n"
                                 "5 0 " EXIT " context.vtid=7 addr=32\n"
                                 "6 0 lttng_ust_cyg_profile_fast:func_exit context.vtid=7\n");

  test_assert_rows(trace, SLICES, "function|0x10|1|5|0\nfunction|0x20|2|3|1\nfunction|0x30|3|2|2");
  test_assert_rows(trace, "select distinct k.name from slice join track k on k.id = track_id",
                   "Functions");
  /* No state dump says which file holds the four addresses. */
  test_assert_rows(trace, PROBLEMS, "unknown_binary|4");
}

static void
test_functions_without_a_thread(void)
{
  g_autoptr(TlTrace) trace =
      test_run_script(TL_TRACER_LTTNG_USERSPACE, "1 3 " ENTRY " addr=16\n4 3 " EXIT " addr=16\n");

  test_assert_rows(trace, "select cpu, k.name, dur from slice join track k on k.id = track_id",
                   "3|Functions|3");
  test_assert_rows(trace, PROBLEMS, "calls_without_thread|1\nunknown_binary|1");
}

static void
test_backtraces(void)
{
  g_autoptr(TlTrace) lttng = test_run_script(
      TL_TRACER_LTTNG_KERNEL,
      "1 0 a context.callstack_kernel[0]=4 context.callstack_kernel[1]=3 "
      "context.callstack_user[0]=2 context.callstack_user[1]=1 context.callstack_user[2]=-1\n"
      "2 0 a context.callstack_user[0]=-1\n");
  g_autoptr(TlTrace) ltt =
      test_run_script(TL_TRACER_LTT_0, "1 0 stack.kernel_dump eip[0]=2 eip[1]=1 eip[2]=0\n");
  const char *frames = "select name from stack join frame on frame.id = frame_id order by depth";
  const char *samples = "select ts, depth from sample join stack on stack.id = stack_id";

  test_assert_rows(lttng, frames, "0x1\n0x2\n0x3\n0x4");
  test_assert_rows(lttng, samples, "1|3");
  test_assert_rows(ltt, frames, "0x1\n0x2");
  test_assert_rows(ltt, samples, "1|1");
}

static void
test_marks(void)
{
  const TestScript scripts[] = {
      {{TL_TRACER_LTTNG_KERNEL}, "1 0 kmem_kmalloc\n"},
      {{TL_TRACER_LTTNG_USERSPACE},
       "2 0 app:tick\n3 0 lttng_ust_statedump:start\n4 0 " ENTRY " addr=16\n"},
      {{TL_TRACER_LTTNG_KERNEL}, "5 0 sched_switch prev_tid=7 next_tid=8\n"},
  };
  g_autoptr(TlTrace) unscheduled = test_run_scripts(scripts, 2);
  g_autoptr(TlTrace) scheduled = test_run_scripts(scripts, 3);

  g_assert_cmpuint(unscheduled->kinds[TL_KIND_MARK].n_rows, ==, 2);
  g_assert_cmpuint(scheduled->kinds[TL_KIND_MARK].n_rows, ==, 1);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/calls/system-calls", test_system_calls);
  g_test_add_func("/calls/interrupts", test_interrupts);
  g_test_add_func("/calls/names-from-state-dump", test_names_from_a_later_state_dump);
  g_test_add_func("/calls/functions", test_functions);
  g_test_add_func("/calls/functions-without-thread", test_functions_without_a_thread);
  g_test_add_func("/calls/backtraces", test_backtraces);
  g_test_add_func("/calls/marks", test_marks);
  return g_test_run();
}
