/* Formats 0.7 and 0.8. */
#include "formats/ltt/eventdefs.h"
#include "formats/ltt/writer.h"

#define HEARTBEAT 2
#define FULL_HEARTBEAT 3
/* The first event of the first facility. */
#define FIRST 0x100

#define PING_XML                                                                                   \
  "<facility name=demo><event name=ping><field name=n><uint/></field></event></facility>"
#define PING_CHECKSUM 0x4CE69700

static const Machine plain = {0, 7, .pointer_size = 4, .block_size = 160};

static guint32
checksum(const char *name, const char *xml)
{
  g_auto(TlLttSchema) schema;
  guint bad_line;

  tl_ltt_schema_init(&schema);
  return tl_ltt_facility_checksum(tl_span(name),
                                  tl_ltt_parse_eventdefs(&schema, tl_span(xml), &bad_line));
}

/* Writes a trace with one facility, and readies @writer for a file of events. */
static void
begin_trace(Writer *writer, const Machine *machine, const char *name, const char *xml)
{
  const char *suffix = g_str_has_suffix(name, "_arch") ? "_i386" : "";
  g_autofree char *path = g_strdup_printf("trace/eventdefs/%s%s.xml", name, suffix);
  guint pointer = machine->pointer_size;
  guint32 fields[] = {checksum(name, xml), 1, 4, pointer, pointer, pointer, machine->alignment};
  Machine roomy = *machine;
  g_auto(Writer) loads;

  roomy.block_size = 256;
  writer_init(&loads, &roomy);
  writer_begin_event(&loads, 0, 0, 0);
  writer_string(&loads, name);
  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
    writer_number(&loads, 4, fields[i]);
  writer_end_event(&loads);
  writer_save(&loads, "control/facilities_0");
  test_write_file(path, xml, -1);
  writer_init(writer, machine);
}

static const char early_xml[] =
    "<facility name=demo>\n"
    "  <description>a > b & http://c/*</description> /* a <comment> */\n"
    "  <type name=mode><enum><label name=a value=4/><description>x</description>\n"
    "    <label name=b/></enum></type> // another\n"
    "  <event name=all per_trace>\n"
    "    <field name=\"c\"><char></field> <field name=\"n\"><uint size=1/></field>\n"
    "    <field name=\"s\"><string/></field> <field name=\"port\"><ushort network/></field>\n"
    "    <field name=\"p\"><struct><field name=x><short/></field>\n"
    "      <field name=y><array size=2><long/></array></field></struct></field>\n"
    "    <field name=\"text\"><sequence custom_write/><uchar><char></sequence></field>\n"
    "    <field name=\"u\"><union><field name=f><float size=8/></field>\n"
    "      <field name=none><struct></struct></field></union></field>\n"
    "    <field name=\"mode\"><typeref name=mode/></field>\n"
    "  </event>\n"
    "</facility>\n";

static const char late_xml[] =
    "<?xml version=\"1.0\"?>\r\n<!-- a <comment> -->\r\n"
    "<facility name=\"demo\"><description/>"
    "<type name=\"mode\"><enum><label name=\"a\" value=\"4\"></label><label "
    "name='b'/></enum></type>"
    "<event name=\"all\" scope=\"trace\">"
    "<field name=\"c\"><char></char></field><field name=\"n\"><uint/></field>"
    "<field name=\"s\"><string/></field>"
    "<field name=\"port\"><ushort byte_order=\"network\"/></field>"
    "<field name=\"p\"><struct><field name=\"x\"><short/></field>"
    "<field name=\"y\"><array size=\"2\"><long/></array></field></struct></field>"
    "<field name=\"text\"><sequence write=\"custom\"><uchar/><char/></sequence></field>"
    "<field name=\"u\"><union><field name=\"f\"><float size=\"8\"/></field>"
    "<field name=\"none\"><struct/></field></union></field>"
    "<field name=\"mode\"><typeref name=\"mode\"/></field></event></facility>";

