/* Who is blamed for a wakeup, as each tracer records it. Thread 1 sleeps from 0 and is woken at 20,
 * on a CPU that runs thread 2. */
#include "../../build/kernel/script.h"
#include "analysis/waits/rows.h"
#include "analysis/waits/summary.h"
#include "answer.h"
#include "traces.h"

#define SLEEP "0 0 sched_switch prev_tid=1 prev_state=1 next_tid=2\n"
#define WAKE "20 0 sched_waking tid=1\n"
#define BY_THREAD "0 2 Running"

static void
check_script(TlTracerKind kind, const char *lines, const char *expected)
{
  g_autoptr(TlTrace) trace = test_run_script(kind, lines);

  test_assert_answer(trace, 1, 0, 20, expected);
}

static void
test_lttng_interrupts(void)
{
  static const char *const cases[][2] = {
      {SLEEP WAKE, BY_THREAD},
      {SLEEP "10 0 irq_handler_entry irq=9 name=eth0\n" WAKE "21 0 irq_handler_exit irq=9\n",
       "0 1 S/IRQ (eth0)"},
      {SLEEP "10 0 irq_handler_entry irq=9 name=eth0\n20 0 irq_handler_exit irq=9\n" WAKE,
       BY_THREAD},
      {SLEEP "10 1 irq_handler_entry irq=9 name=eth0\n" WAKE "21 1 irq_handler_exit irq=9\n",
       BY_THREAD},
      {SLEEP "10 0 irq_softirq_entry vec=3\n11 0 irq_handler_entry irq=9 name=eth0\n"
             "12 0 irq_handler_exit irq=9\n" WAKE "21 0 irq_softirq_exit vec=3\n",
       "0 1 S/softirq (NET_RX)"},
      {SLEEP "10 0 timer_hrtimer_expire_entry\n" WAKE "21 0 timer_hrtimer_expire_exit\n",
       "0 1 S/timer"},
      {SLEEP "10 0 x86_irq_vectors_reschedule_entry\n20 0 sched_wakeup tid=1\n"
             "21 0 x86_irq_vectors_reschedule_exit\n",
       "0 1 S/IPI"},
      /* The exit was lost, or exits were not recorded at all. */
      {SLEEP "5 0 irq_handler_entry irq=9\n10 0 syscall_entry_write\n" WAKE
             "30 1 irq_handler_exit irq=8\n",
       BY_THREAD},
      {SLEEP "10 0 irq_handler_entry irq=9\n" WAKE, BY_THREAD},
      /* sched_wakeup finishes the wakeup, on another CPU and in another thread. */
      {SLEEP "0 1 sched_switch prev_tid=0 prev_state=0 next_tid=3\n" WAKE
             "22 1 sched_wakeup tid=1\n",
       BY_THREAD},
      {"0 0 sched_switch prev_tid=1 prev_state=1 next_tid=0\n" WAKE, "0 1 S/idle"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    check_script(TL_TRACER_LTTNG_KERNEL, cases[i][0], cases[i][1]);
}

static void
test_ltt_and_perf_ctf(void)
{
  check_script(TL_TRACER_LTT_2,
               "0 0 kernel.sched_schedule prev_pid=1 prev_state=1 next_pid=2\n"
               "10 0 kernel.irq_entry irq_id=14\n20 0 kernel.sched_try_wakeup pid=1\n"
               "21 0 kernel.irq_exit\n",
               "0 1 S/IRQ (14)");
  check_script(TL_TRACER_PERF,
               "0 0 sched:sched_switch prev_pid=1 prev_state=1 next_pid=2\n"
               "20 0 sched:sched_wakeup common_flags=17 pid=1\n",
               "0 1 S/softirq");
}

static void
test_woken_before_sleeping(void)
{
  g_autoptr(TlTrace) trace = test_run_script(
      TL_TRACER_LTTNG_KERNEL, "0 0 sched_switch prev_tid=0 prev_state=0 next_tid=1\n"
                              "9 1 sched_waking tid=1\n"
                              "10 0 sched_switch prev_tid=1 prev_state=1 next_tid=2\n"
                              "40 0 sched_switch prev_tid=2 prev_state=0 next_tid=1\n"
                              "50 0 sched_switch prev_tid=1 prev_state=1 next_tid=2\n"
                              "70 0 sched_switch prev_tid=2 prev_state=0 next_tid=1\n");
  g_autoptr(TlWaits) waits = test_ask(trace, 1, 10, 70);

  g_assert_cmpint(tl_waits_step(waits, 0)->kind, ==, TL_WAIT_RUNNABLE);
  g_assert_cmpint(tl_waits_step(waits, 2)->kind, ==, TL_WAIT_ASLEEP);
}

static void
test_unrecorded_interrupts(void)
{
  g_autoptr(TlTrace) trace = test_run_script(
      TL_TRACER_LTTNG_KERNEL,
      SLEEP WAKE "30 0 sched_switch prev_tid=2 prev_state=1 next_tid=1\n"
                 "40 0 sched_switch prev_tid=1 prev_state=1 next_tid=0\n50 0 sched_waking tid=1\n");
  g_autoptr(TlWaits) waits = test_ask(trace, 1, 0, 50);
  g_autoptr(TlWaitSummary) summary = tl_wait_summary_new(waits, NULL);

  g_assert_true(g_str_has_prefix(summary->caveat, "Not all interrupts"));
}

static void
test_birth_and_reused_tid(void)
{
  g_autoptr(TlTrace) trace = test_run_script(
      TL_TRACER_LTTNG_KERNEL, "0 0 sched_switch prev_tid=0 prev_state=0 next_tid=1\n"
                              "10 0 sched_switch prev_tid=1 prev_state=64 next_tid=2\n"
                              "30 0 sched_process_fork parent_tid=2 child_tid=1\n"
                              "35 0 sched_wakeup_new tid=1\n"
                              "40 0 sched_switch prev_tid=2 prev_state=1 next_tid=1\n"
                              "90 0 sched_switch prev_tid=1 prev_state=1 next_tid=0\n");

  test_assert_answer(trace, 1, 0, 20, "0 1 Running, 10 1 x");
  test_assert_answer(trace, 1, 20, 60, "20 2 Running, 35 1 R, 40 1 Running");
}

static void
test_ftrace_flags(void)
{
  static const char *const cases[][2] = {
      {"d..2", BY_THREAD},          {"", BY_THREAD}, {"dNh3", "0 1 S/IRQ"}, {"d.H3.", "0 1 S/IRQ"},
      {"d..s212", "0 1 S/softirq"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *text = g_strdup_printf(
        "a-1 [000] d..2 0.000000: sched_switch: prev_comm=a prev_pid=1 prev_prio=120 prev_state=S "
        "==> next_comm=b next_pid=2 next_prio=120\n"
        "b-2 [000] %s 0.000020: sched_waking: comm=a pid=1 prio=120 target_cpu=000\n",
        cases[i][0]);
    g_autoptr(TlTrace) trace = test_load_bytes(text, -1);

    test_assert_answer(trace, 1, 0, 20000, cases[i][1]);
  }
}

static void
test_perfetto_flags(void)
{
  /* Switches at 10 to thread 1 and at 20 to thread 2, and a waking at 40 with the flags to come. */
  static const char compact[] = "\x2a\x01t"
                                "\x0a\x02\x0a\x0a\x12\x02\x00\x01\x1a\x02\x01\x02\x22\x02\x78\x78"
                                "\x32\x02\x00\x00"
                                "\x3a\x01\x28\x42\x01\x01\x4a\x01\x00\x52\x01\x78\x5a\x01\x00"
                                "\x62\x01";

  for (char flags = 1; flags <= 9; flags += 8) {
    /* The bundle, its CPU, and its compact records, in a packet. */
    char size = sizeof compact;
    const char head[] = {0x0a, (char)(size + 6), 0x0a, (char)(size + 4), 0x08, 0, 0x22, size};
    g_autoptr(GString) bytes = g_string_new_len(head, sizeof head);

    g_string_append_len(bytes, compact, sizeof compact - 1);
    g_string_append_c(bytes, flags);

    g_autoptr(TlTrace) trace = test_load_bytes(bytes->str, (gssize)bytes->len);
    test_assert_answer(trace, 1, 20, 40, flags == 1 ? "20 2 Running" : "20 1 S/IRQ");
  }
}

static const char perf_script[] =
    "web 1 [000] 0.000000: sched:sched_switch: web:1 [120] S ==> db:2 [120]\n"
    "\tffff01 schedule+0x1 ([kernel.kallsyms])\n\t4002 await_reply+0x1 (/bin/web)\n\n"
    "db 2 [000] 0.000020: sched:sched_waking: comm=web pid=1 prio=120 target_cpu=000\n"
    "\tffff03 try_to_wake_up+0x1 ([kernel.kallsyms])\n\t4004 send_reply+0x1 (/bin/db)\n"
    "\t4006 [unknown] (/bin/db)\n\n"
    "db 2 [000] 0.000030: sched:sched_switch: prev_comm=db prev_pid=2 prev_prio=120 prev_state=D "
    "==> next_comm=web next_pid=1 next_prio=120\n"
    "\tffff01 schedule+0x1 ([kernel.kallsyms])\n\t4005 flush+0x1 (/bin/db)\n\n";

static void
test_perf_script(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes(perf_script, -1);
  g_autoptr(TlWaits) waits = test_ask(trace, 1, 0, 30000);
  g_autoptr(TlWaitSummary) summary = tl_wait_summary_new(waits, NULL);

  test_assert_rows(trace, "select tid, name from thread order by tid", "1|web\n2|db");
  g_assert_cmpstr(summary->sentence, ==,
                  "30.0 µs: 20.0 µs running in db, 10.0 µs waiting for a CPU");
  g_assert_null(summary->caveat);
}

static void
test_perf_script_of_one_program(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes(
      "web 1 [000] 0.000010: sched:sched_switch: web:1 [120] S ==> db:2 [120]\n"
      "web 1 [000] 0.000020: sched:sched_switch: prev_comm=web prev_pid=1 prev_prio=120 "
      "prev_state=S ==> next_comm=db next_pid=2 next_prio=120\n",
      -1);

  test_assert_rows(trace, "select count(*) from sample union all select count(*) from thread_state",
                   "2\n0");
}

static void
assert_pane(const TlWaitPane *pane, const char *title, const char *pattern)
{
  g_autoptr(GString) text = g_string_new(NULL);

  g_assert_cmpstr(pane->title, ==, title);
  tl_rows_append_lines(pane->rows, NULL, 0, pane->rows->n_rows, text);
  if (!g_pattern_match_simple(pattern, text->str))
    g_error("%s has\n%s", title, text->str);
}

static void
test_backtraces(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes(perf_script, -1);
  g_autoptr(TlWaits) waits = test_ask(trace, 1, 5000, 30000);

  for (guint32 step = 0; step < 2; step++) {
    g_autoptr(TlWaitDetails) details = tl_wait_details_new(waits, step, NULL);

    assert_pane(&details->panes[TL_WAIT_PANE_SLEEPER], "Sleeper: web 1", "schedule\nawait_reply\n");
    assert_pane(&details->panes[TL_WAIT_PANE_WAKER], "Waker: db 2",
                "try_to_wake_up\nsend_reply\ndb · 0x4006\n");
    if (step == 0)
      g_assert_null(details->panes[TL_WAIT_PANE_CPU].title);
    else
      assert_pane(&details->panes[TL_WAIT_PANE_CPU], "What held CPU 0", "db 2\t10.0 µs\n");
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/waits/lttng-interrupts", test_lttng_interrupts);
  g_test_add_func("/waits/ltt-and-perf-ctf", test_ltt_and_perf_ctf);
  g_test_add_func("/waits/woken-before-sleeping", test_woken_before_sleeping);
  g_test_add_func("/waits/unrecorded-interrupts", test_unrecorded_interrupts);
  g_test_add_func("/waits/birth-and-reused-tid", test_birth_and_reused_tid);
  g_test_add_func("/waits/ftrace-flags", test_ftrace_flags);
  g_test_add_func("/waits/perfetto-flags", test_perfetto_flags);
  g_test_add_func("/waits/perf-script", test_perf_script);
  g_test_add_func("/waits/perf-script-of-one-program", test_perf_script_of_one_program);
  g_test_add_func("/waits/backtraces", test_backtraces);
  return g_test_run();
}
