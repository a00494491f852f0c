#include "formats/instruments/xml-repair.h"
#include "queries.h"
#include "support/cuts.h"

#define START "<?xml version='1.0'?>\n<trace-query-result>\n"
#define END "</trace-query-result>\n"
#define NONE "<sentinel/>"
#define REF(id) "<any ref='" #id "'/>"
#define CELL(tag, text) "<" tag " fmt='" text "'>" text "</" tag ">"
#define NUMBER(number) "<number>" #number "</number>"
#define PROCESS "<process id='2' fmt='demo (1) (500)'><pid>500</pid></process>"
#define MAIN_THREAD                                                                                \
  "<thread id='1' fmt='Main Thread  0x1001 (demo (1), pid: 500)'><tid>4097</tid>" PROCESS          \
  "</thread>"
#define WORKER                                                                                     \
  "<thread id='3' fmt='I/O 0x2 (0x100000002) (demo (1), pid: 500)'><tid>4294967298</tid>"          \
  "<process ref='2'/></thread>"
#define STRANGER                                                                                   \
  "<thread id='4' fmt='other (0x9) (other, pid: 8)'><tid>9</tid>"                                  \
  "<process fmt='other (8)'><pid>8</pid></process></thread>"
#define PROFILE_COLUMNS "time thread core weight stack"
#define SIGNPOST_COLUMNS "time thread event-type scope identifier name subsystem category message"

/* Appends a table. The cells of each row follow, and then NULL. */
static void G_GNUC_NULL_TERMINATED
add_table(GString *xml, const char *name, const char *columns, ...)
{
  g_auto(GStrv) mnemonics = g_strsplit(columns, " ", -1);
  va_list rows;

  g_string_append_printf(xml, "<node xpath='//table[1]'><schema name='%s'>", name);
  for (GStrv at = mnemonics; *at; at++)
    g_string_append_printf(
        xml, "<col><mnemonic>%s</mnemonic><engineering-type>%s</engineering-type></col>", *at, *at);
  g_string_append(xml, "</schema>\n");
  va_start(rows, columns);
  for (const char *cells; (cells = va_arg(rows, const char *));)
    g_string_append_printf(xml, "<row>%s</row>\n", cells);
  va_end(rows);
  g_string_append(xml, "</node>");
}

static TlTrace *
load(GString *xml)
{
  g_string_append(xml, END);
  return test_load_bytes(xml->str, (gssize)xml->len);
}

/* clang-format off */

static GString *
new_profile(void)
{
  GString *xml = g_string_new(START);

  add_table(xml, "time-profile", PROFILE_COLUMNS,
            NUMBER(10) MAIN_THREAD "<core id='5' fmt='CPU 3 (P Core)'>3</core>"
            "<weight id='6' fmt='1.00 ms'>1000000</weight><backtrace id='7'>"
            "<frame id='8' name='a&lt;b&amp;amp;&#x2192;é' addr='0x1001'><binary id='9' name='demo'/>"
            "<source line='6'><path id='10'>/src/r&amp;d.c</path></source></frame>"
            "<frame id='11' name='main' addr='0x2001'/></backtrace>",
            NUMBER(20) WORKER NONE REF(6) "<tagged-backtrace>" REF(7) NUMBER(0) "</tagged-backtrace>",
            NUMBER(30) REF(1) REF(5) REF(6) "<tagged-backtrace>" REF(11) "</tagged-backtrace>",
            NUMBER(40) REF(1) REF(5) REF(6) NONE, NULL);
  return xml;
}

static void
test_profile(void)
{
  g_autoptr(GString) xml = new_profile();
  g_autoptr(TlTrace) trace = load(xml);

  test_assert_rows(trace, "select ts, cpu, cast(weight as int), unit, tid from sample "
                   "join thread using (utid) order by ts",
                   "10|3|1000000|ns|4097\n20|NULL|1000000|ns|4294967298\n"
                   "30|3|1000000|ns|4097\n40|3|1000000|ns|4097");
  test_assert_rows(trace, SAMPLE_PATHS, "main;a<b&amp;→é\nmain;a<b&amp;→é\nmain\nNULL");
  test_assert_rows(trace, "select module, file, line, address from frame where name != 'main'",
                   "demo|/src/r&d.c|6|4097");
  test_assert_rows(trace, "select t.name, p.name, pid from thread t join process p using (upid)",
                   "Main Thread|demo (1)|500\nI/O 0x2|demo (1)|500");
  test_assert_rows(trace, PROBLEMS, "");
}

