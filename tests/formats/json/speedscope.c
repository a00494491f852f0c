#include "quotes.h"

#define SHARED "'shared':{'frames':[{'name':'a','file':null},{'line':7,'name':'b','file':'b.py'}]}"
#define SAMPLED                                                                                    \
  "{'weights':[0.5,1.5,2.5],'samples':[[0.0,1],[],[1e0]],'unit':'seconds','name':'one',"           \
  " 'type':'sampled'}"
#define EVENTED                                                                                    \
  "{'events':[{'type':'O','frame':0,'at':1},{'at':1.5,'frame':1,'type':'O'},"                      \
  "           {'type':'C','frame':1,'at':2.0000005}],'unit':'milliseconds','type':'evented'}"
#define SAMPLES                                                                                    \
  "select ts, weight, unit, f.name, file, line, depth from sample left join stack k on k.id = "    \
  "stack_id left join frame f on f.id = frame_id order by sample.id"

static void
test_keys_in_any_order(void)
{
  static const char *const files[] = {
      "{" SHARED ",'profiles':[" SAMPLED "," EVENTED "]}",
      "{'profiles':[" EVENTED "," SAMPLED "],'name':'x'," SHARED "}",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autoptr(TlTrace) trace = test_load_json(files[i]);

    test_assert_rows(trace, SAMPLES,
                     "NULL|0.5|s|b|b.py|7|1\nNULL|1.5|s|NULL|NULL|NULL|NULL\n"
                     "NULL|2.5|s|b|b.py|7|0");
    test_assert_rows(trace, "select name, ts, dur, depth from slice order by ts",
                     "a|1000000|-1|0\nb|1500000|500001|1");
    g_assert_cmpuint(trace->n_problems, ==, 0);
  }
}

static void
test_thread_names(void)
{
  g_autoptr(TlTrace) trace =
      test_load_json("{" SHARED ",'profiles':[{'name':'Thread 12 \\'\\''},{'name':'Thread pool'},"
                     "  {'name':'Process 3 Thread 0x7F00000000FF \\'a \\'b\\'\\''}]}");

  test_assert_rows(trace,
                   "select pid, tid, t.name from thread t left join process using (upid) "
                   "order by utid",
                   "NULL|12|NULL\nNULL|NULL|Thread pool\n3|139637976727807|a \"b\"");
}

static void
test_unknown_frame(void)
{
  g_autoptr(TlTrace) trace =
      test_load_json("{" SHARED ",'profiles':[{'samples':[[0,4000000000]],'weights':[0.5]}]}");

  test_assert_rows(trace, SAMPLES, "NULL|0.5|samples|[unknown]|NULL|NULL|1");
  test_assert_rows(trace, "select kind from problem", "missing_frames");
}

static void
test_refusals(void)
{
  test_assert_json_refused("{" SHARED ",'profiles':[{'samples':[[0],[0]],'weights':[1]}]}",
                           "at byte \\d+ needs a weight.*samples: 2, weights: 1");
  test_assert_json_refused("{'profiles':[{'name':'default'}]}", "not a trace");
}

static void
test_cut(void)
{
  test_cut_json("{" SHARED ",'profiles':[" SAMPLED "]}");
  test_cut_json("{" SHARED ",'profiles':[" EVENTED "]}");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/json/speedscope/keys-in-any-order", test_keys_in_any_order);
  g_test_add_func("/json/speedscope/thread-names", test_thread_names);
  g_test_add_func("/json/speedscope/unknown-frame", test_unknown_frame);
  g_test_add_func("/json/speedscope/refusals", test_refusals);
  g_test_add_func("/json/speedscope/cut", test_cut);
  return g_test_run();
}
