#include "quotes.h"

#define SAMPLES                                                                                    \
  "select ts, f.name, depth from sample left join stack k on k.id = stack_id "                     \
  "left join frame f on f.id = frame_id order by sample.id"
#define SAMPLED_THREADS "select distinct tid, name from sample join thread using (utid) order by 1"

#define PROFILE                                                                                    \
  "{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'children':[2,4]},"                     \
  "  {'children':[3],'callFrame':{'functionName':'run','url':'a.js','lineNumber':0},'id':2},"      \
  "  {'id':3,'callFrame':{'functionName':'','url':'a.js','lineNumber':9}},"                        \
  "  {'id':4,'callFrame':{'functionName':'(idle)','url':'','lineNumber':-1}}],"                    \
  " 'startTime':100,'timeDeltas':[10,20,-5],'samples':[3,4,2]}"
#define PROFILE_ROWS "110000|(anonymous)|1\n130000|(idle)|0\n125000|run|0"

static void
test_cpuprofile(void)
{
  g_autoptr(TlTrace) trace = test_load_json(PROFILE);

  test_assert_rows(trace, SAMPLES, PROFILE_ROWS);
  test_assert_rows(trace, "select name, file, line from frame order by name",
                   "(anonymous)|a.js|10\n(idle)|NULL|NULL\nrun|a.js|1");
  test_cut_json(PROFILE);
}

static void
test_profile_without_times(void)
{
  g_autoptr(TlTrace) trace =
      test_load_json("{'nodes':[{'id':1,'callFrame':{'functionName':'f'}}],'samples':[1,1]}");

  test_assert_rows(trace, SAMPLES, "NULL|f|0\nNULL|f|0");
  test_assert_rows(trace, "select kind, count from problem", "untimed_samples|2");
}

static void
test_profile_in_an_instant(void)
{
  g_autoptr(TlTrace) trace = test_load_json("[{'args':{'data':{'cpuProfile':" PROFILE "}},"
                                            "  'name':'CpuProfile','ph':'I','tid':5,'ts':200}]");

  test_assert_rows(trace, SAMPLES, PROFILE_ROWS);
  test_assert_rows(trace, SAMPLED_THREADS, "5|NULL");
  test_assert_rows(trace, "select name, arg_set_id from slice", "CpuProfile|NULL");
}

static void
test_chunks(void)
{
  g_autoptr(TlTrace) trace = test_load_json(
      "[{'ph':'P','name':'ProfileChunk','id':'0x1','tid':9,'ts':30,'args':{'data':{"
      "   'cpuProfile':{'samples':[3,4],'nodes':["
      "     {'id':3,'parent':2,'callFrame':{'functionName':'inner'}},"
      "     {'id':4,'parent':77,'callFrame':{'functionName':'orphan'}}]},'timeDeltas':[2,3]}}},"
      " {'ph':'P','name':'ProfileChunk','id':'0x1','tid':9,'ts':25},"
      " {'ph':'P','name':'ProfileChunk','id':'0x1','tid':9,'ts':20,'args':{'data':{"
      "   'timeDeltas':[1],'cpuProfile':{'samples':[2],'nodes':["
      "     {'id':1,'callFrame':{'functionName':'(root)'}},"
      "     {'id':2,'parent':1,'callFrame':{'functionName':'outer'}}]}}}},"
      " {'ph':'P','name':'Profile','id':'0x1','pid':8,'ts':1,'args':{'data':{'startTime':0}}},"
      " {'ph':'P','name':'Profile','id':'0x1','tid':5,'ts':11,'args':{'data':{'startTime':10}}}]");

  test_assert_rows(trace, SAMPLES, "11000|outer|0\n13000|inner|1\n16000|orphan|0");
  test_assert_rows(trace, SAMPLED_THREADS, "5|NULL");
  test_assert_rows(trace, "select kind, count from problem", "missing_frames|1");
}

