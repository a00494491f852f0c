#include "protobuf.h"

#define SLICES "select name, ts, dur from slice order by ts, name"
#define COUNTERS                                                                                   \
  "select name, ts, value from counter join counter_track k on k.id = track_id order by 1, 2"
#define FLOWS                                                                                      \
  "select a.name, b.name from flow join slice a on a.id = slice_out "                              \
  "join slice b on b.id = slice_in order by 1, 2"

static void
test_interning(void)
{
  g_autoptr(TlTrace) trace = test_load_packets(
      START "{10:1 8:10 13:2 11{9:1 10:1 3:1 3:2} 12{2{1:1 2:'a'} 1{1:1 2:'io'} 1{1:2 2:'net'}}}"
            "{10:2 8:20 13:3 12{2{1:1 2:'b'}} 11{9:3 10:1 11:1 22:'own'}}"
            "{10:1 8:30 13:2 11{9:2}}"
            "{10:1 8:40 13:2 11{9:3 10:1 3[2]}}"
            "{10:1 8:45 13:2 12{2{1:1 2:'c'}} 11{9:3 10:1}}"
            "{10:1 8:50 13:3 11{9:3 10:1 11:1}}");

  test_assert_rows(trace, "select name, category, ts, dur, depth from slice order by ts",
                   "a|io,net|10|20|0\nb|own|20|0|1\na|net|40|0|0\nc|NULL|45|0|0\nNULL|NULL|50|0|0");
  test_assert_rows(trace, PROBLEMS, "missing_interned_data|1");
}

static void
test_ids_interned_again(void)
{
  g_autoptr(TlTrace) trace = test_load_packets(
      START
      "{10:1 8:1 12{2{1:1 2:'a'} 2{1:-1 2:'far'}} 11{9:3 10:1}} {10:1 8:2 11{9:3 10:-1}}"
      "{10:1 8:3 12{2{1:1 2:'b'} 2{1:-1 2:'further'}} 11{9:3 10:1}} {10:1 8:4 11{9:3 10:-1}}");

  test_assert_rows(trace, "select name from slice order by ts", "a\nfar\nb\nfurther");
}

static void
test_long_categories(void)
{
  g_autofree char *category = g_strnfill(600, 'c');
  g_autofree char *text =
      g_strdup_printf(START "{10:1 8:1 12{1{1:1 2:'%s'}} 11{9:3 3[1 1 1 1]}}", category);
  g_autoptr(TlTrace) trace = test_load_packets(text);

  test_assert_rows(trace, "select length(category) from slice", "1024");
}

static void
test_lost_packets(void)
{
  g_autoptr(TlTrace) trace =
      test_load_packets("{10:1 42:1 13:1} {10:1 8:1 13:2 11{9:3 23:'whole'}}"
                        "{10:1 8:2 42:1 13:2 11{9:3 23:'skipped'}} {10:1 8:3 11{9:3 23:'plain'}}"
                        "{10:1 8:4 41:1 13:2 11{9:3 23:'again'}} {10:2 8:5 13:2 11{9:3}}");

  test_assert_rows(trace, SLICES, "whole|1|0\nplain|3|0\nagain|4|0");
  test_assert_rows(trace, PROBLEMS, "lost_packets|1\nmissing_state|2");
}

static void
test_clocks(void)
{
  g_autoptr(TlTrace) trace = test_load_packets(
      "{10:1 8:150 58:3 11{9:3 23:'before its snapshot'}}"
      "{10:1 6{1{1:6 2:9000} 1{1:3 2:500}}} {10:1 6{1{1:6 2:1000} 1{1:3 2:100}}}"
      "{10:2 13:1 59{58:64} 6{1{1:3 2:200} 1{1:64 2:20 3:1 4:10}}}"
      "{10:2 8:1 11{9:3 23:'delta'}} {10:2 8:2 39{}} {10:2 8:30 11{9:3 23:'after sleep'}}"
      "{10:3 8:1 58:64 11{9:3 23:'another private clock'}}");

  test_assert_rows(trace, SLICES, "before its snapshot|1050|0\ndelta|1110|0\nafter sleep|9030|0");
  test_assert_rows(trace, PROBLEMS, "unknown_clock|1\nunsupported_data|1");
}

