#include "support/cuts.h"
#include "writer.h"

#define UUID "0123456789abcdef"
#define HEADER_SIZE 52
#define TICK_SIZE 7
#define PADDING_SIZE 3

#define TICKS "select group_concat(int_value, ' ') from event cross join args using (arg_set_id)"
#define PROBLEMS "select kind, sum(count) from problem group by kind"

static const char metadata_format[] =
    "typealias integer { size = 8; } := u8; typealias integer { size = 32; } := u32;"
    "typealias integer { size = 64; } := u64;"
    "trace { byte_order = le; uuid = \"30313233-3435-3637-3839-616263646566\";"
    "  packet.header := struct { u32 magic; u8 uuid[16]; u8 stream_instance_id; }; };"
    "clock { name = c; %s };"
    "stream { packet.context := struct { u32 content_size; u32 packet_size; u64 timestamp_begin;"
    "    u64 timestamp_end; u32 packet_seq_num; u8 events_discarded; integer { size = 16; } "
    "cpu_id; };"
    "  event.header := struct { u8 id; integer { size = 16; map = clock.c.value; } time; }; };"
    "event { id = 1; name = \"app:tick\"; fields := struct { u32 n; }; };"
    "event { id = 2; name = \"app:note\"; fields := struct { string text; }; };";

typedef struct {
  guint stream;
  guint sequence;
  guint discarded;
  guint64 begin;
  /* Each tick has a number one higher, and comes @step later. */
  guint first_tick;
  guint n_ticks;
  guint step;
  /* An event after the ticks, or NULL. */
  const char *note;
} Packet;

static void
put_packet(Writer *writer, Packet packet)
{
  gsize note_size = packet.note ? strlen(packet.note) + 1 : 0;
  gsize size = HEADER_SIZE + packet.n_ticks * TICK_SIZE + (packet.note ? 3 + note_size : 0);
  guint64 end = packet.begin + packet.n_ticks * packet.step;

  put_little(writer, 0xC1FC1FC1, 32);
  put_literal(writer, UUID);
  put_little(writer, packet.stream, 8);
  put_little(writer, size * 8, 32);
  put_little(writer, (size + PADDING_SIZE) * 8, 32);
  put_little(writer, packet.begin, 64);
  put_little(writer, end, 64);
  put_little(writer, packet.sequence, 32);
  put_little(writer, packet.discarded, 8);
  put_little(writer, packet.stream + 10, 16);
  for (guint i = 0; i < packet.n_ticks; i++) {
    put_little(writer, 1, 8);
    put_little(writer, packet.begin + i * packet.step, 16);
    put_little(writer, packet.first_tick + i, 32);
  }
  if (packet.note) {
    put_little(writer, 2, 8);
    put_little(writer, end, 16);
    put_bytes(writer, packet.note, note_size);
  }
  put_little(writer, 0, PADDING_SIZE * 8);
}

/* Packet N holds tick N, at the time 10 N. */
static Packet
numbered(guint sequence, guint discarded)
{
  return (Packet){0, sequence, discarded, sequence * 10, sequence, 1, 5};
}

static void
save_packets(const char *path, const Packet *packets, gsize count)
{
  g_autoptr(Writer) writer = writer_new();

  for (gsize i = 0; i < count; i++)
    put_packet(writer, packets[i]);
  save_stream(writer, path);
}

#define save(path, ...)                                                                            \
  save_packets((path), (Packet[]){__VA_ARGS__}, G_N_ELEMENTS(((Packet[]){__VA_ARGS__})))

static void
save_metadata(const char *path, const char *clock)
{
  g_autofree char *text = g_strdup_printf(metadata_format, clock);
  test_write_file(path, text, -1);
}

static void
assert_trace(const char *sql, const char *rows, const char *problems)
{
  g_autoptr(TlTrace) trace = test_load_path(test_path("t"));

  test_assert_rows(trace, sql, rows);
  test_assert_rows(trace, PROBLEMS, problems);
}

static void
test_merge_and_wrap(void)
{
  save_metadata("t/metadata", "offset_s = 1; offset = 7;");
  save("t/a", {.stream = 1, .begin = 60000, .n_ticks = 3, .step = 40000});
  save("t/b", {.stream = 0, .begin = 70000, .n_ticks = 1});
  test_write_file("t/empty", "", 0);
  test_write_file("t/index/a.idx", "\xC1\xF1\xDC\xC1", -1);
  assert_trace("select ts - 1000000007, cpu, name from event",
               "60000|11|app:tick\n70000|10|app:tick\n100000|11|app:tick\n140000|11|app:tick", "");
}

