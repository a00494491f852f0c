#include "quotes.h"

#define SLICES "select name, ts, dur, depth from slice order by ts, depth"
#define FLOWS                                                                                      \
  "select a.name, b.name from flow join slice a on a.id = slice_out "                              \
  "join slice b on b.id = slice_in order by a.ts, b.ts"

static void
test_shapes(void)
{
#define A "{'name':'a','ph':'X','ts':1,'dur':2}"
#define B "{ 'dur' : '1' ,\r\n 'ts':'2.0e0', 'other':{'ph':[1]}, 'ph':'X', 'n\\u0061me':'b' }"
  static const char *const shapes[] = {
      "[" A "," B "]",
      "[" A "," B,
      " [,," A B ",{},\n",
      A "\n" B "\n",
      "{'traceEvents':[" A "," B ",]}",
      "{'before':[{'traceEvents':'] }'}],'traceEvents':[" A "," B "],'after':" A "}",
      "{'systemTraceEvents':'','samples':[],'traceEvents':[" A "," B "],'stackFrames':{}}",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++) {
    g_autoptr(TlTrace) trace = test_load_json(shapes[i]);

    test_assert_rows(trace, SLICES, "a|1000|2000|0\nb|2000|1000|1");
    g_assert_cmpuint(trace->n_problems, ==, 0);
  }
}

static void
test_no_events(void)
{
  g_autoptr(TlTrace) array = test_load_json("[]");
  g_autoptr(TlTrace) object = test_load_json("{'traceEvents':[]}");

  test_assert_rows(array, SLICES, "");
  test_assert_rows(object, SLICES, "");
}

static void
test_slices(void)
{
  g_autoptr(TlTrace) trace =
      test_load_json("[{'name':'child','cat':'x,y','ph':'X','ts':-2,'dur':1,'tdur':0.5,'tts':9},"
                     " {'ph':'E','ts':5,'tts':13},"
                     " {'name':'parent','cat':'','ph':'B','ts':-3,'tts':10},"
                     " {'name':'mark','ph':'I','ts':1,'dur':7},"
                     " {'name':'running','ph':'X','ts':6}]");

  test_assert_rows(trace, "select name, category, ts, dur, thread_dur from slice order by ts",
                   "parent|NULL|-3000|8000|3000\nchild|x,y|-2000|1000|500\n"
                   "mark|NULL|1000|0|NULL\nrunning|NULL|6000|-1|NULL");
}

static void
test_instant_scopes(void)
{
  g_autoptr(TlTrace) trace = test_load_json("[{'name':'t','ph':'i','pid':1,'tid':2,'ts':1},"
                                            " {'name':'p','ph':'i','pid':1,'tid':2,'ts':2,'s':'p'},"
                                            " {'name':'g','ph':'R','pid':1,'ts':3,'s':'g'}]");

  test_assert_rows(trace,
                   "select s.name, utid is not null, upid is not null from slice s "
                   "join track t on t.id = track_id order by ts",
                   "t|1|1\np|0|1\ng|0|0");
}

static void
test_threads(void)
{
  g_autoptr(TlTrace) trace = test_load_json(
      "[{'ph':'X','ts':1,'dur':1},"
      " {'ph':'X','ts':2,'dur':1,'pid':7},"
      " {'ph':'X','ts':3,'dur':1,'pid':'8','tid':'7'},"
      " {'ph':'X','ts':4,'dur':1,'pid':8.0,'tid':18446744073709551615},"
      " {'ph':'X','ts':5,'dur':1,'pid':'GPU','tid':'stream 7'},"
      " {'ph':'X','ts':6,'dur':1,'pid':8,'tid':'stream 7'},"
      " {'ph':'M','name':'thread_name','pid':8,'tid':7,'args':{'name':'first'}},"
      " {'args':{'name':'last '},'ph':'M','name':'thread_name','pid':8,'tid':7,'ts':-1},"
      " {'ph':'M','name':'thread_name','pid':7,'args':{'name':''}},"
      " {'ph':'M','name':'process_name','pid':8,'args':{'name':'app'}}]");

  test_assert_rows(trace,
                   "select pid, p.name, tid, t.name from slice s join thread_track k on k.id = "
                   "track_id join thread t using (utid) join process p using (upid) order by ts",
                   "0|NULL|0|NULL\n7|NULL|7|NULL\n8|app|7|last \n8|app|-1|NULL\n"
                   "NULL|GPU|NULL|stream 7\n8|app|NULL|stream 7");
}