static void
test_primary_clock(void)
{
  g_autoptr(TlTrace) tied =
      test_load_packets("{6{1{1:6 2:1000} 1{1:3 2:100} 2:3}} {8:1010 11{9:3 23:'a'}}");
  g_autoptr(TlTrace) untied = test_load_packets("{8:7 58:3 11{9:3 23:'a'}} {11{9:3 23:'b'}}");

  test_assert_rows(tied, SLICES, "a|110|0");
  test_assert_rows(untied, SLICES, "a|7|0");
  test_assert_rows(untied, PROBLEMS, "missing_time|1");
}

static void
test_descriptors(void)
{
  g_autoptr(TlTrace) trace = test_load_packets(
      "{8:1 11{9:3 23:'early' 11:5}} {60{1:5 5:4}} {60{1:4 4{1:10 2:11 5:'first'}}}"
      "{60{1:2 3{1:10 6:'old'}}} {60{1:4 4{1:10 2:11}}} {8:2 11{9:3 23:'main' 11:4}}"
      "{60{1:2 3{1:10 6:'/bin/old --option'}}}"
      "{60{1:3 3{1:10 6:'new'}}} {60{1:6 4{1:10 2:11 5:'second'}}} {8:3 11{9:3 23:'reused' 11:6}}"
      "{8:4 11{9:3 23:'global' 11:0}} {60{1:7 5:8 2:'loop'}} {60{1:8 5:7}}"
      "{8:5 11{9:3 23:'looped' 11:7}} {8:6 11{9:3 23:'orphan' 11:9}}");

  test_assert_rows(trace,
                   "select s.name, k.name, t.name, p.name from slice s join track k on k.id = "
                   "track_id left join thread t using (utid) left join process p on p.upid = "
                   "k.upid order by ts",
                   "early|early|first|old\nmain|NULL|first|old\nreused|NULL|second|new\n"
                   "global|Global|NULL|NULL\nlooped|loop|NULL|NULL\norphan|orphan|NULL|NULL");
  test_assert_rows(trace, PROBLEMS, "missing_descriptor|1");
}

static void
test_counters(void)
{
  g_autoptr(TlTrace) trace =
      test_load_packets(START "{10:1 8:1 11{9:4 11:2 30:3}} {10:1 8:2 11{9:4 11:2 30:-1}}"
                              "{10:2 8:3 11{9:4 11:2 30:5}} {60{1:2 2:'late' 8{4:10 5:1}}}"
                              "{60{1:3 5:1 8{1:1 4:1000 5:1}}} {60{1:4 2:'real' 8{}}}"
                              "{10:1 59{11{11:1 31:3}}} {10:1 8:10 11{9:1 23:'a' 12:0 45:4 46=0.5}}"
                              "{10:1 8:20 11{9:2 12[7 8]}} {10:1 8:30 13:1 11{9:4 11:2 30:1}}");

  test_assert_rows(trace, COUNTERS,
                   "late|1|30.0\nlate|2|20.0\nlate|3|50.0\nlate|30|10.0\nreal|10|0.5\n"
                   "thread_time|10|0.0\nthread_time|20|7000.0");
  test_assert_rows(trace, "select thread_dur from slice", "7000");
  test_assert_rows(trace, PROBLEMS, "missing_track|1");
}

static void
test_running_totals(void)
{
  g_autoptr(TlTrace) trace = test_load_packets(
      "{10:1 13:1 44{1:10 2:11 6:100 7:20 8:500}} {10:1 11{1:1 2:1 8:1 23:'a' 6{2:66}}}"
      "{10:1 11{16:102 23:'b' 6{2:88 3:1 4:1}}} {10:1 11{1:4 2:2 8:9 6{2:69}}}"
      "{10:2 13:1 11{1:1 9:3}}");

  test_assert_rows(trace, "select name, ts, dur, thread_dur from slice",
                   "a|101000|4000|2000\nb|102000|1000|1000");
  test_assert_rows(trace, COUNTERS,
                   "thread_instruction_count|101000|501.0\nthread_instruction_count|105000|510.0\n"
                   "thread_time|101000|21000.0\nthread_time|105000|23000.0");
  test_assert_rows(trace, PROBLEMS, "missing_state|1");
}