static void
test_stack_frames(void)
{
  g_autoptr(TlTrace) trace = test_load_json(
      "{'samples':[{'ts':1.5,'tid':2,'cpu':3,'sf':2,'weight':40,'name':'cycles','comm':'short'},"
      "            {'ts':2,'tid':6,'sf':'1','comm':'other'}],"
      " 'traceEvents':[{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'known'}},"
      "                {'ph':'B','name':'with','ts':1,'sf':2},{'ph':'E','ts':1},"
      "                {'ph':'X','name':'without','ts':3,'dur':1}],"
      " 'stackFrames':{'2':{'name':'leaf','parent':1,'category':'libc'},'1':{'name':'main'}}}");

  test_assert_rows(trace, SAMPLES, "1500|leaf|1\n2000|main|0");
  test_assert_rows(trace, "select cpu, cast(weight as integer), unit from sample order by ts",
                   "3|40|cycles\nNULL|1|samples");
  test_assert_rows(trace, SAMPLED_THREADS, "2|known\n6|other");
  test_assert_rows(trace,
                   "select s.name, dur, f.name, module from slice s left join stack k on k.id = "
                   "stack_id left join frame f on f.id = frame_id order by ts",
                   "with|0|leaf|libc\nwithout|1000|NULL|NULL");
}

static void
test_frames_in_a_loop(void)
{
  g_autoptr(TlTrace) trace =
      test_load_json("{'stackFrames':{'a':{'name':'a','parent':'b'},'b':{'name':'b','parent':'a'}},"
                     " 'traceEvents':[{'ph':'P','name':'tick','ts':1,'sf':'a'}]}");

  test_assert_rows(trace, SAMPLES, "1000|a|1");
  test_assert_rows(trace, "select kind, count from problem", "missing_frames|1");
}

static void
test_profile_wrapped_as_a_chunk(void)
{
  g_autoptr(TlTrace) trace = test_load_json(
      "[{'ph':'P','name':'Profile','id':1,'ts':9,'args':{'data':{'startTime':1000}}},"
      " {'ph':'P','name':'ProfileChunk','id':1,'ts':9,'args':{'data':{'cpuProfile':" PROFILE ","
      "  'timeDeltas':[10,20,-5]}}}]");

  test_assert_rows(trace, "select ts from sample order by id", "1010000\n1030000\n1025000");
  test_assert_rows(trace, "select kind from problem", "");
}

static void
test_nested_nodes(void)
{
  static const char profile[] =
      "{'head':{'functionName':'(root)','id':1,'children':["
      "   {'children':[{'functionName':'leaf','url':'a.js','lineNumber':7,'id':3,'hitCount':1}],"
      "    'functionName':'run','lineNumber':0,'id':2,'hitCount':1}]},"
      " 'startTime':5,'timestamps':[5000010,5000030,5000040],'samples':[3,2]}";
  g_autoptr(TlTrace) trace = test_load_json(profile);

  test_assert_rows(trace, SAMPLES, "5000010000|leaf|1\n5000030000|run|0");
  test_assert_rows(trace, "select name, line from frame order by name", "leaf|7\nrun|NULL");
  test_assert_rows(trace, "select kind from problem", "");
  test_cut_json(profile);
}

static void
test_weights_in_nodes(void)
{
  static const char weights[] = "select cast(weight as integer), unit from sample order by id";
  g_autoptr(TlTrace) heap =
      test_load_json("{'head':{'callFrame':{'functionName':'(root)'},'selfSize':0,'children':["
                     "   {'callFrame':{'functionName':'run'},'selfSize':16,'children':["
                     "     {'callFrame':{'functionName':'grow'},'selfSize':4096,'children':[]}]}]},"
                     " 'samples':[{'size':4096,'nodeId':3,'ordinal':1}]}");
  g_autoptr(TlTrace) hits =
      test_load_json("{'nodes':[{'id':1,'callFrame':{'functionName':'f'},'hitCount':5}]}");

  test_assert_rows(heap, SAMPLES, "NULL|grow|1\nNULL|run|0");
  test_assert_rows(heap, weights, "4096|bytes\n16|bytes");
  test_assert_rows(heap, "select kind from problem", "");
  test_assert_rows(hits, weights, "5|samples");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/json/profiles/cpuprofile", test_cpuprofile);
  g_test_add_func("/json/profiles/profile-without-times", test_profile_without_times);
  g_test_add_func("/json/profiles/profile-in-an-instant", test_profile_in_an_instant);
  g_test_add_func("/json/profiles/chunks", test_chunks);
  g_test_add_func("/json/profiles/stack-frames", test_stack_frames);
  g_test_add_func("/json/profiles/frames-in-a-loop", test_frames_in_a_loop);
  g_test_add_func("/json/profiles/profile-wrapped-as-a-chunk", test_profile_wrapped_as_a_chunk);
  g_test_add_func("/json/profiles/nested-nodes", test_nested_nodes);
  g_test_add_func("/json/profiles/weights-in-nodes", test_weights_in_nodes);
  return g_test_run();
}
