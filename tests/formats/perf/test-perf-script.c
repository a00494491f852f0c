#include "formats/text/profiles.h"

#define TIMES_SQL "select ts, cpu, unit from sample order by id"

static const char with_graphs[] =
    "# captured on: today\n"
    "Web Content 2  40/41 [003] 12.000000345:     250000 cpu-clock:u: \n"
    "\tffffffff81000010 schedule+0x10 ([kernel.kallsyms])\n"
    "\t            1f00 [unknown] ([unknown])\n"
    "\t            1200 run(int, char) const+0x4 (/opt/app (deleted))\n"
    "\n"
    "dd    40/40 [000] 12.5:          7 cpu_core/cycles/P: \n"
    "\n"
    "swapper     0/0 [001] 13.000001:          9 cycles:k: \n"
    "\t               0 [unknown] ([unknown])\n";

static const char without_graphs[] =
    "              dd 7  1.000001:       1000 cpu-clock:            401050 main+0x20 (/bin/dd)\n"
    "             cc1 8  1.000002:       1000 cpu-clock:            401060 lex (/bin/cc1)\n"
    "              dd 7  1.000003:       1000 cpu-clock:            401070 copy (/bin/dd)\n";

static void
test_call_graphs(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes(with_graphs, -1);

  test_assert_rows(trace, SAMPLES_SQL,
                   "41|250000|run(int, char) const>0x1f00>schedule\n40|7|NULL\n0|9|0x0");
  test_assert_rows(trace, TIMES_SQL,
                   "12000000345|3|ns\n12500000000|0|cycles\n13000001000|1|cycles");
  test_assert_rows(trace, "select module, address from frame where name like 'run%'",
                   "/opt/app (deleted)|4608");
  test_assert_rows(trace,
                   "select pid, p.name, tid, t.name from thread t join process p using (upid)"
                   " where tid > 0 order by tid",
                   "40|dd|40|dd\n40|dd|41|Web Content 2");
  test_assert_rows(trace, PROBLEMS_SQL, "");
  test_assert_line_ends_do_not_matter(with_graphs);
}

static void
test_one_line_samples(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes(without_graphs, -1);

  test_assert_rows(trace, SAMPLES_SQL, "7|1000|main\n8|1000|lex\n7|1000|copy");
  test_assert_line_ends_do_not_matter(without_graphs);
}