static void
test_arguments(void)
{
  g_autoptr(TlTrace) trace = test_load_packets(
      START "{10:1 8:1 12{3{1:1 2:'kept'} 29{1:1 2:'text'} 4{1:1 2:'a.c' 4:7}}"
            " 11{9:1 4{1:1 17:1} 4{5=0.5 10:'real'} 5{1:1} 2000{}"
            "  4{10:'dict' 11{10:'list' 12{4:-1} 12{2:1}}} 4{10:'json' 9:'{\"a\":[\"\\n\",2]}'}"
            "  4{10:'broken' 9:'{\"a'} 4{10:'old' 8{2:'x' 2:'y' 3{5:1} 3{4{8:'z'}}}}}}"
            "{10:1 8:2 11{9:2 4{10:'real' 5=1.5}}}");

  test_assert_rows(trace,
                   "select key, coalesce(int_value, real_value, string_value) from args order by 1",
                   "debug.broken|{\"a\ndebug.dict.list[0]|-1\ndebug.dict.list[1]|1\n"
                   "debug.json.a[0]|\n\ndebug.json.a[1]|2\ndebug.kept|text\ndebug.old.x|1\n"
                   "debug.old.y[0]|z\ndebug.real|1.5\ntask.posted_from.file_name|a.c\n"
                   "task.posted_from.line_number|7");
  test_assert_rows(trace, PROBLEMS, "unsupported_arguments|1");
}

static void
test_deep_arguments(void)
{
  g_autoptr(GString) text = g_string_new("{8:1 11{9:3 4{10:'kept' 4:1} 4{10:'deep' ");

  for (guint i = 0; i < 2000; i++)
    g_string_append(text, "12{");
  g_string_append(text, "4:1");
  for (guint i = 0; i < 2003; i++)
    g_string_append_c(text, '}');

  g_autoptr(TlTrace) trace = test_load_packets(text->str);
  test_assert_rows(trace, "select key from args", "debug.kept");
  test_assert_rows(trace, PROBLEMS, "incomplete_arguments|1");
}

static void
test_flows(void)
{
  g_autoptr(TlTrace) trace = test_load_packets(
      START "{10:1 8:1 11{9:1 23:'a'}} {10:1 8:2 11{9:2 47#5}} {10:1 8:3 11{9:3 23:'b' 36:5}}"
            "{10:1 8:4 11{9:3 23:'c' 48#5}} {10:1 8:5 11{9:3 23:'d' 47#5}}");

  test_assert_rows(trace, FLOWS, "a|b\nb|c");
  test_assert_rows(trace, PROBLEMS, "");
}

static void
test_legacy_phases(void)
{
  g_autoptr(TlTrace) trace = test_load_packets(
      START "{10:1 8:1000 11{23:'a' 6{2:88 3:2 8:9 13:2}}} {10:1 8:2000 11{23:'f' 6{2:115 6:1}}}"
            "{10:1 8:4000 11{23:'f' 6{2:102 6:1}}} {10:1 8:5000 11{23:'b' 6{2:88 3:1}}}"
            "{10:1 8:7000 11{11:0 23:'c' 6{2:73 8:9 13:1 18:20 19:21}}}"
            "{10:1 8:100 11{23:'async' 6{2:98 10:1}}} {10:1 8:200 11{6{2:101 10:1 18:20}}}"
            "{10:1 8:300 11{6{2:101 10:1}}} {10:1 8:400 11{23:'wide' 6{2:105 14:2}}}"
            "{10:1 8:500 11{23:'heap' 4{10:'used' 4:3} 6{2:67}}} {10:1 8:600 11{6{2:79}}}"
            "{10:1 11{23:'thread_name' 4{10:'name' 6:'lost'} 6{2:77}}}"
            "{10:1 11{11:0 23:'thread_name' 4{10:'name' 6:'other'} 6{2:77 18:20 19:21}}}");

  test_assert_rows(trace,
                   "select s.name, dur, t.name from slice s join track k on k.id = track_id "
                   "left join thread t using (utid) order by ts",
                   "async|200|NULL\nwide|0|NULL\na|2000|main\nb|1000|main\nc|0|other");
  test_assert_rows(trace, FLOWS, "a|b\na|c");
  test_assert_rows(trace, COUNTERS, "heap used|500|3.0");
  test_assert_rows(trace, PROBLEMS, "unmatched_end|1\nunsupported_phase|1");
}

static void
test_v8_profile(void)
{
  g_autoptr(TlTrace) trace = test_load_packets(
      START "{10:1 8:1000 11{23:'Profile' 6{2:80 6:1} 4{10:'data' 9:'{\"startTime\":1}'}}}"
            "{10:1 8:9000 11{23:'ProfileChunk' 6{2:80 6:1} 4{10:'data' 9:'{\"cpuProfile\":{"
            "\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"work\"}}],\"samples\":[1,1]},"
            "\"timeDeltas\":[2,3]}'}}}");

  test_assert_rows(trace,
                   "select ts, tid, f.name from sample join thread using (utid) join stack k on "
                   "k.id = stack_id join frame f on f.id = frame_id order by ts",
                   "3000|11|work\n6000|11|work");
}