static void
test_display_order(void)
{
  g_autoptr(TlTrace) trace = test_load_json(
      "[{'ph':'M','name':'process_sort_index','pid':1,'args':{'sort_index':-5}},"
      " {'ph':'M','name':'process_labels','pid':1,'args':{'labels':'tab'}},"
      " {'ph':'M','name':'thread_sort_index','pid':1,'tid':2,'args':{'sort_index':'1e30'}}]");
  const TlProcess *process = &trace->processes[trace->process_limit - 1];

  g_assert_cmpint(process->sort_index, ==, -5);
  g_assert_cmpstr(tl_trace_string(trace, process->labels), ==, "tab");
  g_assert_cmpint(trace->threads[trace->thread_limit - 1].sort_index, ==, G_MAXINT32);
}

static void
test_arguments(void)
{
  g_autoptr(TlTrace) trace = test_load_json(
      "[{'args':{'in':{'files':['a\\tb',[-7],{}]},'ok':false,'r':0.25,'p':18446744073709551614,"
      "          'nothing':null,'path':'C:\\src','lone':'\\ud800x'},'ph':'B','ts':1},"
      " {'ph':'E','ts':2,'args':{'ok':true}},"
      " {'ph':'X','ts':3,'args':[1]}]");

  test_assert_rows(trace,
                   "select key, int_value, real_value, string_value from slice "
                   "join args using (arg_set_id) order by key",
                   "args.in.files[0]|NULL|NULL|a\tb\nargs.in.files[1][0]|-7|NULL|NULL\n"
                   "args.lone|NULL|NULL|\uFFFDx\nargs.nothing|NULL|NULL|NULL\n"
                   "args.ok|1|NULL|NULL\nargs.p|-2|NULL|NULL\nargs.path|NULL|NULL|C:\\src\n"
                   "args.r|NULL|0.25|NULL");
}

static void
test_counters(void)
{
  g_autoptr(TlTrace) trace =
      test_load_json("[{'args':{'a':1.5,'b':'2.5','c':-Infinity,'d':'high'},'name':'n','ph':'C',"
                     "  'ts':1,'pid':4},"
                     " {'name':'n','ph':'C','ts':2,'pid':4,'id':'0x1','args':{'a':3.5}}]");

  test_assert_rows(trace,
                   "select t.name, pid, ts, value from counter join track t on t.id = track_id "
                   "join process using (upid) order by ts, t.name",
                   "n a|4|1000|1.5\nn b|4|1000|2.5\nn id: 0x1 a|4|2000|3.5");
  test_assert_rows(trace, "select kind, count from problem order by kind",
                   "non_numeric_counter|1\nnot_finite|1");
}

static void
test_async(void)
{
  g_autoptr(TlTrace) trace =
      test_load_json("[{'name':'a','ph':'b','pid':1,'ts':1,'id':9007199254740993},"
                     " {'name':'b','ph':'b','pid':1,'ts':2,'id':9007199254740992},"
                     " {'name':'in a','ph':'n','pid':1,'ts':3,'id':9007199254740993},"
                     " {'ph':'e','pid':2,'ts':4,'id2':{'global':'9007199254740993'}},"
                     " {'ph':'e','pid':1,'ts':9,'id':9007199254740992},"
                     " {'name':'c','ph':'b','pid':1,'ts':11,'id2':{'local':1}},"
                     " {'name':'d','ph':'b','pid':2,'ts':12,'id2':{'local':1}},"
                     " {'name':'e','ph':'b','pid':1,'ts':13,'id2':{'local':1},'scope':'s'},"
                     " {'ph':'e','pid':1,'ts':14,'id2':{'local':1}},"
                     " {'name':'f','ph':'S','pid':3,'ts':21,'id':1},"
                     " {'name':'g','ph':'S','pid':3,'ts':22,'id':1},"
                     " {'name':'f','ph':'T','pid':3,'ts':23,'id':1},"
                     " {'name':'f','ph':'F','pid':3,'ts':24,'id':1}]");

  test_assert_rows(trace, SLICES,
                   "a|1000|3000|0\nb|2000|7000|0\nin a|3000|0|1\n"
                   "c|11000|3000|0\nd|12000|-1|0\ne|13000|-1|0\n"
                   "f|21000|3000|0\ng|22000|-1|0\nf|23000|0|1");
  test_assert_rows(trace, "select count(*) from thread_track", "0");
}

static void
test_flows(void)
{
  g_autoptr(TlTrace) trace =
      test_load_json("[{'name':'a','ph':'X','tid':1,'ts':0,'dur':5},"
                     " {'name':'b','ph':'X','tid':2,'ts':10,'dur':5},"
                     " {'name':'c','ph':'X','tid':3,'ts':20,'dur':5},"
                     " {'name':'d','ph':'X','tid':3,'ts':30,'dur':5},"
                     " {'name':'m','ph':'s','tid':1,'ts':1,'id':9},"
                     " {'name':'renamed','ph':'t','tid':2,'ts':11,'id':9},"
                     " {'name':'m','ph':'f','tid':3,'ts':21,'id':9,'bp':'e'},"
                     " {'name':'m','ph':'f','tid':3,'ts':22,'id':9}]");

  test_assert_rows(trace, FLOWS, "a|b\nb|c\nb|d");
}

