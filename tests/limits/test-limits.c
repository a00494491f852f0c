/* Input past each limit of docs/limits.md is refused, or cut with a problem, within 1 GiB. Those of
 * LTT, bundles and archives, and others that need a writer, are tested beside it. */
#include "confined.h"

#include <zstd.h>

#define MIB ((gsize)1 << 20)

typedef struct {
  const char *bytes;
  gsize size;
  gsize count;
} Part;

#define TIMES(count, text)                                                                         \
  {                                                                                                \
    text, sizeof(text) - 1, count                                                                  \
  }
#define ONCE(text) TIMES(1, text)

typedef struct {
  const char *name;
  const char *pattern;
  /* Writes the parts in its own way, and returns the path to open. */
  const char *(*write)(const Part *parts);
  /* They end in an empty one. */
  Part parts[10];
} Case;

static void
append_part(GString *text, const Part *part, gsize count)
{
  gsize start = text->len;
  gsize end = start + count * part->size;

  g_string_append_len(text, part->bytes, count ? part->size : 0);
  while (text->len < end)
    g_string_append_len(text, text->str + start, MIN(text->len - start, end - text->len));
}

static GString *
join(const Part *parts)
{
  GString *text = g_string_new(NULL);

  for (; parts->bytes; parts++)
    append_part(text, parts, parts->count);
  return text;
}

static const char *
write_as(const char *path, const Part *parts)
{
  g_autoptr(GString) text = join(parts);

  return test_write_file(path, text->str, text->len);
}

static const char *
plain(const Part *parts)
{
  return write_as("trace", parts);
}

static GString *
compress_zstd(const GString *text)
{
  GString *frame = g_string_sized_new(ZSTD_compressBound(text->len));

  return g_string_set_size(
      frame, ZSTD_compress(frame->str, frame->allocated_len, text->str, text->len, 1));
}

static GString *
compress_gzip(const GString *text)
{
  g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, 9);
  GString *member = g_string_sized_new(text->len + 100);
  gsize n_read;
  gsize size;

  g_converter_convert(G_CONVERTER(gzip), text->str, text->len, member->str, member->allocated_len,
                      G_CONVERTER_INPUT_AT_END, &n_read, &size, NULL);
  return g_string_set_size(member, size);
}

/* A long part is compressed once for each MiB's worth, and that is repeated. */
static const char *
write_compressed(const Part *parts, GString *(*compress)(const GString *))
{
  g_autoptr(GString) file = g_string_new(NULL);

  for (; parts->bytes; parts++) {
    gsize count = MIN(parts->count, MIB / parts->size);
    g_autoptr(GString) text = g_string_new(NULL);

    append_part(text, parts, count);
    g_autoptr(GString) packed = compress(text);
    append_part(file, &(Part){packed->str, packed->len}, parts->count / count);
  }
  return test_write_file("trace", file->str, file->len);
}

static const char *
gzip(const Part *parts)
{
  return write_compressed(parts, compress_gzip);
}

static const char *
zstd(const Part *parts)
{
  return write_compressed(parts, compress_zstd);
}

/* As zstd(), after a frame to skip that is so long that no expansion is too much. */
static const char *
padded_zstd(const Part *parts)
{
  g_autofree char *frames = NULL;
  gsize size;

  g_assert_true(g_file_get_contents(zstd(parts), &frames, &size, NULL));
  return plain(
      (Part[]){ONCE("\x50\x2a\x4d\x18\0\0\x10\0"), TIMES(MIB, "\0"), {frames, size, 1}, {0}});
}

/* Each repeat of the second part is made an empty element, with a number to end its name. */
static const char *
numbered(const Part *parts)
{
  g_autoptr(GString) text = g_string_new(parts[0].bytes);

  for (gsize i = 0; i < parts[1].count; i++)
    g_string_append_printf(text, "%s%zu/>", parts[1].bytes, i);
  return test_write_file("trace", text->str, -1);
}

/* The parts are the metadata, and the stream is 256 KiB of ones. */
static const char *
ctf(const Part *parts)
{
  write_as("ctf/metadata", parts);
  write_as("ctf/stream", (Part[]){TIMES(MIB / 4, "\xff"), {0}});
  return test_path("ctf");
}

static const char *
ctf_long_stream(const Part *parts)
{
  const char *path = ctf(parts);

  write_as("ctf/stream", (Part[]){TIMES(65 * MIB, "a"), {0}});
  return path;
}

