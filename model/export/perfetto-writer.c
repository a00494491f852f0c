/* Packets, interned data and problems. */
#include "export/perfetto-writer-private.h"

#define WRITE_SIZE ((gsize)256 * 1024)
#define MAX_TABLES_SIZE ((gsize)16 * 1024 * 1024)
/* About what the tables spend on an entry beside its bytes. */
#define ENTRY_OVERHEAD 64
/* Perfetto's tracing service keeps 1 for itself. */
#define SEQUENCE_ID 2
#define CONVENTIONS_VERSION 1

static void
open_packet(TlPerfettoWriter *writer)
{
  writer->packet = tl_proto_begin(&writer->out, TL_PF_PACKET_TAG >> 3);
  tl_proto_number(&writer->out, PACKET_SEQUENCE, SEQUENCE_ID);
}

static void
clear_tables(TlPerfettoWriter *writer)
{
  for (TlPfTable table = 0; table < TL_PF_N_TABLES; table++)
    tl_interner_clear(&writer->tables[table]);
  tl_map_clear(&writer->stacks_by_key);
  writer->tables_size = 0;
}

static void
start_tables(TlPerfettoWriter *writer)
{
  for (TlPfTable table = 0; table < TL_PF_N_TABLES; table++)
    tl_interner_init(&writer->tables[table]);
  open_packet(writer);
  tl_proto_number(&writer->out, PACKET_FLAGS, FLAG_STATE_CLEARED);
  tl_proto_end(&writer->out, writer->packet);
}

static void
write_packets(TlPerfettoWriter *writer)
{
  if (!writer->error && writer->out.size)
    g_output_stream_write_all(writer->stream, writer->out.data, writer->out.size, NULL, NULL,
                              &writer->error);
  writer->out.size = 0;
}

gsize
tl_perfetto_begin_packet(TlPerfettoWriter *writer, gint64 ts, guint field)
{
  open_packet(writer);
  if (ts != TL_NO_TIME) {
    tl_proto_number(&writer->out, PACKET_TIMESTAMP, MAX(ts, 0));
    tl_proto_number(&writer->out, PACKET_FLAGS, FLAG_NEEDS_STATE);
  }
  return tl_proto_begin(&writer->out, field);
}

void
tl_perfetto_end_packet(TlPerfettoWriter *writer, gsize data)
{
  TlBuffer *entries = &writer->new_entries;

  tl_proto_end(&writer->out, data);
  if (entries->size)
    tl_proto_bytes(&writer->out, PACKET_INTERNED_DATA, entries->data, entries->size);
  entries->size = 0;
  tl_proto_end(&writer->out, writer->packet);

  if (writer->tables_size > MAX_TABLES_SIZE) {
    clear_tables(writer);
    start_tables(writer);
  }
  if (writer->out.size >= WRITE_SIZE)
    write_packets(writer);
}

/* Interned data */

static guint32
intern(TlPerfettoWriter *writer, TlPfTable table, const void *bytes, gsize size, bool is_text)
{
  TlBuffer *entries = &writer->new_entries;
  guint32 next = tl_interner_limit(&writer->tables[table]);
  guint32 iid = tl_interner_add(&writer->tables[table], bytes, size);

  if (G_LIKELY(iid != next))
    return iid;

  gsize entry = tl_proto_begin(entries, tl_pf_table_fields[table]);
  tl_proto_number(entries, ENTRY_IID, iid);
  if (is_text)
    tl_proto_bytes(entries, TL_PF_INTERNED_TEXT, bytes, size);
  else if (size)
    tl_buffer_append(entries, bytes, size);
  tl_proto_end(entries, entry);
  writer->tables_size += size + ENTRY_OVERHEAD;
  return iid;
}

guint32
tl_perfetto_intern_bytes(TlPerfettoWriter *writer, TlPfTable table, const void *bytes, gsize size)
{
  return intern(writer, table, bytes, size, true);
}

guint32
tl_perfetto_intern_text(TlPerfettoWriter *writer, TlPfTable table, const char *text)
{
  return text ? tl_perfetto_intern_bytes(writer, table, text, strlen(text)) : 0;
}

guint32
tl_perfetto_intern_message(TlPerfettoWriter *writer, TlPfTable table, TlBuffer *fields)
{
  guint32 iid =
      intern(writer, table, fields->size ? (char *)fields->data : "", fields->size, false);

  fields->size = 0;
  return iid;
}

/* Attributes and problems */

static void
write_attribute(TlPerfettoWriter *writer, const char *key, guint64 value)
{
  gsize attributes = tl_perfetto_begin_packet(writer, TL_NO_TIME, PACKET_ATTRIBUTES);
  gsize attribute = tl_proto_begin(&writer->out, ATTRIBUTES_ITEMS);

  tl_proto_text(&writer->out, ATTRIBUTE_KEY, key);
  tl_proto_number(&writer->out, ATTRIBUTE_NUMBER, value);
  tl_proto_end(&writer->out, attribute);
  tl_perfetto_end_packet(writer, attributes);
}

void
tl_perfetto_writer_bounds(TlPerfettoWriter *writer, gint64 start, gint64 end)
{
  write_attribute(writer, TL_PF_OWN_START, start);
  write_attribute(writer, TL_PF_OWN_END, end);
}

void
tl_perfetto_writer_problem(TlPerfettoWriter *writer, const char *kind, guint64 count,
                           const char *message)
{
  g_autofree char *key = g_strconcat(TL_PF_OWN_PROBLEM, kind, " ", message, NULL);

  if (count)
    write_attribute(writer, key, MIN(count, G_MAXINT64));
}

void
tl_perfetto_writer_held_samples(TlPerfettoWriter *writer, guint64 count)
{
  write_attribute(writer, TL_PF_OWN_HELD_SAMPLES, count);
}

/* The writer */

TlPerfettoWriter *
tl_perfetto_writer_new(GOutputStream *stream)
{
  TlPerfettoWriter *writer = g_new0(TlPerfettoWriter, 1);

  writer->stream = g_object_ref(stream);
  writer->process_tracks = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  writer->thread_tracks = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  writer->cpu_tracks = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  start_tables(writer);
  write_attribute(writer, TL_PF_OWN_TRACE, CONVENTIONS_VERSION);
  return writer;
}

void
tl_perfetto_writer_free(TlPerfettoWriter *writer)
{
  clear_tables(writer);
  for (gsize cpu = 0; cpu < tl_buffer_count(&writer->bundles, TlBuffer); cpu++)
    tl_buffer_clear(&tl_buffer_items(&writer->bundles, TlBuffer)[cpu]);
  tl_buffer_clear(&writer->bundles);
  tl_buffer_clear(&writer->out);
  tl_buffer_clear(&writer->new_entries);
  tl_buffer_clear(&writer->entry);
  tl_buffer_clear(&writer->callstack);
  g_hash_table_unref(writer->process_tracks);
  g_hash_table_unref(writer->thread_tracks);
  g_hash_table_unref(writer->cpu_tracks);
  g_clear_error(&writer->error);
  g_object_unref(writer->stream);
  g_free(writer);
}

bool
tl_perfetto_writer_flush(TlPerfettoWriter *writer, GError **error)
{
  tl_perfetto_end_bundles(writer);
  write_packets(writer);
  if (writer->error)
    g_propagate_error(error, g_error_copy(writer->error));
  return !writer->error;
}

bool
tl_perfetto_writer_has_failed(const TlPerfettoWriter *writer)
{
  return writer->error;
}
