#include "support/cuts.h"
#include "traces.h"

#include <zlib.h>

#define FIELDS                                                                                     \
  "select group_concat(key || '=' || coalesce(int_value, quote(string_value)), ' ') "              \
  "from event join args using (arg_set_id)"
#define SCHED                                                                                      \
  "select ts, dur, cpu, tid, name, end_state from sched join thread using (utid) order by ts"
#define PROBLEMS "select kind, count from problem order by kind"

#define SWITCH_IN                                                                                  \
  "  <idle>-0 [001] d..2 5.000100: sched_switch: prev_comm=swapper/1 prev_pid=0 prev_prio=120 "    \
  "prev_state=R ==> next_comm=io pool-2 next_pid=41 next_prio=110"
#define WAKING "  <...>-41 [001] d..2 5.000200: sched_waking: comm=a pid=42 prio=120 target_cpu=001"
#define SWITCH_OUT                                                                                 \
  "  <...>-41 [001] d..2 5.000300: sched_switch: prev_comm=io pool-2 prev_pid=41 prev_prio=110 "   \
  "prev_state=D|K ==> next_comm=a next_pid=42 next_prio=120"
#define SCHED_ROWS "5000100000|200000|1|41|io pool-2|DK\n5000300000|-1|1|42|a|NULL"
#define PAGE_START "<!DOCTYPE html>\n<title>Android System Trace</title>\n"

static const char text[] = "# tracer: nop\n#\n" SWITCH_IN "\n" WAKING "\n" SWITCH_OUT "\n";

static const char page[] =
    PAGE_START "<script>find('<script class=\"trace-data\">');</script>\n"
               "<script class=\"trace-data\" type=\"application/text\">\n" SWITCH_IN "\n" WAKING
               "\n" SWITCH_OUT "\n  </script>\n";