/* The parts are the content of a Perfetto packet that zstd has packed, and there are many. */
static const char *
packed_packets(const Part *parts)
{
  g_autoptr(GString) text = join(parts);
  g_autoptr(GString) frame = compress_zstd(text);
  g_autoptr(GString) packet = g_string_new(NULL);
  const guint size = frame->len;
  const guint outer = size + 4;

  g_assert_cmpuint(outer, <, 1 << 14);
  g_string_append_len(
      packet, (char[]){'\n', outer | 0x80, outer >> 7, '\xaa', 8, size | 0x80, size >> 7}, 7);
  g_string_append_len(packet, frame->str, size);
  return plain((Part[]){ONCE("\n\x04\x40\x01\x50\x01"), {packet->str, packet->len, 1000}, {0}});
}

#define EVENT "[{\"ph\":\"i\",\"ts\":1"
#define TSDL                                                                                       \
  "/* CTF 1.8 */ trace { byte_order = le; }; typealias integer { size = 1; } := bit;"              \
  "event { name = e; fields := struct { "
#define FRAGMENT "\x1e{\"type\":\"preamble\",\"version\":2,\"x\":"
#define EXPORT                                                                                     \
  "<trace-query-result><node><schema name='t'><col><mnemonic>start</mnemonic></col>"               \
  "<col><mnemonic>duration</mnemonic></col><col><mnemonic>v</mnemonic></col></schema>"             \
  "<row><n id='1'>1</n><n ref='1'/>"

