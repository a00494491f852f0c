/* The kernel's events, /proc and perf. */
#include "protobuf.h"

static void
test_compact_scheduling(void)
{
  g_autoptr(TlTrace) trace = test_load_packets(
      "{1{1:2 2{1:150 2:7 3{2:'I|7|mark'}} 4{5:'one' 5:'two' 1[100 100 100] 2[0 128 256] 3[7 8 0]"
      " 4[120 100 120] 6[0 1 0] 7:160 8:8 9:2 10:100 11:1}}}"
      "{45{1{3:'6.1.0'}}}");

  test_assert_rows(
      trace, "select ts, dur, cpu, tid, end_state, priority from sched join thread using (utid)",
      "100|100|2|7|I|120\n200|100|2|8|R+|100\n300|-1|2|0|NULL|120");
  test_assert_rows(trace, "select ts, name from event",
                   "100|sched_switch\n150|print\n160|sched_waking\n200|sched_switch\n"
                   "300|sched_switch");
  test_assert_rows(trace,
                   "select t.name, w.name from thread_state s join thread t using (utid) "
                   "join thread w on w.utid = waker_utid",
                   "two|one");
  test_assert_rows(trace, "select name, ts from slice", "mark|150");
  test_assert_rows(trace, PROBLEMS, "");
}

static void
test_uneven_arrays(void)
{
  g_autoptr(TlTrace) trace =
      test_load_packets("{1{4{5:'a' 1[1 1] 2[0 0] 3[7] 4[1 1] 6[0 0]}}}"
                        "{1{4{5:'a' 1[5 1] 2[0 0] 3[7 7] 4[1 1] 6[0 9]}}} {1{1:4096}} {1{3:1}}");

  test_assert_rows(trace, "select ts from event", "1\n5");
  test_assert_rows(trace, PROBLEMS, "damaged|2\nlost_events|1\ntoo_many_cpus|1");
}

static void
test_names_of_events(void)
{
  g_autoptr(TlTrace) trace = test_load_packets(
      "{1{11{1:65536 2{1:'described' 2{1:'size' 3:2}}} 2{1:1 2:7 329{1:-1 2[5 6]}}"
      " 2{1:2 2:7 327{1:'generic' 2{1:'path' 3:'/'}}} 2{1:3 2:7 65536{2:4}} 2{1:4 2:7 "
      "9999{1:8}}}}");

  test_assert_rows(trace,
                   "select name, key, coalesce(int_value, string_value) from event "
                   "join args using (arg_set_id) order by ts, key",
                   "sys_enter|args[0]|5\nsys_enter|args[1]|6\nsys_enter|id|-1\ngeneric|path|/\n"
                   "described|size|4\nevent_9999|field_1|8");
}

/* Each reset numbers the symbols afresh, and a loss leaves them in doubt. */
static void
test_kernel_symbols(void)
{
  g_autoptr(TlTrace) trace = test_load_packets(
      "{10:1 13:1 1{2{1:1 2:7 18{2:1}} 2{1:2 2:7 18{2:2}}} 12{26{1:1 2:'io_schedule'}}}"
      "{10:1 1{1:1 2{1:3 2:7 18{2:1}}}} {10:2 13:1 1{2{1:4 2:7 18{2:1}}}}"
      "{10:1 13:1 1{2{1:5 2:7 18{2:1}}} 12{26{1:1 2:'msleep'}}}"
      "{10:1 42:1 1{2{1:6 2:7 18{2:1}}}}");

  test_assert_rows(trace,
                   "select key, coalesce(int_value, string_value) from event "
                   "join args using (arg_set_id) order by ts",
                   "caller|io_schedule\ncaller|2\ncaller|io_schedule\ncaller|1\ncaller|msleep\n"
                   "caller|1");
}

static void
test_kernel_functions(void)
{
  g_autoptr(TlTrace) trace = test_load_packets(
      "{10:1 13:1 12{26{1:1 2:'vfs_read'} 26{1:2 2:'rw_verify_area'}}"
      " 1{2{1:1 2:7 437{1:0 2:1}} 2{1:2 2:7 437{1:1 2:2}} 2{1:3 2:7 438{2:1 3:2}}}}"
      "{10:1 13:1 12{26{1:5 2:'vfs_read'}} 1{2{1:5 2:7 438{2:0 3:5}}}}");

  test_assert_rows(trace, "select name, ts, dur, depth from slice order by ts",
                   "vfs_read|1|4|0\nrw_verify_area|2|1|1");
}

static void
test_kernel_clocks(void)
{
  g_autoptr(TlTrace) trace =
      test_load_packets("{1{5:4 2{1:15 2:7 26{}}}} {1{1:1 5:2 6:500 7:2000 2{1:490 2:8 26{}}}}"
                        "{6{1{1:6 2:1000} 1{1:5 2:10}}}");

  test_assert_rows(trace, "select ts, cpu from event", "1005|0\n1990|1");
}

static void
test_process_tree(void)
{
  g_autoptr(TlTrace) trace = test_load_packets(
      "{1{2{1:1 2:0 20{1:'short' 2:11}} 2{1:2 2:0 20{1:'observed' 2:12}}}}"
      "{2{1{1:10 3:'/bin/a b' 3:'c'} 1{1:20 3:'title --flag'} 2{1:11 2:'listed' 3:10}"
      " 2{1:12 2:'' 3:10}}}"
      "{8:5 9{1{1:10 3:2}}} {8:6 7{1{1:3 2:4} 3{}}}");

  test_assert_rows(
      trace, "select tid, t.name, p.name from thread t join process p using (upid) order by 1",
      "10|NULL|/bin/a b\n11|listed|/bin/a b\n12|observed|/bin/a b\n20|NULL|title");
  test_assert_rows(trace,
                   "select name, value from counter join counter_track k on k.id = track_id order "
                   "by ts",
                   "mem.rss|2048.0\nMemAvailable|4096.0");
  test_assert_rows(trace, PROBLEMS, "unsupported_data|1");
}