static void
test_address_lists(void)
{
  g_autoptr(GString) xml = g_string_new(START);

  add_table(xml, "cpu-profile", PROFILE_COLUMNS,
            NUMBER(1) MAIN_THREAD NONE NUMBER(7) "<backtrace fmt='open ← (2 other frames)'>"
            REF(2) "<text-addresses>16 32</text-addresses>"
            REF(2) "<text-addresses id='5'>48 0</text-addresses></backtrace>",
            NUMBER(2) REF(1) NONE "<pmc-event>9</pmc-event><backtrace fmt='alone'>" REF(5)
            "</backtrace>", NULL);

  g_autoptr(TlTrace) trace = load(xml);
  test_assert_rows(trace, SAMPLE_PATHS, "0x30;0x20;open\nalone");
  test_assert_rows(trace, "select unit from sample order by ts", "cycles\nevents");
}

static void
test_raw_samples(void)
{
  g_autoptr(GString) xml = g_string_new(START);

  add_table(xml, "time-sample", "time cp-kernel-callstack cp-user-callstack sample-type",
            NUMBER(1) NONE "<kperf-bt id='20'><text-addresses>16 32 0</text-addresses>"
            "<text-address>16</text-address></kperf-bt><kind fmt='Stackshot'>3</kind>",
            NUMBER(2) "<kperf-bt><text-addresses>64</text-addresses><text-address>48</text-address>"
            "</kperf-bt>" REF(20) "<kind fmt='Timer Fired'>0</kind>", NULL);

  g_autoptr(TlTrace) alone = load(xml);
  test_assert_rows(alone, SAMPLE_PATHS, "0x20;0x10;0x40;0x30");

  g_autoptr(GString) profile = new_profile();
  g_autoptr(TlTrace) joined = load(g_string_append(xml, profile->str));
  test_assert_rows(joined, "select ts from sample order by ts", "10\n20\n30\n40");
  test_assert_rows(joined, PROBLEMS, "skipped_table|2");
}

static void
test_thread_states(void)
{
  g_autoptr(GString) xml = g_string_new(START);

  add_table(xml, "thread-state", "start duration thread state core priority made-runnable-by-thread",
            NUMBER(25) NUMBER(5) MAIN_THREAD CELL("s", "Running") NUMBER(2) NUMBER(9) NONE,
            NUMBER(10) NUMBER(10) REF(1) CELL("s", "Running") NUMBER(2) NUMBER(47) NONE,
            NUMBER(20) NUMBER(5) REF(1) CELL("s", "Interrupted") NUMBER(2) NUMBER(47) NONE,
            NUMBER(30) NUMBER(9) REF(1) CELL("s", "Blocked") NONE NUMBER(47) NONE,
            NUMBER(30) NUMBER(9) NONE CELL("s", "Idle") NONE NONE NONE,
            NUMBER(28) NUMBER(2) WORKER CELL("s", "Runnable") NONE NUMBER(31) REF(1),
            NUMBER(30) NUMBER(4) REF(3) CELL("s", "Running") NUMBER(2) NUMBER(31) NONE,
            NUMBER(50) NUMBER(4) REF(3) CELL("s", "Preempted") NONE NUMBER(31) NONE, NULL);

  g_autoptr(TlTrace) trace = load(xml);
  test_assert_rows(trace, "select ts, dur, cpu, end_state, priority from sched order by ts",
                   "10|20|2|S|47\n30|4|2|NULL|31");
  test_assert_rows(trace, "select ts, state, w.tid from thread_state s "
                   "left join thread w on w.utid = waker_utid order by ts, state",
                   "10|Running|NULL\n20|Interrupted|NULL\n25|Running|NULL\n28|R|4097\n"
                   "30|Running|NULL\n30|S|NULL\n50|R+|NULL");
}

