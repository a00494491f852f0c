#include "writer.h"

/* JSON is written here with apostrophes for quotes, and a bar before each fragment. */
#define PRELUDE                                                                                    \
  "|{'type':'preamble','version':2,'unknown':[]}\n"                                                \
  "|{'type':'field-class-alias','name':'u8','field-class':" FIXED("unsigned-integer", 8, "") "}\n"
#define FIXED(type, bits, more)                                                                    \
  "{'type':'fixed-length-" type "','length':" #bits ",'byte-order':'little-endian'" more "}"
#define STRUCT(members) "{'type':'structure','member-classes':[" members "]}"
#define MEMBER(name, class) "{'name':'" name "','field-class':" class "}"
#define AND(name, class) "," MEMBER(name, class)
#define EVENT(members)                                                                             \
  "|{'type':'event-record-class','name':'e','payload-field-class':" STRUCT(members) "}\n"
#define TRACE(members) PRELUDE "|{'type':'data-stream-class'}\n" EVENT(members)

static char *
to_json(const char *text)
{
  return g_strdelimit(g_strdelimit(g_strdup(text), "'", '"'), "|", '\x1E');
}

static void
check(const char *text, const char *bytes, gsize size, const char *expected)
{
  g_autofree char *metadata = to_json(text);
  g_autoptr(Writer) stream = writer_new();

  put_bytes(stream, bytes, size);
  assert_fields(metadata, stream, expected);
}

#define assert_decodes(text, literal, expected) check(text, literal, sizeof(literal) - 1, expected)

/* clang-format off */

static void
test_fixed_numbers(void)
{
  assert_decodes(TRACE(MEMBER("_kept", "'u8'")
                       AND("signed", FIXED("signed-integer", 4, ""))
                       AND("flag", FIXED("boolean", 4, ""))
                       AND("map", FIXED("bit-map", 8, ",'flags':{'a':[[0,0]]}"))
                       AND("turned", FIXED("bit-array", 8, ",'bit-order':'last-to-first'"))
                       AND("half", FIXED("floating-point-number", 16, ""))),
                 "\7\x4E\x81\3\x00\xC1",
                 "_kept=7 signed=-2 flag=1 map=129 turned=192 half=-2.5");
}

static void
test_labels(void)
{
  assert_decodes(TRACE(MEMBER("all", "{'type':'static-length-array','length':3,'element-field-class':"
                              FIXED("signed-integer", 8, ",'mappings':{'low':[[-2,1]],'odd':[[1,1],[3,3]]}") "}")),
                 "\xFF\2\3",
                 "all[0]=-1 all[0].label=low all[1]=2 all[2]=3 all[2].label=odd");
}

static void
test_varints(void)
{
  assert_decodes(TRACE(MEMBER("u", "{'type':'variable-length-unsigned-integer'}")
                       AND("s", "{'type':'variable-length-signed-integer'}")),
                 "\xE5\x8E\x26\xC0\xBB\x78"
                 "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\1\x3F",
                 "u=624485 s=-123456 u=-1 s=63");
}

static void
test_strings_and_blobs(void)
{
  assert_decodes(TRACE(MEMBER("a", "{'type':'null-terminated-string','encoding':'utf-16be'}")
                       AND("b", "{'type':'static-length-string','length':8,'encoding':'utf-32le'}")
                       AND("n", "'u8'")
                       AND("c", "{'type':'dynamic-length-string','length-field-location':{'path':['n']}}")
                       AND("d", "{'type':'dynamic-length-blob','length-field-location':"
                                "{'origin':'event-record-payload','path':['n']}}")),
                 "\0\xE9\xD8\x34\xDD\x1E\0\0" "x\0\0\0\0\0\0\0" "\2ok\1\2",
                 "a=é𝄞 b=x n=2 c=ok d[0]=1 d[1]=2");
}

#define ARRAY(path)                                                                                \
  "{'type':'dynamic-length-array','element-field-class':'u8','length-field-location':{'path':" path "}}"

static void
test_locations(void)
{
  assert_decodes(TRACE(MEMBER("n", "'u8'")
                       AND("in", STRUCT(MEMBER("n", "'u8'")
                                        AND("outer", ARRAY("[null,'n']"))
                                        AND("inner", ARRAY("['n']"))))
                       AND("after", ARRAY("['in',null,'n']"))),
                 "\1\2\x0A\x0B\x0C\x0D",
                 "n=1 in.n=2 in.outer[0]=10 in.inner[0]=11 in.inner[1]=12 after[0]=13");
}

static void
test_variants(void)
{
  assert_decodes(TRACE(MEMBER("k", FIXED("unsigned-integer", 64, ""))
                       AND("v", "{'type':'variant','selector-field-location':{'path':['k']},'options':["
                                "{'selector-field-ranges':[[0,0]],'field-class':'u8'},"
                                "{'selector-field-ranges':[[1,18446744073709551615]],'field-class':"
                                FIXED("unsigned-integer", 16, "") "}]}")
                       AND("a", ARRAY("['v']"))),
                 "\0\0\0\0\0\0\0\0\1\7" "\xFE\xFF\xFF\xFF\xFF\xFF\xFF\xFF\2\0\x08\x09",
                 "k=0 v=1 a[0]=7 k=-2 v=2 a[0]=8 a[1]=9");
}