static void
test_tasks_born_in_the_trace(void)
{
  g_autoptr(TlTrace) trace = test_load_packets(
      "{2{1{1:20 3:'app'} 2{1:21 2:'worker' 3:20} 1{1:30 3:'old'}}} {8:5 66{2:20 3:21}}"
      "{1{2{1:1 2:7 235{1:20 2:'fork' 3:0}} 2{1:2 2:20 235{1:21 2:'fork' 3:65536}}"
      " 2{1:3 2:7 240{2:30}} 2{1:4 2:7 235{1:30 2:'new' 3:0}}"
      " 2{1:6 2:7 240{2:21}} 2{1:7 2:7 235{1:21 2:'later' 3:0}}}}");

  test_assert_rows(trace,
                   "select tid, t.name, p.name, (select count(*) from sample s where s.utid = "
                   "t.utid), (select count(*) from thread_state s where s.utid = t.utid) "
                   "from thread t join process p using (upid) order by 1, utid",
                   "20|fork|app|0|1\n21|worker|app|1|1\n21|later|later|0|1\n30|NULL|old|0|0\n"
                   "30|new|new|0|1");
}

static void
test_samples(void)
{
  g_autoptr(TlTrace) trace = test_load_packets(
      "{10:1 13:1 8:1 66{1:0 2:10 3:11 4:1} 12{7{1:1 2:1 2:2} 6{1:1 2:1 3:1 5:1 6:9} 6{1:2 4:255}"
      " 5{1:1 2:'main'} 19{1:1 7:1 7:2} 17{1:1 2:'bin'} 17{1:2 2:'a'} 18{1:1 2:'a.c'}}}"
      "{10:1 8:2 66{1:1 2:10 3:11 18:1}} {10:1 8:3 66{17:5}} {10:1 8:4 66{19{}}}"
      "{10:1 8:5 11{9:3 55{1{1:'inline' 2:'b.c' 3:2}}}}");

  test_assert_rows(trace, "select ts, cpu, weight, stack_id from sample", "1|0|1|2\n2|1|1|NULL");
  test_assert_rows(trace,
                   "select depth, name, module, file, line from stack join frame f on f.id = "
                   "frame_id order by stack.id",
                   "0|main|/bin/a|a.c|9\n1|0xff|NULL|NULL|NULL\n0|inline|NULL|b.c|2");
  test_assert_rows(trace, "select stack_id from slice", "3");
  test_assert_rows(trace, PROBLEMS, "lost_events|5");
}

static void
test_release_after_many_bundles(void)
{
  g_autoptr(GString) text = g_string_new("{1{4{5:'a' 1[1 1] 2[0 128] 3[7 8] 4[1 1] 6[0 0]}}}");
  g_autofree char *padding = g_strnfill(50000, 'x');

  for (guint i = 0; i < 200; i++)
    g_string_append_printf(text, "{1{500:'%s'}}", padding);
  g_string_append(text, "{45{1{3:'6.1.0'}}}");

  g_autoptr(TlTrace) trace = test_load_packets(text->str);
  test_assert_rows(trace, "select end_state from sched", "I\nNULL");
  test_assert_rows(trace, PROBLEMS, "");
}

/* More than one batch of bundles. */
static void
test_any_number_of_threads(void)
{
  g_autoptr(GString) text = g_string_new(NULL);
  g_autofree char *padding = g_strnfill(50000, 'x');
  g_autofree char *first = NULL;

  for (guint i = 0; i < 400; i++)
    g_string_append_printf(text, "{1{1:%u 500:'%s' 4{5:'a' 1:%u 2:1 3:%d 4:120 6:0}}}", i % 8,
                           padding, i / 3, g_test_rand_int_range(0, 50));

  for (const char *threads = "13"; *threads; threads++) {
    g_setenv("TRACELANE_THREADS", (char[]){*threads, '\0'}, TRUE);

    g_autoptr(TlTrace) trace = test_load_packets(text->str);
    if (!first)
      first = test_query(trace, "select * from event");
    test_assert_rows(trace, "select * from event", first);
    test_assert_rows(trace, "select count(*) from sched", "400");
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/perfetto/system/compact-scheduling", test_compact_scheduling);
  g_test_add_func("/perfetto/system/uneven-arrays", test_uneven_arrays);
  g_test_add_func("/perfetto/system/names-of-events", test_names_of_events);
  g_test_add_func("/perfetto/system/kernel-symbols", test_kernel_symbols);
  g_test_add_func("/perfetto/system/kernel-functions", test_kernel_functions);
  g_test_add_func("/perfetto/system/kernel-clocks", test_kernel_clocks);
  g_test_add_func("/perfetto/system/process-tree", test_process_tree);
  g_test_add_func("/perfetto/system/tasks-born-in-the-trace", test_tasks_born_in_the_trace);
  g_test_add_func("/perfetto/system/samples", test_samples);
  g_test_add_func("/perfetto/system/release-after-many-bundles", test_release_after_many_bundles);
  g_test_add_func("/perfetto/system/any-number-of-threads", test_any_number_of_threads);
  return g_test_run();
}