static void
test_overlapping_states(void)
{
  g_autoptr(GString) xml = g_string_new(START);

  add_table(xml, "thread-state", "start duration thread state core",
            NUMBER(10) NUMBER(10) MAIN_THREAD CELL("s", "Running") NUMBER(2),
            NUMBER(15) NUMBER(10) REF(1) CELL("s", "Blocked") NONE,
            NUMBER(18) NUMBER(10) WORKER CELL("s", "Running") NUMBER(2), NULL);

  g_autoptr(TlTrace) trace = load(xml);
  test_assert_rows(trace, "select ts, dur from thread_state order by ts", "10|5\n15|10\n18|10");
  test_assert_rows(trace, "select ts, dur from sched order by ts", "10|8\n18|10");
  test_assert_rows(trace, PROBLEMS, "overlapping_states|2");
}

static void
test_long_names(void)
{
  g_autoptr(GString) xml = g_string_new(START);
  g_autofree char *name = g_strnfill(20000, 'n');
  g_autofree char *columns = g_strconcat("start duration stack ", name, NULL);
  g_autofree char *row = g_strconcat(NUMBER(1) NUMBER(2) "<backtrace><frame name='", name,
                                     "'/></backtrace>" NUMBER(3), NULL);

  add_table(xml, name, columns, row, NULL);

  g_autoptr(TlTrace) trace = load(xml);
  test_assert_rows(trace, "select length(s.name), length(key), length(f.name) "
                   "from slice s, args, frame f", "256|256|16384");
}

#define SIGNPOST(ts, thread, type, scope, message)                                                 \
  NUMBER(ts) thread CELL("t", type) CELL("string", scope) NUMBER(17216892719917625070)             \
  CELL("signpost-name", "load") CELL("s", "app") CELL("c", "net") message

static void
test_signposts(void)
{
  g_autoptr(GString) xml = g_string_new(START);

  add_table(xml, "os-signpost-interval", "start duration name", NUMBER(1) NUMBER(2) NONE, NULL);
  add_table(xml, "os-signpost", SIGNPOST_COLUMNS,
            SIGNPOST(10, MAIN_THREAD, "Begin", "Process", CELL("m", "first")),
            SIGNPOST(11, STRANGER, "End", "Process", NONE),
            SIGNPOST(20, WORKER, "End", "Process", CELL("m", "last")),
            SIGNPOST(30, REF(1), "Begin", "Thread", NONE),
            SIGNPOST(31, REF(3), "End", "Thread", NONE),
            SIGNPOST(40, REF(3), "Begin", "System", NONE),
            SIGNPOST(45, REF(4), "End", "System", NONE),
            SIGNPOST(50, REF(3), "Event", "Process", NONE),
            SIGNPOST(50, REF(3), "Event", "Process", NONE), NULL);
  add_table(xml, "os-signpost", SIGNPOST_COLUMNS, SIGNPOST(50, REF(3), "Event", "Process", NONE),
            SIGNPOST(30, REF(1), "Begin", "Thread", NONE), NULL);

  g_autoptr(TlTrace) trace = load(xml);
  test_assert_rows(trace, SLICES,
                   "10|10|load|app|4097\n30|-1|load|app|4097\n40|5|load|app|4294967298\n"
                   "50|0|load|app|4294967298\n50|0|load|app|4294967298");
  test_assert_rows(trace, "select key, string_value from args join slice using (arg_set_id) "
                   "where ts = 10 and key != 'identifier' order by key",
                   "category|net\nend-message|last\nmessage|first\nscope|Process");
}