static void
check_fields(const Machine *machine, const char *xml)
{
  guint pointer = machine->pointer_size;
  g_auto(Writer) writer;

  begin_trace(&writer, machine, "demo", xml);
  writer_begin_event(&writer, FIRST, 1, 0);
  writer_number(&writer, 1, -5);
  writer_number(&writer, 4, 70000);
  writer_string(&writer, "hi");
  writer_number(&writer, 2, machine->big_endian ? 0x1F90 : 0x901F);
  writer_align(&writer, pointer);
  writer_number(&writer, 2, 1);
  writer_number(&writer, pointer, 2);
  writer_number(&writer, pointer, -3);
  for (const char *byte = "\2ok"; *byte; byte++)
    writer_number(&writer, 1, *byte);
  writer_align(&writer, pointer);
  writer_number(&writer, 8, 0x3FF8000000000000);
  writer_number(&writer, 4, 5);
  writer_end_event(&writer);
  writer_save(&writer, "cpu_0");

  g_autoptr(TlTrace) trace = load_written_trace();
  test_assert_rows(trace, FIELDS_SQL("demo.all"),
                   "c|-5\nmode|5\nn|70000\np.x|1\np.y[0]|2\np.y[1]|-3\nport|8080\ns|hi\ntext|ok\n"
                   "u.f|1.5");
  test_assert_rows(trace, PROBLEMS_SQL, "");
}

static void
test_fields(void)
{
  for (guint n = 0; n < 64; n++) {
    guint pointer = n & 1 ? 8 : 4;
    Machine machine = {0, n & 2 ? 8 : 7, n & 4, pointer, n & 8 ? pointer : 0, n & 16};

    check_fields(&machine, n & 32 ? late_xml : early_xml);
  }
}

static void
test_checksum(void)
{
  g_auto(Writer) writer;

  g_assert_cmphex(checksum("demo", PING_XML), ==, PING_CHECKSUM);
  g_assert_cmphex(checksum("demo", early_xml), ==, checksum("demo", late_xml));

  begin_trace(&writer, &plain, "demo", early_xml);
  test_write_file("trace/eventdefs/demo.xml", PING_XML, -1);
  writer_simple_event(&writer, FIRST, 1, 9);
  writer_save(&writer, "cpu_0");

  g_autoptr(TlTrace) trace = load_written_trace();
  test_assert_rows(trace, EVENTS_SQL("demo.*"), "1|0|demo.ping|9");
  test_assert_rows(trace, PROBLEMS_SQL, "wrong_checksum|1");
}

static void
test_heartbeats(void)
{
  g_auto(Writer) writer;

  begin_trace(&writer, &(Machine){0, 8, .pointer_size = 4, .heartbeat = true, .scale = 2000},
              "demo", PING_XML);
  writer_begin_event(&writer, HEARTBEAT, 3000000000, 0);
  writer_end_event(&writer);
  writer_simple_event(&writer, FIRST, 6000000000, 1);
  writer_begin_event(&writer, FULL_HEARTBEAT, 90000000000, 0);
  writer_number(&writer, 8, writer.cycles);
  writer_end_event(&writer);
  writer_simple_event(&writer, FIRST, 90000000002, 2);
  writer_save(&writer, "cpu_1");

  g_autoptr(TlTrace) trace = load_written_trace();
  test_assert_rows(trace, EVENTS_SQL("demo.*"),
                   "3000000000|1|demo.ping|1\n45000000001|1|demo.ping|2");
}

static void
test_usertrace(void)
{
  g_auto(Writer) writer;

  begin_trace(&writer, &(Machine){0, 7, .pointer_size = 4, .heartbeat = true}, "demo", PING_XML);
  writer_clear(&writer);
  writer_init(&writer, &(Machine){0, 7, .pointer_size = 8, .alignment = 8, .frequency = 1});
  writer_simple_event(&writer, FIRST, 7, 1);
  writer_save(&writer, "ltt-usertrace/process-31.30.5000");

  g_autoptr(TlTrace) trace = load_written_trace();
  test_assert_rows(trace,
                   "select " TIME ", cpu, tid, pid from event join thread using (utid)"
                   " join process using (upid)",
                   "7|NULL|31|30");
}