static void
test_line_starts(void)
{
  static const char *const cases[][2] = {
      {"sh-7 [002] 1.5: a: b", "1500000000|2|7|sh|NULL"},
      {"  my [1] pool-2-7  (    4) [002] d..21.1  1.000000001: a: b",
       "1000000001|2|7|my [1] pool-2|4"},
      {"rs:main Q:Reg-7 (-----) [000] .... 1234567890.123456: a: b",
       "1234567890123456000|0|7|rs:main Q:Reg|NULL"},
      {"<...>-7 [000] 1.0: a: b\\n\\", "1000000000|0|7|NULL|NULL"},
      {"sh-7 [000] .... 98765: a: b", "98765|0|7|sh|NULL"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(TlTrace) trace = test_load_bytes(cases[i][0], -1);

    test_assert_rows(trace,
                     "select ts, cpu, tid, t.name, pid from event join thread t using (utid) "
                     "left join process using (upid)",
                     cases[i][1]);
    test_assert_rows(trace, FIELDS, "text='b'");
  }
}

static void
test_fields(void)
{
  static const char *const cases[][3] = {
      {"sched_waking: comm=a b=c pid=5 target_cpu=003", "sched_waking",
       "comm='a b=c' pid=5 target_cpu=3"},
      {"task_newtask: pid=5 comm=123 clone_flags=10000", "task_newtask",
       "pid=5 comm='123' clone_flags=65536"},
      {"softirq_entry: vec=3 [action=NET_RX]", "softirq_entry", "vec=3 action='NET_RX'"},
      {"stat: runtime=54 [ns] at=0x10, n=-1", "stat", "runtime=54 at=16 n=-1"},
      {"sched_switch:   a:b c:7 [120] S ==> d/0:1:8 [-1]", "sched_switch",
       "prev_comm='a:b c' prev_pid=7 prev_prio=120 prev_state='S' next_comm='d/0:1' next_pid=8 "
       "next_prio=-1"},
      {"sched_wakeup:   a:8 [120] success=1 CPU:002", "sched_wakeup",
       "comm='a' pid=8 prio=120 target_cpu=2"},
      {"sys_read(fd: ff, count: 0x10)", "sys_enter_read", "fd=255 count=16"},
      {"sys_read -> 0xfffffffffffffff5", "sys_exit_read", "ret=-11"},
      {"sys_enter_read:   fd: 0x00000003", "sys_enter_read", "fd=3"},
      {"sys_enter: NR 0 (3, 7f)", "sys_enter", "id=0 args='(3, 7f)'"},
      {"sys_exit: NR 0 = -2", "sys_exit", "id=0 ret=-2"},
      {"print:   tracing_mark_write: B|4|a=b", "print", "buf='B|4|a=b'"},
      {"kfree <-skb_release", "function", "ip='kfree' parent_ip='skb_release'"},
      {"<stack trace>", "text", "text='<stack trace>'"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *line = g_strconcat("sh-7 [000] 1.0: ", cases[i][0], "\n", NULL);
    g_autoptr(TlTrace) trace = test_load_bytes(line, -1);

    test_assert_rows(trace, "select name from event", cases[i][1]);
    test_assert_rows(trace, FIELDS, cases[i][2]);
  }
}

static void
test_ways_of_saving(void)
{
  static const char *const files[] = {
      text,
      SWITCH_IN "\r\n" WAKING "\r\n" SWITCH_OUT "\r\n\r\n",
      "capturing trace... done\nTRACE:\n" SWITCH_IN "\n" WAKING "\n" SWITCH_OUT,
      "CPU 0 is empty\ncpus=2\n" SWITCH_OUT "\n" SWITCH_IN "\n" WAKING "\n",
      page,
      SWITCH_IN "\\n\\ \n" WAKING "\\n\\\t\n" SWITCH_OUT "\\n\\ \n",
      PAGE_START "  var linuxPerfData = \"\\\r\n" SWITCH_IN "\\n\\\r\n" WAKING
                 "\\n\\\r\n" SWITCH_OUT "\\n\\\r\n"
                 "x-0 [000] 0.0: 0: trace_event_clock_sync: parent_ts=0.0\\n\";\r\n</script>",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autoptr(TlTrace) trace = test_load_bytes(files[i], -1);

    test_assert_rows(trace, SCHED, SCHED_ROWS);
    test_assert_rows(trace, "select count(*) from event", "3");
    test_assert_rows(trace, PROBLEMS, "");
  }
}

static void
test_losses(void)
{
  g_autoptr(TlTrace) trace =
      test_load_bytes("# entries-in-buffer/entries-written: 2/12   #P:2\n" SWITCH_IN "\n"
                      "CPU:1 [LOST 17 EVENTS]\nCPU:0 [3 EVENTS DROPPED]\nstray\n" SWITCH_OUT "\n",
                      -1);

  test_assert_rows(trace, PROBLEMS, "lost_events|20\noverwritten_events|10\nunknown_lines|1");
  test_assert_rows(trace, "select count(*) from problem where message like '%line 5.'", "1");
  g_assert_cmpuint(trace->n_losses, ==, 2);
  g_assert_cmpint(trace->losses[0].ts, ==, 5000300000);
}

static void
test_refusals(void)
{
  test_assert_refused(test_write_file("empty", "# tracer: nop\n#\n", -1), "holds no events");
  test_assert_refused(test_write_file("latency", "# tracer: irqsoff\nsh-7 0d..1 2us : f\n", -1),
                      "line 2 is not");
}

static void
test_json_in_a_page(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes(
      PAGE_START "<script class=\"trace-data\">\n"
                 "ui-41 [000] 1.0: tracing_mark_write: B|40|draw\n"
                 "ui-41 [000] 4.0: tracing_mark_write: E\n</script>\n"
                 "<script class=\"trace-data\">\n{\"traceEvents\": [{\"ph\": \"X\", \"pid\": 40, "
                 "\"tid\": 41, \"name\": \"script\", \"ts\": 2e6, \"dur\": 1}]}  </script>\n"
                 "<script class=\"trace-data\">{\"traceEvents\": [{\"ph\": \"i\", \"ts\": 9e12}], "
                 "\"metadata\": {\"clock-domain\": \"SYSTRACE\"}}</script>\n",
      -1);

  test_assert_rows(trace, "select name, depth from slice order by ts", "draw|0\nscript|1");
  g_assert_cmpstr(trace->sources[0].format, ==, "systrace HTML");
}

static void
test_many_pieces(void)
{
  g_autoptr(GString) lines = g_string_new(PAGE_START "<script class=\"trace-data\">\n");
  gsize start = lines->len;

  for (guint i = 0; i < 40000; i++)
    g_string_append_printf(lines, "sh-7 [%03u] .... 1.%06u: count: n=%u\n", i % 4, i / 1000, i);

  const char *const files[] = {lines->str, lines->str + start};
  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autoptr(TlTrace) trace = test_load_bytes(files[i], -1);

    test_assert_rows(trace,
                     "select count(*), sum(id - int_value != (select min(id) from event)) "
                     "from event join args using (arg_set_id)",
                     "40000|0");
  }
}

static void
check_cut(TlTrace *trace, gsize size, gconstpointer file)
{
  static const char *const last_keys[] = {"next_prio=1", "target_cpu=0"};
  g_autofree char *kept = g_strndup(file, size);
  guint n_whole = 0;

  for (gsize i = 0; i < G_N_ELEMENTS(last_keys); i++)
    for (const char *at = kept; (at = strstr(at, last_keys[i])); at++)
      n_whole++;
  g_assert_cmpuint(trace ? trace->events.n_rows : 0, ==, n_whole);
}

/* Only a cut inside a line's last value cannot be seen. */
static void
test_cuts(void)
{
  const char *const files[] = {text, page};

  for (gsize i = 0; i < G_N_ELEMENTS(files); i++)
    test_cut_everywhere(&(TestCuts){
        files[i], -1, .looks_whole = "(\n *|next_prio=\\d+|target_cpu=\\d+)$|</script>[^=]*$",
        .last_value_can_be_short = true, .check = check_cut, .data = files[i]});
}

static void
test_function_graph(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes(
      "sh-7 [001] 5.000001: funcgraph_exit:       ! 300.5 us |  }\n"
      "sh-7 [001] 5.000002: funcgraph_entry:                 |  do_open() {\n"
      "sh-7 [001] 5.000003: funcgraph_entry:        0.250 us |    lock();\n"
      "ls-8 [000] 5.000003: funcgraph_entry:       func=0xff10 depth=0\n"
      "sh-7 [001] 5.000003: funcgraph_entry:        0.500 us |    find(fd=3); (ret=0x0)\n"
      "sh-7 [001] 5.000003: funcgraph_exit:       + 1.900 us |  } (ret=0x0)\n"
      "ls-8 [000] 5.000009: funcgraph_exit:        func=0xff10 overrun=0x0 depth=0\n"
      "sh-7 [001] 5.000010: funcgraph_entry:                 |  do_cl",
      -1);

  test_assert_rows(
      trace,
      "select s.name, ts - 5000000000, dur, depth from slice s "
      "join thread_track t on t.id = track_id join thread using (utid) order by tid, ts",
      "do_open|2000|1750|0\nlock|3000|250|1\nfind|3250|500|1\n0xff10|3000|6000|0");
  test_assert_rows(trace, PROBLEMS, "truncated|1");
}

static void
test_kernel_function_graph(void)
{
  static const char *const texts[] = {
      "# tracer: function_graph\n 0)               |  do_open() {\n 0)   0.250 us    |  }\n",
      "  360.774522 |   1)   sh-4802    |   0.541 us    |    lock();\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    test_assert_refused(test_write_file("graph.txt", texts[i], -1),
                        "trace-cmd record -p function_graph");
}

static void
test_compressed_atrace(void)
{
  guint8 file[sizeof text + 64] = "TRACE:\n";
  gsize start = strlen((const char *)file);
  uLongf size = sizeof file - start;

  g_assert_cmpint(compress(file + start, &size, (const Bytef *)text, strlen(text)), ==, Z_OK);

  g_autoptr(TlTrace) trace = test_load_bytes(file, (gssize)(start + size));
  test_assert_rows(trace, SCHED, SCHED_ROWS);
  test_assert_rows(trace, PROBLEMS, "");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/ftrace/line-starts", test_line_starts);
  g_test_add_func("/ftrace/fields", test_fields);
  g_test_add_func("/ftrace/ways-of-saving", test_ways_of_saving);
  g_test_add_func("/ftrace/losses", test_losses);
  g_test_add_func("/ftrace/refusals", test_refusals);
  g_test_add_func("/ftrace/json-in-a-page", test_json_in_a_page);
  g_test_add_func("/ftrace/many-pieces", test_many_pieces);
  g_test_add_func("/ftrace/cut-everywhere", test_cuts);
  g_test_add_func("/ftrace/function-graph", test_function_graph);
  g_test_add_func("/ftrace/kernel-function-graph", test_kernel_function_graph);
  g_test_add_func("/ftrace/compressed-atrace", test_compressed_atrace);
  return g_test_run();
}