static void
test_intervals(void)
{
  g_autoptr(GString) xml = g_string_new(START);

  add_table(xml, "fs-syscall", "start duration syscall thread bytes share path callers",
            NUMBER(1) NUMBER(2) "<syscall fmt='stat64'>BSC_stat64</syscall>" MAIN_THREAD
            "<size fmt='16.00 KiB'>16384</size><ratio fmt='50%'>0.5</ratio>" CELL("file-path", "007")
            "<backtrace><frame name='main' addr='0x1'/></backtrace>", NULL);
  add_table(xml, "gpu-work", "duration start", NONE NUMBER(5), NULL);
  add_table(xml, "OSSignpostIntervals", "start duration name subsystem start-thread",
            NUMBER(7) NUMBER(1) CELL("n", "draw") CELL("s", "app") REF(1), NULL);

  g_autoptr(TlTrace) trace = load(xml);
  test_assert_rows(trace, SLICES,
                   "1|2|stat64|fs-syscall|4097\n5|-1|gpu-work|gpu-work|NULL\n7|1|draw|app|4097");
  test_assert_rows(trace, "select key, coalesce(int_value, real_value, string_value) from args "
                   "order by key", "bytes|16384\npath|007\nshare|0.5");
  test_assert_rows(trace, WITH_PATHS "select ts, text from slice join path using (stack_id)",
                   "1|main");
}

static void
test_tables_without_schemas(void)
{
  g_autoptr(GString) xml = g_string_new(START);

  add_table(xml, "work", "start duration", NULL);
  g_string_append(xml, "<node><row><start>1</start><duration>2</duration></row></node>"
                  "<node><row><start-time>5</start-time><duration>6</duration>"
                  CELL("hang-type", "Hang") MAIN_THREAD NONE "</row></node>"
                  "<node xpath='//tracks[1]/details[1]'><row size='16'/><row size='8'/></node>");
  add_table(xml, "context-switch", "time", NUMBER(1), NULL);

  g_autoptr(TlTrace) trace = load(xml);
  test_assert_rows(trace, SLICES, "1|2|work|work|NULL\n5|6|Hang|potential-hangs|4097");
  test_assert_rows(trace, "select count from problem where message like '%details[1]%'", "2");
  test_assert_rows(trace, "select count from problem where message like '%thread-state%'", "1");
}

static void
test_damaged_rows(void)
{
  g_autoptr(GString) xml = g_string_new(START);

  add_table(xml, "time-profile", "time stack",
            "<t id='999999999999'>1</t><backtrace><frame name='a\x01\xff'/></backtrace>",
            REF(999999999999) REF(77), NONE NONE, NUMBER(3), NUMBER(4) "</wrong>", NUMBER(5) NONE,
            NULL);

  g_autoptr(TlTrace) trace = load(xml);
  test_assert_rows(trace, SAMPLE_PATHS, "NULL\na??");
  test_assert_rows(trace, PROBLEMS,
                   "damaged|1\ndamaged_rows|2\ninvalid_text|2\nunknown_references|1");
  test_assert_rows(trace, "select kind from problem where message like '%line 8%'", "damaged");
}

/* clang-format on */

static void
assert_refused(const char *text, const char *pattern)
{
  test_assert_refused(test_write_file("refused.xml", text, -1), pattern);
}

static void
test_refusals(void)
{
  g_autoptr(GString) deep = g_string_new(START);
  g_autoptr(GString) wide = g_string_new(START "<node ");

  assert_refused("<trace-toc><run number='1'/></trace-toc>", "xctrace export .* --xpath");
  assert_refused(START END, "xctrace export .* --xpath");
  assert_refused("<!DOCTYPE trace-query-result [<!ENTITY a 'b'>]>\n"
                 "<trace-query-result><node><row>&a;</row></node>" END,
                 "line 1");
  assert_refused(START "<node><row>&a;</row></node>" END, "line 3");

  for (guint i = 0; i < 100000; i++) {
    g_string_append(deep, "<a>");
    g_string_append_printf(wide, "a%u='' ", i);
  }
  assert_refused(deep->str, "nest more than");
  assert_refused(g_string_append(wide, "/>" END)->str, "attributes");
}

static void
test_spacing(void)
{
  g_autoptr(GString) xml = new_profile();
  g_autoptr(TlTrace) plain = load(xml);
  g_autofree char *expected = test_query(plain, SAMPLE_PATHS);

  g_string_replace(xml, "><", ">\r\n  <!-- a comment --><", 0);
  g_string_replace(xml, "'", "\"", 0);
  g_string_prepend(xml, "\r\n");

  g_autoptr(TlTrace) spaced = test_load_bytes(xml->str, (gssize)xml->len);
  test_assert_rows(spaced, SAMPLE_PATHS, expected);
  test_assert_rows(spaced, PROBLEMS, "");
}