static void
test_system_call_names(void)
{
  g_auto(Writer) writer;

  begin_trace(
      &writer, &plain, "kernel_arch",
      "<facility name=kernel_arch><event name=syscall_entry><field name=syscall_id>"
      "<enum><label name=fork value=2/><label name=read/></enum></field></event></facility>");
  writer_simple_event(&writer, FIRST, 1, 3);
  writer_save(&writer, "ltt-usertrace/process-31.30.5000");

  g_autoptr(TlTrace) trace = load_written_trace();
  test_assert_rows(trace, "select category, name from slice", "syscall|read");
}

static void
test_sizes(void)
{
  g_autofree char *long_text = g_strnfill(70000, 'x');
  g_auto(Writer) writer;

  begin_trace(&writer, &(Machine){0, 7, .pointer_size = 4, .block_size = 1 << 17}, "demo",
              "<facility name=demo><event name=ping><field name=n><uint/></field></event>"
              "<event name=big><field name=s><string/></field></event></facility>");
  writer_begin_event(&writer, FIRST + 1, 1, 0);
  writer_string(&writer, long_text);
  writer_end_event(&writer);
  writer_simple_event(&writer, FIRST + 2, 2, 0);
  writer_begin_event(&writer, FIRST, 3, 0);
  writer_number(&writer, 8, 5);
  writer_end_event(&writer);
  writer_simple_event(&writer, FIRST, 4, 6);
  writer_save(&writer, "cpu_0");

  g_autoptr(TlTrace) trace = load_written_trace();
  test_assert_rows(trace, EVENTS_SQL("demo.*"),
                   "1|0|demo.big|NULL\n3|0|demo.ping|5\n4|0|demo.ping|6");
  test_assert_rows(trace, "select length(string_value) from args where key = 's'", "70000");
  test_assert_rows(trace, PROBLEMS_SQL, "unknown_events|1\nwrong_event_size|1");
}

static void
test_unread_blocks(void)
{
  g_auto(Writer) writer;

  begin_trace(&writer, &plain, "demo", PING_XML);
  writer_simple_event(&writer, FIRST, 5, 1);
  writer_simple_event(&writer, FIRST, 2, 0);
  writer_save(&writer, "compact_0");
  memset(writer.bytes->data + writer.extent_field, 0xFF, 4);
  writer_save_again(&writer, "cpu_0", writer.bytes->len);

  g_autoptr(TlTrace) trace = load_written_trace();
  test_assert_rows(trace, EVENTS_SQL("demo.*"), "5|0|demo.ping|1");
  test_assert_rows(trace, PROBLEMS_SQL, "skipped_blocks|1\nunclosed_blocks|1");
}

static void
assert_second_line_is_bad(const char *second_line)
{
  g_autofree char *xml = g_strconcat("<facility name=demo><event name=good></event>\n", second_line,
                                     "</facility>", NULL);
  g_auto(TlLttSchema) schema;
  guint bad_line;

  tl_ltt_schema_init(&schema);

  const TlLttType *events = tl_ltt_parse_eventdefs(&schema, tl_span(xml), &bad_line);
  g_assert_cmpuint(bad_line, ==, 2);
  g_assert_true(tl_span_is(events->last_member->name, "good"));
}

static void
test_bad_descriptions(void)
{
  g_autoptr(GString) deep = g_string_new("<type name=t>");
  g_autoptr(GString) heavy = g_string_new("<type name=t><int/></type>");

  for (int i = 0; i < 100000; i++)
    g_string_append(deep, "<array size=1>");
  for (int i = 0; i < 30; i++)
    g_string_append(heavy, "<type name=t><struct><field name=a><typeref name=t/></field>"
                           "<field name=b><typeref name=t/></field></struct></type>");
  assert_second_line_is_bad(deep->str);
  assert_second_line_is_bad(heavy->str);
  assert_second_line_is_bad("<type name=t><typeref name=t/></type>");
  assert_second_line_is_bad("<type name=t><int_fixed size=3/></type>");
  assert_second_line_is_bad("<type name=t><sequence><string/><int/></sequence></type>");
  assert_second_line_is_bad("<event name=\"open");
}