static void
test_bound_flows(void)
{
  g_autoptr(TlTrace) trace = test_load_json(
      "[{'name':'c','ph':'X','tid':3,'ts':20,'dur':5,'bind_id':'0x1','flow_in':true},"
      " {'name':'a','ph':'X','tid':1,'ts':0,'dur':5,'bind_id':'0x1','flow_out':true},"
      " {'name':'x','ph':'X','tid':1,'ts':6,'dur':1,'bind_id':'0x1','flow_out':false},"
      " {'name':'b','ph':'B','tid':2,'ts':10,'bind_id':'0x1','flow_in':true,'flow_out':true}]");

  test_assert_rows(trace, FLOWS, "a|b\nb|c");
}

static void
test_skipped_events(void)
{
  g_autoptr(TlTrace) trace = test_load_json(
      "{'traceEvents':[{'ph':'O','ts':1},{'ph':'O','ts':2},{'ph':'v','ts':1},{'ph':'X'},{'ts':1},"
      "                null,{'ph':'X','ts':1,'dur':1}],'systemTraceEvents':{'type':'fuchsia'}}");

  test_assert_rows(trace, "select count(*) from slice", "1");
  test_assert_rows(trace, "select kind, count from problem order by kind, count",
                   "missing_phase|2\nmissing_time|1\nunsupported_phase|1\nunsupported_phase|2\n"
                   "unsupported_system_trace|1");
}

#define MARK(time, text)                                                                           \
  "  app-41  (   40) [001] ...1   5.000" time ": tracing_mark_write: " text "\\n"

static void
test_system_events(void)
{
  static const char *const parts[] = {
      "'systemTraceEvents':'# tracer: nop\\n" MARK("200", "B|40|\\'draw\\'")
          MARK("500", "E|40") "'",
      "'traceEvents':[{'name':'script','ph':'X','pid':40,'tid':41,'ts':5000300,'dur':100}]",
  };

  for (int first = 0; first < 2; first++) {
    g_autofree char *text = g_strdup_printf("{%s,%s}", parts[first], parts[!first]);
    g_autoptr(TlTrace) trace = test_load_json(text);

    test_assert_rows(trace, SLICES, "\"draw\"|5000200000|300000|0\nscript|5000300000|100000|1");
    g_assert_cmpuint(trace->n_problems, ==, 0);
  }
}

static void
test_long_system_events(void)
{
  g_autoptr(GString) text = g_string_new("{'systemTraceEvents':'");

  for (int i = 0; i < 20000; i++)
    g_string_append(text, MARK("200", "C|40|queue|3"));
  g_string_append(text, "','traceEvents':[{'name':'after','ph':'i','ts':1}]}");

  g_autoptr(TlTrace) trace = test_load_json(text->str);
  test_assert_rows(trace, "select count(*) from event", "20000");
  test_assert_rows(trace, SLICES, "after|1000|0|0");
}

static void
test_system_events_of_another_kind(void)
{
  g_autoptr(TlTrace) trace = test_load_json(
      "{'systemTraceEvents':'no events','traceEvents':[{'name':'after','ph':'i','ts':1}]}");

  test_assert_rows(trace, SLICES, "after|1000|0|0");
  test_assert_rows(trace, "select sum(kind = 'unsupported_system_trace') from problem", "1");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/json/events/shapes", test_shapes);
  g_test_add_func("/json/events/no-events", test_no_events);
  g_test_add_func("/json/events/slices", test_slices);
  g_test_add_func("/json/events/instant-scopes", test_instant_scopes);
  g_test_add_func("/json/events/threads", test_threads);
  g_test_add_func("/json/events/display-order", test_display_order);
  g_test_add_func("/json/events/arguments", test_arguments);
  g_test_add_func("/json/events/counters", test_counters);
  g_test_add_func("/json/events/async", test_async);
  g_test_add_func("/json/events/flows", test_flows);
  g_test_add_func("/json/events/bound-flows", test_bound_flows);
  g_test_add_func("/json/events/skipped-events", test_skipped_events);
  g_test_add_func("/json/events/system-events", test_system_events);
  g_test_add_func("/json/events/long-system-events", test_long_system_events);
  g_test_add_func("/json/events/system-events-of-another-kind", test_system_events_of_another_kind);
  return g_test_run();
}