static void
test_choices_of_fields(void)
{
  static const struct {
    const char *text;
    const char *sample;
    const char *time;
  } cases[] = {
      {"pool 2 41 cpu-clock: \n\t10 f (a)\n", "41|1|f", "NULL|NULL|samples"},
      {"pool 41     250000 cpu-clock: \n\t10 f (a)\n", "41|250000|f", "NULL|NULL|ns"},
      {"pool     250000 cpu-clock: \n\t10 f (a)\n", "NULL|250000|f", "NULL|NULL|ns"},
      {"pool 41 2.5:            401050 f\n", "41|1|f", "2500000000|NULL|samples"},
      {"pool 41 2.5:         30            401050 f\n", "41|30|f", "2500000000|NULL|events"},
      {"pool 41 K     2.5: 3 page-faults: 10 f (a)\n", "41|3|f", "2500000000|NULL|page-faults"},
      {"pool\t40/41 [001] 2.5: 9 cpu-cycles:\n\t10 f (a)\n", "41|9|f", "2500000000|1|cycles"},
      {"kworker/0:1 41 2.5: 9 cycles:\n        10 f (a)\n", "41|9|f", "2500000000|NULL|cycles"},
      {":-1 -1 2.5: 9 cycles:\n\t10 f (a)\n", "NULL|9|f", "2500000000|NULL|cycles"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(TlTrace) trace = test_load_bytes(cases[i].text, -1);

    test_assert_rows(trace, SAMPLES_SQL, cases[i].sample);
    test_assert_rows(trace, TIMES_SQL, cases[i].time);
  }
}

static void
test_source_lines(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes("app 1 1.0: 5 cycles:\n"
                                             "\t10 f+0x1\n  a.c:12 (inlined)\n"
                                             "\t10 g+0x1 (app)\n  a.c:30\n"
                                             "\t20 h (inlined)\n  ??:0\n",
                                             -1);

  test_assert_rows(trace, FRAMES_SQL, "f|NULL|a.c|12\ng|app|a.c|30\nh|NULL|NULL|NULL");
}

static void
test_other_records(void)
{
  const char *text = "app 1 [000] 1.0: PERF_RECORD_COMM exec: app:1/1\n"
                     "app 1 [000] 1.1: PERF_RECORD_LOST lost 12\n"
                     "app 1 [000] 1.2: syscalls:sys_exit_read: 0x10\n"
                     "app 1 [000] 1.3: syscalls:sys_enter_close: fd: 0x3\n";
  g_autoptr(TlTrace) trace = test_load_bytes(text, -1);

  test_assert_rows(trace, SAMPLE_ARGS_SQL,
                   "details|0x10\nevent|syscalls:sys_exit_read\n"
                   "details|fd: 0x3\nevent|syscalls:sys_enter_close");
  test_assert_rows(trace, SAMPLES_SQL, "1|1|NULL\n1|1|NULL");
  test_assert_rows(trace, PROBLEMS_SQL, "lost_events|12\nskipped_records|1");
  test_assert_line_ends_do_not_matter(text);
}

static void
test_other_text(void)
{
  test_assert_not_a_trace("Error 404 reason: not found\nError 500 reason: bad\n");
  test_assert_not_a_trace("worker 12 1.5: INFO: started\n");
  test_assert_not_a_trace("step 1 0.25: done\n");
}

static void
test_an_exited_task_is_not_taken_for_ftrace(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes(
      "  :-1    -1 [002]  2.500000:   1000 cpu-clock:   401050 main+0x20 (/bin/dd)\n"
      "  :-1 40/-1 [002]  2.600000:   1000 cpu-clock:   401050 main+0x20 (/bin/dd)\n",
      -1);

  test_assert_rows(trace, TIMES_SQL, "2500000000|2|ns\n2600000000|2|ns");
}

static void
test_cuts(void)
{
  test_assert_cuts_are_honest(with_graphs, strlen(with_graphs), "(\n|[]d)]\\))$");
  test_assert_cuts_are_honest(without_graphs, strlen(without_graphs), "(\n *|\\))$");
}

static void
test_lost_indentation(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes(
      "java 19 cycles:\nffffffff81000010 schedule ([kernel.kallsyms])\n4010 main (/bin/java)\n",
      -1);

  test_assert_rows(trace, SAMPLES_SQL, "19|1|main>schedule");
  test_assert_rows(trace, PROBLEMS_SQL, "");
}

static void
test_lone_returns(void)
{
  g_autofree char *text = g_strdelimit(g_strdup(with_graphs), "\n", '\r');

  test_assert_refused(test_write_file("profile.txt", text, -1), "line 1 ends in a carriage return");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/perf-script/call-graphs", test_call_graphs);
  g_test_add_func("/perf-script/one-line-samples", test_one_line_samples);
  g_test_add_func("/perf-script/choices-of-fields", test_choices_of_fields);
  g_test_add_func("/perf-script/source-lines", test_source_lines);
  g_test_add_func("/perf-script/other-records", test_other_records);
  g_test_add_func("/perf-script/other-text", test_other_text);
  g_test_add_func("/perf-script/exited-task", test_an_exited_task_is_not_taken_for_ftrace);
  g_test_add_func("/perf-script/cuts", test_cuts);
  g_test_add_func("/perf-script/lost-indentation", test_lost_indentation);
  g_test_add_func("/perf-script/lone-returns", test_lone_returns);
  return g_test_run();
}