static const Case cases[] = {
    {"expansion/gzip", "more than 500 times", gzip, {ONCE("["), TIMES(2048 * MIB, " ")}},
    {"expansion/zstd", "more than 500 times", zstd, {ONCE("["), TIMES(2048 * MIB, " ")}},
    {"zstd-window", "zstd window", plain, {ONCE("\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00")}},
    /* The headers of a stream, and of a block with a dictionary of 4 GiB. */
    {"xz-dictionary",
     "xz dictionary",
     plain,
     {ONCE("\xfd\x37\x7a\x58\x5a\x00\x00\x04\xe6\xd6\xb4\x46"),
      ONCE("\x02\x00\x21\x01\x28\x00\x00\x00\xe6\xa0\x11\xb3")}},
    {"text/line", "line 2 is longer", zstd, {ONCE("a;b 1\n"), TIMES(65 * MIB, "a")}},
    {"text/mojo-string",
     "without one whole sample",
     plain,
     {ONCE("MOJ\x03\x01"), TIMES(2 * MIB, "a"), ONCE("\0\0\x02\x01\x01\x31\0\x09\x01")}},
    {"times", "146 years", plain, {ONCE(EVENT "},{\"ph\":\"i\",\"ts\":5e15}]")}},

    {"json/event",
     "limit of 120 MiB",
     padded_zstd,
     {ONCE(EVENT ",\"name\":\""), TIMES(130 * MIB, "a")}},
    {"json/nesting",
     "lack arguments",
     plain,
     {ONCE(EVENT ",\"args\":{\"a\":"), TIMES(MIB, "["), TIMES(MIB, "]"), ONCE("}}]")}},
    {"json/arguments",
     "lack arguments",
     plain,
     {ONCE(EVENT ",\"args\":{\"a\":["), TIMES(MIB, "1,"), ONCE("1]}}]")}},
    {"json/key",
     "lack arguments",
     plain,
     {ONCE(EVENT ",\"args\":{\""), TIMES(1025, "k"), ONCE("\":1}}]")}},
    {"json/repeated-key",
     "lack arguments",
     plain,
     {ONCE(EVENT ",\"args\":{\""), TIMES(1000, "k"), ONCE("\":["), TIMES(1000, "1,"),
      ONCE("1]}}]")}},
    {"flame-chart",
     "flame chart ends early",
     plain,
     {ONCE("{\"head\":{\"id\":1,\"functionName\":\"f\",\"children\":["),
      TIMES(20000, "{\"functionName\":\"f\",\"children\":["), ONCE("{\"id\":2}"),
      TIMES(20001, "]}"), ONCE(",\"samples\":["), TIMES(1000, "1,2,"), ONCE("1],\"timeDeltas\":["),
      TIMES(2000, "1,"), ONCE("1]}")}},

    {"perfetto/packet",
     "no packet at byte 12",
     plain,
     {ONCE("\n\x04\x40\x01\x50\x01"
           "\n\x04\x40\x01\x50\x01"
           "\n\x81\x80\x80\x80\x01"),
      TIMES(MIB, "a")}},
    {"perfetto/cpu", "CPU", plain, {ONCE("\n\x0b\x0a\x09\x08\x80\x40\x12\x04\x08\x01\x10\x01")}},
    {"perfetto/packed-packets",
     "more than 500 times",
     packed_packets,
     {ONCE("\x12\x80\x80\x80\x08"), TIMES(16 * MIB, "a")}},
    /* A string of 64 KiB is interned, and then is the argument of each event. */
    {"perfetto/interned-string",
     "more than 500 times",
     plain,
     {ONCE("\n\x04\x40\x01\x50\x01"
           "\n\x93\x80\x04\x50\x01\x68\x01\x62\x8b\x80\x04\xea\x01\x86\x80\x04\x08\x01\x12\x80\x80"
           "\x40"),
      TIMES(MIB / 16, "a"),
      TIMES(100000, "\n\x10\x40\x01\x50\x01\x5a\x0a\x48\x03\x22\x06\x52\x01k\x88\x01\x01")}},

    {"ctf/metadata-size", "larger than 64 MiB", ctf, {ONCE(TSDL), TIMES(64 * MIB, " ")}},
    {"ctf/nesting", "nest more than 100", ctf, {ONCE(TSDL), TIMES(MIB, "struct {")}},
    {"ctf/dimensions", "too many types", ctf, {ONCE(TSDL "bit a"), TIMES(6 * MIB, "[1]")}},
    {"ctf/members", "too many types or names", ctf, {ONCE(TSDL "bit "), TIMES(6 * MIB, "a,")}},
    {"ctf/aliases",
     "too many fields",
     ctf,
     {ONCE(TSDL), TIMES(40, "typealias struct { bit a; bit b; } := bit;"), ONCE("bit a; }; };")}},
    {"ctf/key",
     "longer than 256 bytes",
     ctf,
     {ONCE(TSDL "bit "), TIMES(MIB, "a"), ONCE("[999999]; }; };")}},
    {"ctf/elements", "million elements", ctf, {ONCE(TSDL "bit a[2000000]; }; };")}},
    {"ctf/options",
     "too many options",
     ctf,
     {ONCE(TSDL "enum : bit { "), TIMES(16385, "a = 1,"),
      ONCE("} tag; variant <tag> { bit a; } v; }; };")}},
    {"ctf/event", "larger than 64 MiB", ctf_long_stream, {ONCE(TSDL "string text; }; };")}},
    {"ctf/json-nesting", "nests too deeply", ctf, {ONCE(FRAGMENT), TIMES(MIB / 4, "[")}},
    {"ctf/json-values",
     "too many types",
     ctf,
     {ONCE(FRAGMENT "["), TIMES(6 * MIB, "{},"), ONCE("1]}")}},

    {"instruments/titles",
     "not a trace",
     plain,
     {TIMES(60000, "a"), ONCE("\tSymbol Name\n"), TIMES(MIB, "1\tf\n")}},
    {"instruments/nesting", "nest more than 64", plain, {ONCE(EXPORT), TIMES(MIB, "<a>")}},
    {"instruments/text", "longer than 8 MiB", plain, {ONCE(EXPORT "<a>"), TIMES(9 * MIB, "a")}},
    {"instruments/attributes", "100 attributes", plain, {ONCE(EXPORT "<a"), TIMES(MIB, " b=''")}},
    {"instruments/columns",
     "wide",
     plain,
     {ONCE("<trace-query-result><node><schema "
           "name='wide'><col><mnemonic>start</mnemonic></col><col><mnemonic>duration</mnemonic></"
           "col>"),
      TIMES(1023, "<col><mnemonic>v</mnemonic></col>"), ONCE("</schema><row>"),
      TIMES(1025, "<n>1</n>"), ONCE("</row></node></trace-query-result>")}},
    {"instruments/names", "50000 different names", numbered, {ONCE(EXPORT), TIMES(300000, "<a")}},
    {"instruments/repeated-text",
     "more than 500 times",
     plain,
     {ONCE(EXPORT "<string id='2'>"), TIMES(MIB / 4, "a"), ONCE("</string></row>"),
      TIMES(100000, "<row><n ref='1'/><n ref='1'/><string ref='2'/></row>")}},
    {"instruments/repeated-addresses",
     "more than 500 times",
     plain,
     {ONCE(EXPORT "<backtrace><text-addresses id='2'>"), TIMES(100000, "1 "),
      ONCE("</text-addresses>"), TIMES(100000, "<a ref='2'/>"), ONCE("</backtrace></row>")}},
};

static void
test_case(gconstpointer data)
{
  const Case *limit = data;

  assert_confined_load_says(CAN_LIMIT_MEMORY ? "ulimit -v 1048576" : "", limit->write(limit->parts),
                            limit->pattern);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strconcat("/limits/", cases[i].name, NULL);
    g_test_add_data_func(path, &cases[i], test_case);
  }
  return g_test_run();
}
