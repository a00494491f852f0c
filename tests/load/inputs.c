#include "inputs.h"

#include <archive_entry.h>

GBytes *
slices_json(guint count)
{
  GString *json = g_string_new("{\"traceEvents\":[");

  for (guint i = 0; i < count; i++)
    g_string_append_printf(
        json, "%s{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":%u,\"dur\":1,\"name\":\"sé%u\"}",
        i ? ",\n" : "", i, i);
  return g_string_free_to_bytes(g_string_append(json, "]}"));
}

guint
count_slices(TlTrace *trace)
{
  guint count = trace->kinds[TL_KIND_SLICE].n_rows;
  g_autofree char *expected = g_strdup_printf("%u", count);
  g_autofree char *sql = g_strdup_printf("select count(distinct ts) from slice where dur = 1000 "
                                         "and ts / 1000 < %u and name = 'sé' || (ts / 1000)",
                                         count);

  test_assert_rows(trace, sql, expected);
  return count;
}

GBytes *
ctf_metadata(void)
{
  static const char text[] =
      "/* CTF 1.8 */\n"
      "typealias integer { size = 8; align = 8; signed = false; } := u8;\n"
      "typealias integer { size = 32; align = 8; signed = false; } := u32;\n"
      "trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u32 magic; }; };\n"
      "clock { name = tick; freq = 1000000000; };\n"
      "typealias integer { size = 8; align = 8; map = clock.tick.value; } := time8;\n"
      "stream { event.header := struct { time8 timestamp; }; };\n"
      "event { name = \"ping\"; fields := struct { u8 number; }; };\n";

  return g_bytes_new_static(text, sizeof text - 1);
}

GBytes *
ctf_stream(void)
{
  static const guint8 packet[] = {0xc1, 0x1f, 0xfc, 0xc1, 10, 1, 20, 2};
  return g_bytes_new_static(packet, sizeof packet);
}

static la_ssize_t
append_output(struct archive *archive, void *output, const void *bytes, size_t size)
{
  g_byte_array_append(output, bytes, size);
  return size;
}

static void
write_member(struct archive *archive, const Member *member)
{
  struct archive_entry *entry = archive_entry_new();
  gsize size = 0;
  const void *bytes = member->bytes ? g_bytes_get_data(member->bytes, &size) : NULL;

  archive_entry_set_pathname(entry, member->path);
  archive_entry_set_mode(entry, (member->symbolic_link ? AE_IFLNK : AE_IFREG) | 0644);
  archive_entry_set_size(entry, size);
  archive_entry_set_hardlink(entry, member->hard_link);
  archive_entry_set_symlink(entry, member->symbolic_link);
  g_assert_cmpint(archive_write_header(archive, entry), ==, ARCHIVE_OK);
  if (size > 0)
    g_assert_cmpint(archive_write_data(archive, bytes, size), ==, size);
  archive_entry_free(entry);
}

static GBytes *
write_archive(int format, int filter, const Member *members)
{
  struct archive *archive = archive_write_new();
  GByteArray *output = g_byte_array_new();

  g_assert_cmpint(archive_write_set_format(archive, format), ==, ARCHIVE_OK);
  g_assert_cmpint(archive_write_add_filter(archive, filter), ==, ARCHIVE_OK);
  if (filter != ARCHIVE_FILTER_NONE)
    archive_write_set_filter_option(archive, NULL, "compression-level", "1");
  archive_write_set_bytes_per_block(archive, 0);
  g_assert_cmpint(archive_write_open(archive, output, NULL, append_output, NULL), ==, ARCHIVE_OK);
  for (; members->path; members++)
    write_member(archive, members);
  g_assert_cmpint(archive_write_free(archive), ==, ARCHIVE_OK);
  return g_byte_array_free_to_bytes(output);
}

GBytes *
compress_bytes(GBytes *bytes, int filter)
{
  return write_archive(ARCHIVE_FORMAT_RAW, filter, (Member[]){{"data", bytes}, {NULL}});
}

GBytes *
pack_archive(int format, const Member *members)
{
  return write_archive(format, ARCHIVE_FILTER_NONE, members);
}

GBytes *
join_bytes(GBytes *first, GBytes *second)
{
  GByteArray *joined = g_bytes_unref_to_array(g_bytes_ref(first));

  g_byte_array_append(joined, g_bytes_get_data(second, NULL), g_bytes_get_size(second));
  return g_byte_array_free_to_bytes(joined);
}

const char *
write_bytes(const char *relative_path, GBytes *bytes)
{
  return test_write_file(relative_path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

TlTrace *
load_bytes(GBytes *bytes)
{
  return test_load_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

TlTrace *
load_cut(GBytes *bytes, gsize size)
{
  TlLoadInput input = {test_write_file("cut", g_bytes_get_data(bytes, NULL), size)};
  g_autoptr(GError) error = NULL;
  TlTrace *trace = tl_load(&input, 1, NULL, NULL, &error);

  if (!trace) {
    g_assert_true(g_str_has_prefix(error->message, input.path));
    g_assert_null(strchr(error->message, '\n'));
  }
  return trace;
}

guint64
count_problems(TlTrace *trace, const char *kind)
{
  guint64 count = 0;

  for (guint i = 0; i < trace->n_problems; i++) {
    if (g_str_equal(trace->problems[i].kind, kind))
      count += trace->problems[i].count;
  }
  return count;
}