static void
test_refusals(void)
{
  g_auto(Writer) writer;

  writer_init(&writer, &plain);
  writer_save(&writer, "cpu_0");
  test_assert_refused(test_path("trace"), "control/facilities");
  writer_save_again(&writer, "control/facilities_0", writer.bytes->len);
  test_assert_refused(test_path("trace"), "eventdefs");
}

/* Each byte of the array would be 4,096 fields. */
static void
test_unions_of_unions(void)
{
  g_autoptr(GString) xml = g_string_new("<facility name=demo><type name=u0><uchar/></type>");
  g_auto(Writer) writer;

  for (int i = 0; i < 12; i++)
    g_string_append_printf(xml,
                           "<type name=u%d><union><field name=a><typeref name=u%d/></field>"
                           "<field name=b><typeref name=u%d/></field></union></type>",
                           i + 1, i, i);
  g_string_append(xml, "<event name=ping><field name=n><array size=4><typeref name=u12/></array>"
                       "</field></event></facility>");
  begin_trace(&writer, &plain, "demo", xml->str);
  writer_simple_event(&writer, FIRST, 1, 1);
  writer_save(&writer, "cpu_0");

  g_autoptr(TlTrace) trace = load_written_trace();
  test_assert_rows(trace, "select count(*) between 1 and 100 from args where key glob 'n*.a'", "1");
  test_assert_rows(trace, PROBLEMS_SQL, "incomplete_arguments|1\nwrong_event_size|1");
}

static void
test_cuts(void)
{
  g_auto(Writer) writer;

  begin_trace(&writer, &plain, "demo", PING_XML);
  writer_simple_event(&writer, FIRST, 1, 1);
  writer_simple_event(&writer, FIRST, 2, 2);
  writer_next_block(&writer, 3);
  writer_simple_event(&writer, FIRST, 4, 3);
  writer_save(&writer, "cpu_0");
  assert_cuts_keep_whole_events(&writer, "cpu_0");
}

static void
test_large_description(void)
{
  g_autofree char *blanks = g_strnfill(4 << 20, ' ');
  g_autofree char *xml =
      g_strconcat("<facility name=demo><event name=ping></event></facility>", blanks, NULL);
  g_auto(Writer) writer;

  begin_trace(&writer, &plain, "demo", xml);
  writer_simple_event(&writer, FIRST, 1, 1);
  writer_save(&writer, "cpu_0");

  g_autoptr(TlTrace) trace = load_written_trace();
  test_assert_rows(trace, "select count(*) from event where name glob 'demo.*'", "0");
  test_assert_rows(trace, "select kind from problem where message like '%too large%'",
                   "bad_description");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/ltt/facilities/fields", test_fields);
  g_test_add_func("/ltt/facilities/checksum", test_checksum);
  g_test_add_func("/ltt/facilities/heartbeats", test_heartbeats);
  g_test_add_func("/ltt/facilities/usertrace", test_usertrace);
  g_test_add_func("/ltt/facilities/system-call-names", test_system_call_names);
  g_test_add_func("/ltt/facilities/sizes", test_sizes);
  g_test_add_func("/ltt/facilities/unread-blocks", test_unread_blocks);
  g_test_add_func("/ltt/facilities/bad-descriptions", test_bad_descriptions);
  g_test_add_func("/ltt/facilities/refusals", test_refusals);
  g_test_add_func("/ltt/facilities/unions-of-unions", test_unions_of_unions);
  g_test_add_func("/ltt/facilities/cuts", test_cuts);
  g_test_add_func("/ltt/facilities/large-description", test_large_description);
  return g_test_run();
}