#define OPTIONAL(more)                                                                             \
  "{'type':'optional','field-class':'u8','selector-field-location':{'path':['k']}" more "}"

static void
test_optionals(void)
{
  assert_decodes(TRACE(MEMBER("k", FIXED("boolean", 8, "")) AND("o", OPTIONAL(""))),
                 "\0\2\7", "k=0 k=1 o=7");
  assert_decodes(TRACE(MEMBER("k", "'u8'") AND("o", OPTIONAL(",'selector-field-ranges':[[3,4]]"))),
                 "\2\4\7", "k=2 k=4 o=7");
}

#define ROLE(bits, role) FIXED("unsigned-integer", bits, ",'roles':['" role "']")

static const char timed[] =
    PRELUDE
    "|{'type':'clock-class','id':'c','frequency':1000,'offset-from-origin':{'seconds':-1,'cycles':5}}"
    "|{'type':'data-stream-class','default-clock-class-id':'c','packet-context-field-class':"
    STRUCT(MEMBER("x", ROLE(8, "packet-total-length"))
           AND("y", ROLE(8, "discarded-event-record-counter-snapshot"))
           AND("cpu_id", "'u8'"))
    ",'event-record-header-field-class':"
    STRUCT(MEMBER("id", ROLE(8, "default-clock-timestamp"))
           AND("timestamp", ROLE(8, "event-record-class-id"))) "}"
    "|{'type':'event-record-class','id':1,'name':'one'}"
    "|{'type':'event-record-class','id':2,'name':'two'}";

/* clang-format on */

static void
assert_timed_trace(void)
{
  test_write_file("trace/stream", "\x38\3\6\xF0\2\x10\1", -1);

  g_autoptr(TlTrace) trace = test_load_path(test_path("trace"));
  test_assert_rows(trace, "select ts, name, cpu from event", "-755000000|two|6\n-723000000|one|6");
  test_assert_rows(trace, "select kind, count from problem", "lost_events|3");
}

static void
test_roles(void)
{
  g_autofree char *metadata = to_json(timed);

  test_write_file("trace/metadata", metadata, -1);
  assert_timed_trace();
}

static void
test_packets(void)
{
  g_autofree char *text = to_json(timed);
  g_autoptr(Writer) metadata = writer_new();

  put_little(metadata, 0x75D11D57, 32);
  put_literal(metadata, "0123456789abcdef\0\0\0\0");
  put_little(metadata, (44 + strlen(text)) * 8, 32);
  put_little(metadata, (44 + strlen(text)) * 8, 32);
  put_literal(metadata, "\0\0\0\2\0\0\0\0");
  put_little(metadata, 44 * 8, 32);
  put_bytes(metadata, text, strlen(text));
  save_stream(metadata, "trace/metadata");
  assert_timed_trace();
}

static void
assert_refused(const char *text, const char *pattern)
{
  g_autofree char *metadata = to_json(text);
  g_autoptr(Writer) stream = writer_new();

  put_literal(stream, "\x80\x80\x80\x80\x80\x80\x80\x80\x80\2");
  test_assert_refused(save_trace(metadata, stream), pattern);
}

static void
test_mistakes(void)
{
  g_autofree char *brackets = g_strnfill(100000, '[');
  g_autofree char *deep = g_strconcat("|{'a':", brackets, NULL);

  assert_refused(deep, "metadata: fragment 1, at byte 1: .* nests too deeply");
  assert_refused("|{'type':'preamble'}{'type':'trace-class'}", "not one JSON object");
  assert_refused("|{'type':'preamble','version':3}", "only versions 1.8 and 2");
  assert_refused("|{'type':'preamble','version':2,'extensions':{'a':{'b':1}}}", "an extension");
  assert_refused(PRELUDE "|{'type'|{}", "fragment 3, .* not valid JSON");
  assert_refused(TRACE(MEMBER("a", "'u9'")), "fragment 4, .* “u9” is unknown");
  assert_refused(TRACE(MEMBER("a", "{'type':'static-length-blob'}")), "“length” is missing");
  assert_refused(TRACE(MEMBER("a", FIXED("boolean", [], ""))), "an integer is missing");
  assert_refused(TRACE(MEMBER("a", "{'type':'variable-length-unsigned-integer'}")),
                 "stream: at byte 0, an integer is wider than 64 bits");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/ctf/fragments/fixed-numbers", test_fixed_numbers);
  g_test_add_func("/ctf/fragments/varints", test_varints);
  g_test_add_func("/ctf/fragments/strings-and-blobs", test_strings_and_blobs);
  g_test_add_func("/ctf/fragments/locations", test_locations);
  g_test_add_func("/ctf/fragments/variants", test_variants);
  g_test_add_func("/ctf/fragments/optionals", test_optionals);
  g_test_add_func("/ctf/fragments/roles", test_roles);
  g_test_add_func("/ctf/fragments/packets", test_packets);
  g_test_add_func("/ctf/fragments/mistakes", test_mistakes);
  g_test_add_func("/ctf/fragments/labels", test_labels);
  return g_test_run();
}
