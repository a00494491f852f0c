#include "writer.h"

Writer *
writer_new(void)
{
  Writer *writer = g_new0(Writer, 1);

  writer->bytes = g_byte_array_new();
  return writer;
}

void
writer_free(Writer *writer)
{
  g_byte_array_unref(writer->bytes);
  g_free(writer);
}

static void
put_bit(Writer *writer, bool bit, bool from_the_top)
{
  guint place = writer->position % 8;

  if (place == 0)
    g_byte_array_append(writer->bytes, &(guint8){0}, 1);
  writer->bytes->data[writer->position++ / 8] |= bit << (from_the_top ? 7 - place : place);
}

void
put_little(Writer *writer, guint64 value, guint bits)
{
  for (guint i = 0; i < bits; i++)
    put_bit(writer, value >> i & 1, false);
}

void
put_big(Writer *writer, guint64 value, guint bits)
{
  for (guint i = bits; i-- > 0;)
    put_bit(writer, value >> i & 1, true);
}

void
put_bytes(Writer *writer, const void *bytes, gsize size)
{
  put_padding(writer, 8);
  g_byte_array_append(writer->bytes, bytes, size);
  writer->position += size * 8;
}

void
put_padding(Writer *writer, guint alignment)
{
  while (writer->position % alignment)
    put_bit(writer, false, false);
}

void
save_stream(const Writer *writer, const char *path)
{
  test_write_file(path, writer->bytes->data, writer->bytes->len);
}

const char *
save_trace(const char *metadata, const Writer *stream)
{
  test_write_file("trace/metadata", metadata, -1);
  save_stream(stream, "trace/stream");
  return test_path("trace");
}

void
assert_fields(const char *metadata, const Writer *stream, const char *expected)
{
  g_autoptr(TlTrace) trace = test_load_path(save_trace(metadata, stream));

  test_assert_rows(trace, "select message from problem where kind like 'damaged%'", "");
  test_assert_rows(trace,
                   "select group_concat(key || '=' || coalesce(int_value, real_value, "
                   "string_value), ' ') from event cross join args using (arg_set_id)",
                   expected);
}