static void
test_clocks(void)
{
  save("t/a", {.begin = 4000000000000000001, .n_ticks = 1});
  save_metadata("t/metadata", "freq = 3000000000; offset_s = 5;");
  assert_trace("select ts from event", "1333333338333333333", "");
  save_metadata("t/metadata", "freq = 3000000000; offset = -4000000000000000002;");
  assert_trace("select ts from event", "-1", "");
  save_metadata("t/metadata", "offset_s = 18000000000;");
  assert_trace("select ts from event", "4000000000000000001", "clock_offset|1");
}

static void
test_clock_goes_back(void)
{
  save_metadata("t/metadata", "");
  save("t/a", {0, 0, 0, 500, 1, 1}, {0, 1, 0, 100, 2, 1});
  assert_trace(TICKS, "2 1", "clock_went_back|1");
}

static void
test_losses(void)
{
  save_metadata("t/metadata", "");
  save("t/a", numbered(0, 200), numbered(1, 200), numbered(4, 4));
  assert_trace(TICKS, "0 1 4", "lost_events|260\nlost_packets|2");
  save("t/a", numbered(7, 200), numbered(8, 203));
  assert_trace(TICKS, "7 8", "lost_events|3");
}

static void
test_split_and_rotated(void)
{
  save_metadata("t/later/metadata", "");
  save_metadata("t/sooner/metadata", "");
  save("t/sooner/c_0_1", numbered(0, 1));
  save("t/sooner/c_0_0", numbered(1, 2));
  save("t/later/c_0_0", numbered(3, 5));
  assert_trace(TICKS, "0 1 3", "lost_events|5\nlost_packets|1");
}

static void
test_snapshots(void)
{
  Packet fuller = numbered(2, 0);

  fuller.note = "late";
  save_metadata("t/1/metadata", "");
  save_metadata("t/2/metadata", "");
  save("t/1/c", numbered(0, 0), numbered(1, 0), numbered(2, 0));
  save("t/2/c", numbered(1, 0), fuller, numbered(3, 0));
  assert_trace("select ts from event", "0\n10\n20\n25\n30", "");
}

static void
test_missing_metadata(void)
{
  save("t/lone/c", numbered(0, 0));
  test_assert_refused(test_path("t"), "c: this CTF stream has no “metadata”");

  save_metadata("t/good/metadata", "");
  save("t/good/c", numbered(1, 0));
  save_metadata("t/bad/metadata", "?");
  save("t/bad/c", numbered(2, 0));
  assert_trace(TICKS, "1", "damaged_metadata|1\nmissing_metadata|1");
}

static Writer *
write_three_packets(void)
{
  Writer *writer = writer_new();

  for (guint i = 0; i < 3; i++)
    put_packet(writer, (Packet){0, i, 0, i * 100, i * 2 + 1, 2, 10});
  save_metadata("t/metadata", "");
  return writer;
}

static void
test_damaged_packet(void)
{
  static const struct {
    gsize offset;
    const char *ticks;
    const char *cause;
  } cases[] = {
      {0, "1 2 5 6", "at byte 69, no packet starts"},
      {24, "1 2 5 6", "sizes are impossible"},
      {HEADER_SIZE + TICK_SIZE, "1 2 3 5 6", "at byte 128, an event has an id"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Writer) writer = write_three_packets();
    writer->bytes->data[writer->bytes->len / 3 + cases[i].offset] = 0x7F;
    save_stream(writer, "t/a");

    g_autoptr(TlTrace) trace = test_load_path(test_path("t"));
    g_autofree char *message =
        test_query(trace, "select message from problem where kind = 'damaged_stream'");
    test_assert_rows(trace, TICKS, cases[i].ticks);
    g_assert_nonnull(strstr(message, cases[i].cause));
  }
}

static void
test_other_uuid(void)
{
  g_autoptr(Writer) writer = write_three_packets();

  writer->bytes->data[19]++;
  save_stream(writer, "t/a");
  assert_trace(TICKS, "1 2 3 4 5 6", "uuid_mismatch|1");
}