/* Many exports in a row, which use the same ids, over many pieces. */
static void
test_random_exports(void)
{
  g_autoptr(GString) xml = g_string_new(NULL);
  g_autoptr(GString) expected = g_string_new(NULL);

  for (guint ts = 0; ts < 3000; ts++) {
    g_autoptr(GString) row = g_string_new(NULL);
    g_autoptr(GString) path = g_string_new(NULL);
    gint32 name = g_test_rand_int_range(0, 1000);

    g_string_printf(row, "<t>%u</t><backtrace><frame id='1' name='→%d'/>", ts, name);
    g_string_printf(path, "→%d", name);
    for (gint32 depth = g_test_rand_int_range(0, 6); depth > 0; depth--) {
      g_string_append(row, REF(1));
      g_string_append_printf(path, ";→%d", name);
    }
    g_string_append(row, "</backtrace>");
    add_table(g_string_append(xml, START), "time-profile", "time stack", row->str, NULL);
    g_string_append(xml, END);
    g_string_append_printf(expected, "%s%s", ts > 0 ? "\n" : "", path->str);
  }

  g_autoptr(TlTrace) trace = test_load_bytes(xml->str, (gssize)xml->len);
  test_assert_rows(trace, SAMPLE_PATHS, expected->str);
  test_assert_rows(trace, PROBLEMS, "");
}

static void
test_repair_at_every_edge(void)
{
  static const char input[] =
      "a-%=\"5%\" in plain text<?xml ?>→ and é\x01 plain\xe2\x86 text\xef\xbf\xbf<?xml";

  for (gsize edge = 0; edge < sizeof input; edge++) {
    g_autofree char *text = g_strdup(input);
    guint64 n_replaced = 0;
    gsize done = tl_xctrace_repair(text, edge, false, &n_replaced);

    g_assert_cmpuint(edge - done, <=, TL_XCTRACE_REPAIR_LOOKAHEAD);
    tl_xctrace_repair(text + done, strlen(input) - done, true, &n_replaced);
    g_assert_cmpstr(text, ==, "a-_=\"5%\" in plain text<?_ml ?>→ and é? plain?? text??\?<?_ml");
    g_assert_cmpuint(n_replaced, ==, 6);
  }
}

static void
check_cut(TlTrace *trace, gsize size, gconstpointer xml)
{
  g_autoptr(GString) kept = g_string_new_len(xml, (gssize)size);

  g_assert_cmpuint(trace ? trace->samples.n_rows : 0, ==, g_string_replace(kept, "</row>", "", 0));
  if (trace)
    g_assert_cmpstr(trace->problems[0].kind, ==, "truncated");
}

static void
test_cut_at_every_offset(void)
{
  g_autoptr(GString) xml = g_string_append(new_profile(), END);

  test_cut_everywhere(&(TestCuts){xml->str, xml->len - 1, .check = check_cut, .data = xml->str});
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/instruments/xml/profile", test_profile);
  g_test_add_func("/instruments/xml/address-lists", test_address_lists);
  g_test_add_func("/instruments/xml/raw-samples", test_raw_samples);
  g_test_add_func("/instruments/xml/thread-states", test_thread_states);
  g_test_add_func("/instruments/xml/overlapping-states", test_overlapping_states);
  g_test_add_func("/instruments/xml/long-names", test_long_names);
  g_test_add_func("/instruments/xml/signposts", test_signposts);
  g_test_add_func("/instruments/xml/intervals", test_intervals);
  g_test_add_func("/instruments/xml/tables-without-schemas", test_tables_without_schemas);
  g_test_add_func("/instruments/xml/damaged-rows", test_damaged_rows);
  g_test_add_func("/instruments/xml/refusals", test_refusals);
  g_test_add_func("/instruments/xml/spacing", test_spacing);
  g_test_add_func("/instruments/xml/random-exports", test_random_exports);
  g_test_add_func("/instruments/xml/repair-at-every-edge", test_repair_at_every_edge);
  g_test_add_func("/instruments/xml/cut-at-every-offset", test_cut_at_every_offset);
  return g_test_run();
}