static void
test_many_ancestors(void)
{
  g_autoptr(GString) text = g_string_new(START);

  for (int track = 2; track <= 257; track++)
    g_string_append_printf(text, "{60{1:%d 5:%d}}", track, track - 1);
  g_string_append(text, "{8:1 11{9:3 11:256}} {8:2 11{9:3 11:257}}");

  g_autoptr(TlTrace) trace = test_load_packets(text->str);
  test_assert_rows(trace,
                   "select tid from slice join track k on k.id = track_id "
                   "left join thread using (utid) order by ts",
                   "11\nNULL");
}

static void
test_many_clocks(void)
{
  g_autoptr(GString) text = g_string_new("{10:1 6{1{1:6 2:1000}");

  for (int clock = 201; clock <= 232; clock++)
    g_string_append_printf(text, " 1{1:%d 2:0}", clock);
  g_string_append(text, "}} {8:1 58:231 11{9:3 23:'kept'}} {8:2 58:232 11{9:3 23:'ignored'}}");

  g_autoptr(TlTrace) trace = test_load_packets(text->str);
  test_assert_rows(trace, SLICES, "kept|1001|0");
  test_assert_rows(trace, PROBLEMS, "unknown_clock|1\nunused_clock_snapshot|1");
}

static void
test_chain_of_clocks(void)
{
  g_autoptr(GString) text = g_string_new("{10:1 6{1{1:6 2:1} 1{1:201 2:0}}}");

  for (int clock = 202; clock <= 217; clock++)
    g_string_append_printf(text, "{10:1 6{1{1:%d 2:1} 1{1:%d 2:0}}}", clock - 1, clock);
  g_string_append(text, "{8:1 58:216 11{9:3 23:'near'}} {8:1 58:217 11{9:3 23:'far'}}");

  g_autoptr(TlTrace) trace = test_load_packets(text->str);
  test_assert_rows(trace, SLICES, "near|17|0");
  test_assert_rows(trace, PROBLEMS, "unknown_clock|1");
}

static void
test_late_snapshot(void)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (int time = 100; time <= 100 + 4096; time++)
    g_string_append_printf(text, "{10:1 6{1{1:6 2:%d} 1{1:3 2:%d}}}", time, time);
  g_string_append(text, "{10:1 6{1{1:6 2:50} 1{1:3 2:1}}} {8:2 58:3 11{9:3 23:'early'}}");

  g_autoptr(TlTrace) trace = test_load_packets(text->str);
  test_assert_rows(trace, SLICES, "early|2|0");
  test_assert_rows(trace, "select kind from problem", "unused_clock_snapshot");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/perfetto/track-events/interning", test_interning);
  g_test_add_func("/perfetto/track-events/ids-interned-again", test_ids_interned_again);
  g_test_add_func("/perfetto/track-events/long-categories", test_long_categories);
  g_test_add_func("/perfetto/track-events/lost-packets", test_lost_packets);
  g_test_add_func("/perfetto/track-events/clocks", test_clocks);
  g_test_add_func("/perfetto/track-events/primary-clock", test_primary_clock);
  g_test_add_func("/perfetto/track-events/descriptors", test_descriptors);
  g_test_add_func("/perfetto/track-events/counters", test_counters);
  g_test_add_func("/perfetto/track-events/running-totals", test_running_totals);
  g_test_add_func("/perfetto/track-events/arguments", test_arguments);
  g_test_add_func("/perfetto/track-events/deep-arguments", test_deep_arguments);
  g_test_add_func("/perfetto/track-events/flows", test_flows);
  g_test_add_func("/perfetto/track-events/legacy-phases", test_legacy_phases);
  g_test_add_func("/perfetto/track-events/v8-profile", test_v8_profile);
  g_test_add_func("/perfetto/track-events/many-ancestors", test_many_ancestors);
  g_test_add_func("/perfetto/track-events/many-clocks", test_many_clocks);
  g_test_add_func("/perfetto/track-events/chain-of-clocks", test_chain_of_clocks);
  g_test_add_func("/perfetto/track-events/late-snapshot", test_late_snapshot);
  return g_test_run();
}
