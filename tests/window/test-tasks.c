/* Whole jobs, from opening a trace to reading the answer in a panel. */
#include "answers.h"
#include "inputs.h"
#include "traces.h"

static void
drag_on_ruler(gint64 from, gint64 to)
{
  drag(point_at_time(NULL, from), point_at_time(NULL, to));
}

/* As clang's -ftime-trace writes it: one thread, and then a made-up one for each total. */
static const char *
write_compilation(void)
{
  const Thread compiler = {1, 1, "clang"};
  Recording recording = recording_new();

  record_names(&recording, compiler, "clang++");
  record_slice(&recording, compiler, "ExecuteCompiler", 0, 100000, NULL);
  record_slice(&recording, compiler, "Frontend", 0, 70000, NULL);
  record_slice(&recording, compiler, "Source", 1000, 11000, "vector");
  record_slice(&recording, compiler, "Source", 12000, 52000, "regex");
  record_slice(&recording, compiler, "Source", 20000, 25000, "locale");
  record_slice(&recording, compiler, "ParseClass", 55000, 65000, "Matcher");
  record_slice(&recording, compiler, "Backend", 70000, 99000, NULL);
  record_slice(&recording, (Thread){1, 2}, "Total ExecuteCompiler", 0, 100000, NULL);
  record_slice(&recording, (Thread){1, 3}, "Total Frontend", 0, 70000, NULL);
  return recording_save(&recording, "compilation.json");
}

static void
test_costliest_part_of_compilation(void)
{
  open_trace(write_compilation());
  click(point_of_name(find_band("clang 1")));
  press("r");
  wait_until(row_reads("Self", 0, "Source|3|50.0 ms|50.0 ms|*|40.0 ms"));
  g_assert_true(row_reads("Self", 1, "Backend|1|*"));

  click_cell("Name", 0);
  g_assert_true(is_selected(find_slice("Source", 1)));
  g_assert_true(is_in_view(find_slice("Source", 1)));
  click_text("Selection");
  wait_until(row_reads("Argument", 0, "*detail|regex"));
}

/* @frames are from the innermost. */
static void
append_sample(GString *xml, int millisecond, const char *const *frames)
{
  g_string_append_printf(xml,
                         "<row><sample-time>%d000000</sample-time><thread fmt='Main Thread'>"
                         "<tid>7</tid><process fmt='app (5)'><pid>5</pid></process></thread>"
                         "<weight>1000000</weight><backtrace>",
                         millisecond);
  for (; *frames; frames++)
    g_string_append_printf(xml, "<frame name='%s'/>", *frames);
  g_string_append(xml, "</backtrace></row>\n");
}

/* Over the whole of it, load is the hottest; from 110 to 150 ms, hash is. */
static const char *
write_time_profile(void)
{
  static const char *const loading[] = {"load", "main", NULL};
  static const char *const turns[][4] = {{"hash", "insert", "main"},
                                         {"hash", "lookup", "main"},
                                         {"hash", "lookup", "main"},
                                         {"draw", "main"}};
  g_autoptr(GString) xml = g_string_new(
      "<?xml version='1.0'?><trace-query-result><node><schema name='time-profile'>"
      "<col><mnemonic>time</mnemonic></col><col><mnemonic>thread</mnemonic></col>"
      "<col><mnemonic>weight</mnemonic></col><col><mnemonic>stack</mnemonic></col></schema>");

  for (int i = 1; i <= 100; i++)
    append_sample(xml, i, loading);
  for (int i = 110; i < 150; i++)
    append_sample(xml, i, turns[i % G_N_ELEMENTS(turns)]);
  append_sample(xml, 160, loading);
  g_string_append(xml, "</node></trace-query-result>");
  return test_write_file("time-profile.xml", xml->str, -1);
}

static void
test_hottest_function_in_range(void)
{
  open_trace(write_time_profile());
  click_text("Flame Graph");
  click_text("Bottom Up");
  wait_until(flame_level_reads(1, "load 101.0 ms, *"));

  drag_on_ruler(MICROSECONDS(105000), MICROSECONDS(155000));
  wait_until(flame_level_reads(1, "hash 30.0 ms, draw 10.0 ms"));
  click(point_of_first_box(1));
  wait_until(find_text("30.0 ms (75.0%)*"));

  click_text("Callers and Callees");
  wait_until(flame_level_reads(0, "hash 30.0 ms"));
  g_assert_true(flame_level_reads(1, "lookup 20.0 ms, insert 10.0 ms"));
}

/* Hundreds of threads wake and run in turn. One of them waits for a player. */
static const char *
write_many_threads(void)
{
  const Thread player = {5, 5, "player"};
  Recording recording = recording_new();

  for (int i = 0; i < 300; i++) {
    Thread thread = {100, 100 + i, "pool"};
    int start = 1000 * i;
    bool unlucky = i == 222;

    record_waking(&recording, 0, start, idle_thread, thread);
    if (unlucky)
      record_switch(&recording, 0, start + 5, idle_thread, "R", player);
    start += unlucky ? 700 : 10 + i % 50;
    record_switch(&recording, 0, start, unlucky ? player : idle_thread, "S", thread);
    record_switch(&recording, 0, start + (unlucky ? 50 : 200), thread, "S", idle_thread);
  }
  return recording_save(&recording, "threads.json");
}