static void
test_cut_stream(void)
{
  g_autoptr(Writer) writer = write_three_packets();
  const gsize packet_size = writer->bytes->len / 3;
  g_autofree char *whole_packets = g_strdup_printf("^(?s:.{%zu})*$", packet_size);

  test_cut_everywhere(
      &(TestCuts){writer->bytes->data, writer->bytes->len, "t/a", "t", whole_packets});
  for (gsize size = 1; size <= writer->bytes->len; size++) {
    gsize rest = size % packet_size;
    gsize whole = size / packet_size * 2 + (MAX(rest, HEADER_SIZE) - HEADER_SIZE) / TICK_SIZE;

    test_write_file("t/a", writer->bytes->data, size);
    if (whole == 0) {
      test_assert_refused(test_path("t"), "a: at byte \\d+, the .* ends inside");
    } else {
      g_autofree char *ticks = g_strndup("1 2 3 4 5 6", whole * 2 - 1);
      assert_trace(TICKS, ticks, rest ? "damaged_stream|1" : "");
    }
  }
}

static void
test_cut_metadata(void)
{
  g_autofree char *text = g_strdup_printf(metadata_format, "");
  const char *second_event = g_strrstr(text, "event {");

  save("t/a", numbered(1, 0));
  for (const char *end = text + 1; *end; end++) {
    test_write_file("t/metadata", text, end - text);
    /* An event is whole at its closing brace. */
    if (end < second_event - 1)
      test_assert_refused(test_path("t"), "metadata|a: at byte");
    else
      assert_trace(TICKS, "1", end == second_event ? "" : "damaged_metadata|1");
  }
}

/* Long enough for several runs, with events across the edges of what is read at once. */
static void
test_long_stream(void)
{
  g_autoptr(Writer) writer = writer_new();
  g_autofree char *note = g_strnfill(1000000, 'x');
  g_autofree char *first_ids = NULL;

  for (guint i = 0; i < 20; i++)
    put_packet(writer, (Packet){0, i, 0, i * 100000, i * 1000, 1000, 100, note + i});
  save_metadata("t/metadata", "");
  save_stream(writer, "t/a");

  for (guint round = 0; round < 2; round++) {
    g_setenv("TRACELANE_THREADS", round ? "4" : "1", TRUE);
    g_autoptr(TlTrace) trace = test_load_path(test_path("t"));
    g_autofree char *ids = test_query(trace, "select id, ts, arg_set_id from event");

    test_assert_rows(trace,
                     "select count(*), sum(ts = int_value * 100), sum(length(string_value)) "
                     "from event join args using (arg_set_id)",
                     "20020|20000|19999810");
    test_assert_rows(trace, PROBLEMS, "");
    if (first_ids)
      g_assert_true(g_str_equal(ids, first_ids));
    else
      first_ids = g_steal_pointer(&ids);
  }
  g_unsetenv("TRACELANE_THREADS");
}

static void
test_many_damaged_packets(void)
{
  const guint size_offset = 24;
  g_autoptr(Writer) writer = writer_new();

  for (guint i = 0; i < 102; i++) {
    gsize start = writer->bytes->len;

    put_packet(writer, (Packet){0, i, 0, i * 100, i, 1, 10});
    if (i != 99 && i != 101)
      writer->bytes->data[start + size_offset] = 0x7F;
  }
  save_metadata("t/metadata", "");
  save_stream(writer, "t/a");

  g_autoptr(TlTrace) trace = test_load_path(test_path("t"));
  test_assert_rows(trace, TICKS, "99");
  test_assert_rows(trace, "select sum(count) from problem where kind = 'damaged_stream'", "100");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/ctf/streams/merge-and-wrap", test_merge_and_wrap);
  g_test_add_func("/ctf/streams/clocks", test_clocks);
  g_test_add_func("/ctf/streams/clock-goes-back", test_clock_goes_back);
  g_test_add_func("/ctf/streams/losses", test_losses);
  g_test_add_func("/ctf/streams/split-and-rotated", test_split_and_rotated);
  g_test_add_func("/ctf/streams/snapshots", test_snapshots);
  g_test_add_func("/ctf/streams/missing-metadata", test_missing_metadata);
  g_test_add_func("/ctf/streams/damaged-packet", test_damaged_packet);
  g_test_add_func("/ctf/streams/other-uuid", test_other_uuid);
  g_test_add_func("/ctf/streams/cut-stream", test_cut_stream);
  g_test_add_func("/ctf/streams/cut-metadata", test_cut_metadata);
  g_test_add_func("/ctf/streams/long-stream", test_long_stream);
  g_test_add_func("/ctf/streams/many-damaged-packets", test_many_damaged_packets);
  return g_test_run();
}