static void
test_longest_wait(void)
{
  open_trace(write_many_threads());
  click_text("Statistics");
  click_column_title("Longest Wait");
  wait_until(row_reads("Longest Wait", 0, "pool 322|*|700.0 µs|player 5"));

  click_cell("Thread", 0);
  g_assert_true(is_in_view(tl_view_state_get_item(the_state())));
  g_assert_true(the_scene().focused_band == find_band("pool 322"));

  press("ctrl+1");
  wait_until(row_reads("Ran Instead", 0, "player 5|695.0 µs|*"));
  click_cell("Ran Instead", 0);
  g_assert_true(is_selected(find_item(TL_KIND_SCHED, "player 5", 0)));
  g_assert_true(is_in_view(find_item(TL_KIND_SCHED, "player 5", 0)));
}

/* As PyTorch's profiler writes it: short launches, far apart, whose kernels run later. */
static const char *
write_launches(void)
{
  static const char *const kernels[] = {"fill_kernel", "gemm_kernel", "relu_kernel"};
  const Thread host = {900, 900, "python"};
  const Thread stream = {1, 7, "stream"};
  Recording recording = recording_new();

  record_names(&recording, host, "train.py");
  record_names(&recording, stream, "GPU 0");
  record_slice(&recording, host, "step", 0, 4000000, NULL);
  for (int i = 0; i < 3; i++) {
    int start = 1000000 * (i + 1);

    record_slice(&recording, host, "cudaLaunchKernel", start, start + 20, NULL);
    record_slice(&recording, stream, kernels[i], start + 5000, start + 5300, NULL);
    record_flow(&recording, host, start, stream, start + 5000);
  }
  return recording_save(&recording, "launches.json");
}

static void
test_launch_to_kernel(void)
{
  open_trace(write_launches());
  press("ctrl+f");
  type_text("launch");
  wait_until(find_text("3 matches"));
  press("Return Return");
  wait_until(row_reads("Flow", 0, "To gemm_kernel|*"));

  press("Escape bracketright");
  g_assert_true(is_selected(find_slice("gemm_kernel", 0)));
  g_assert_true(is_in_view(find_slice("gemm_kernel", 0)));
  wait_until(find_text("300.0 µs"));

  wait_until(row_reads("Flow", 0, "From cudaLaunchKernel|*"));
  click_cell("Flow", 0);
  g_assert_true(is_selected(find_slice("cudaLaunchKernel", 1)));
}

/* Four threads decode for 40 ms, pause for 20, and encode for 40. */
static const char *
write_calls(void)
{
  Recording recording = recording_new();

  for (Thread thread = {1, 1}; thread.tid <= 4; thread.tid++) {
    for (int i = 0; i < 400; i++) {
      int start = 200 * i + (i < 200 ? 0 : 20000);

      record_slice(&recording, thread, "serve", start, start + 200, NULL);
      record_slice(&recording, thread, i < 200 ? "decode" : "encode", start, start + 100, NULL);
      record_slice(&recording, thread, "lock", start + 100, start + 150, NULL);
    }
  }
  return recording_save(&recording, "calls.json");
}

static void
test_flame_graph_of_half(void)
{
  open_trace(write_calls());
  press("slash");
  type_text("decode");
  wait_until(find_text("800 matches"));

  drag_on_ruler(MICROSECONDS(50000), MICROSECONDS(-200));
  click_text("Flame Graph");
  wait_until(flame_level_reads(2, "decode 80.0 ms, lock 40.0 ms"));
  g_assert_true(flame_level_reads(1, "serve 160.0 ms"));
  wait_until(find_text("Matches: 80.0 ms (50.0%)"));

  click(point_of_first_box(2));
  wait_until(find_text("* 800 calls*"));
  click_tooltip("Show on Timeline");
  g_assert_true(is_in_view(tl_view_state_get_item(the_state())));
}

static void
test_copy_details(void)
{
  open_server();
  click(point_of_item(find_slice("request", 1)));
  wait_until(row_reads("Argument", 0, "*|/checkout"));
  press("ctrl+c");
  wait_until(clipboard_reads("request*300.0 µs*/checkout*"));
}

static void
test_event_leads_back(void)
{
  open_server();
  press("ctrl+4");
  type_text("waking");
  wait_until(row_reads("Fields", 0, "*sched_waking*"));
  click_cell("Fields", 0);
  g_assert_cmpint(tl_view_state_get_moment(the_state(), NULL), ==, MICROSECONDS(390));
}

static void
test_query_becomes_track(void)
{
  open_server();
  press("ctrl+5 ctrl+a");
  type_text("select name, ts, dur from slice where dur > 150000 order by dur, ts");
  press("ctrl+Return");
  wait_until(row_reads("name", 0, "query|*"));
  g_assert_true(tl_viewport_equal(resting_view(), tl_view_state_get_bounds(the_state())));

  click_text("Add as Track");
  wait_until(the_scene().layout->n_pinned == 1);
}

int
main(int argc, char **argv)
{
  static const WindowTest tests[] = {
      {"/tasks/costliest-part-of-compilation", test_costliest_part_of_compilation},
      {"/tasks/hottest-function-in-range", test_hottest_function_in_range},
      {"/tasks/longest-wait", test_longest_wait},
      {"/tasks/launch-to-kernel", test_launch_to_kernel},
      {"/tasks/flame-graph-of-half", test_flame_graph_of_half},
      {"/tasks/copy-details", test_copy_details},
      {"/tasks/event-leads-back", test_event_leads_back},
      {"/tasks/query-becomes-track", test_query_becomes_track},
  };

  return run_window_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
