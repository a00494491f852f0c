#include "formats/ltt/writer.h"

#include "support/cuts.h"

#define MAGIC 0x00D6B7ED
#define JUNK 0xA5

static bool
has_markers(const Writer *writer)
{
  return writer->machine.major == 2;
}

static void
set_number(Writer *writer, gsize offset, guint size, guint64 value)
{
  for (guint i = 0; i < size; i++)
    writer->bytes->data[offset + (writer->machine.big_endian ? size - 1 - i : i)] = value >> 8 * i;
}

/* Returns its offset. */
static gsize
put(Writer *writer, guint size, guint64 value)
{
  gsize offset = writer->bytes->len;

  g_byte_array_set_size(writer->bytes, offset + size);
  set_number(writer, offset, size, value);
  return offset;
}

void
writer_align(Writer *writer, guint size)
{
  const Machine *machine = &writer->machine;
  bool natural = has_markers(writer) && (machine->minor == 4 || machine->minor == 5);
  guint step = natural ? size : MIN(size, machine->alignment);

  while (machine->alignment && (writer->bytes->len - writer->block) % step)
    put(writer, 1, JUNK);
}

void
writer_number(Writer *writer, guint size, guint64 value)
{
  writer_align(writer, size);
  put(writer, size, value);
}

void
writer_string(Writer *writer, const char *text)
{
  g_byte_array_append(writer->bytes, (const guint8 *)text, strlen(text) + 1);
  if (!has_markers(writer))
    writer_align(writer, writer->machine.pointer_size);
}

static void
put_header_0(Writer *writer)
{
  const Machine *machine = &writer->machine;

  for (int i = 0; i < 3; i++)
    put(writer, 8, 0);
  writer->extent_field = put(writer, 4, 0);
  put(writer, 4, machine->block_size);
  put(writer, 4, MAGIC);
  put(writer, 4, 1);
  put(writer, 8, 0);
  put(writer, 1, machine->pointer_size);
  put(writer, 1, machine->major);
  put(writer, 1, machine->minor);
  put(writer, 1, 0);
  put(writer, 1, machine->heartbeat);
  put(writer, 1, machine->alignment);
  if (machine->minor == 8)
    put(writer, 2, 0);
  put(writer, 4, machine->scale ? machine->scale : 1000);
  put(writer, 8, machine->frequency ? machine->frequency : 1000000);
  put(writer, 8, START_CYCLES);
  put(writer, 8, 0);
  put(writer, 8, START_SECOND);
  put(writer, 8, 0);
}

static void
put_header_2(Writer *writer)
{
  const Machine *machine = &writer->machine;

  put(writer, 8, 0);
  put(writer, 4, MAGIC);
  put(writer, 1, machine->major);
  put(writer, 1, machine->minor);
  put(writer, 1, machine->pointer_size);
  put(writer, 1, machine->alignment);
  put(writer, 8, START_SECOND);
  put(writer, 8, 0);
  put(writer, 8, machine->frequency ? machine->frequency : 1000000000);
  put(writer, 4, machine->scale ? machine->scale : 1);
  writer->extent_field = put(writer, 4, 0);
  put(writer, 4, machine->block_size);
  put(writer, 4, writer->lost_events);
  put(writer, 4, 0);
}

static void
open_block(Writer *writer, guint64 cycles)
{
  writer->cycles = START_CYCLES + cycles;
  writer->block = put(writer, 8, writer->cycles);
  if (has_markers(writer))
    put_header_2(writer);
  else
    put_header_0(writer);
}

static void
close_block(Writer *writer)
{
  gsize used = writer->bytes->len - writer->block;
  gsize padding = writer->machine.block_size - used;

  g_assert_cmpuint(used, <=, writer->machine.block_size);
  set_number(writer, writer->block + (has_markers(writer) ? 8 : 16), 8, writer->cycles);
  set_number(writer, writer->extent_field, 4,
             has_markers(writer) && writer->machine.minor >= 5 ? used : padding);
  while (padding--)
    put(writer, 1, JUNK);
}

void
writer_init(Writer *writer, const Machine *machine)
{
  *writer = (Writer){*machine, g_byte_array_new(),
                     .event_ends = g_array_new(FALSE, FALSE, sizeof(guint))};
  if (!machine->block_size)
    writer->machine.block_size = 4096;
  open_block(writer, 0);
}

void
writer_clear(Writer *writer)
{
  g_byte_array_unref(writer->bytes);
  g_array_unref(writer->event_ends);
}

void
writer_next_block(Writer *writer, guint64 cycles)
{
  close_block(writer);
  open_block(writer, cycles);
}

void
writer_save(Writer *writer, const char *path)
{
  close_block(writer);
  writer_save_again(writer, path, writer->bytes->len);
}

void
writer_save_again(Writer *writer, const char *path, gsize size)
{
  g_autofree char *inside = g_build_filename("trace", path, NULL);
  test_write_file(inside, writer->bytes->data, (gssize)size);
}

static void
put_event_header_0(Writer *writer, guint id, guint64 cycles)
{
  writer_align(writer, writer->machine.pointer_size);
  put(writer, writer->machine.heartbeat ? 4 : 8, cycles);
  put(writer, 1, id >> 8);
  put(writer, 1, id);
  writer->size_field = put(writer, 2, 0);
  writer_align(writer, writer->machine.pointer_size);
}

static void
put_event_header_2(Writer *writer, guint id, guint64 cycles)
{
  guint code = cycles - writer->cycles >= 1 << 27 ? 29 : id < 29 ? id : 30 + id % 2;

  writer_number(writer, 4, code << 27 | (cycles & ((1 << 27) - 1)));
  if (code >= 29)
    put(writer, 2, id);
  writer->size_field = code == 29 || code == 30 ? put(writer, 2, 0) : 0;
  if (code == 29)
    writer_number(writer, 8, cycles);
}

void
writer_begin_event(Writer *writer, guint id, guint64 cycles, guint largest)
{
  cycles += START_CYCLES;
  if (has_markers(writer)) {
    put_event_header_2(writer, id, cycles);
    writer_align(writer, largest);
  } else {
    put_event_header_0(writer, id, cycles);
  }
  writer->payload = writer->bytes->len;
  writer->cycles = cycles;
}

void
writer_end_event(Writer *writer)
{
  if (writer->size_field)
    set_number(writer, writer->size_field, 2, MIN(writer->bytes->len - writer->payload, 0xFFFF));
  g_array_append_val(writer->event_ends, writer->bytes->len);
}

void
writer_simple_event(Writer *writer, guint id, guint64 cycles, guint32 value)
{
  writer_begin_event(writer, id, cycles, 4);
  writer_number(writer, 4, value);
  writer_end_event(writer);
}

TlTrace *
load_written_trace(void)
{
  return test_load_path(test_path("trace"));
}

static void
check_cut(TlTrace *trace, gsize size, gconstpointer data)
{
  const Writer *writer = data;
  const GArray *ends = writer->event_ends;
  guint n_whole = 0;

  while (n_whole < ends->len && g_array_index(ends, guint, n_whole) <= size)
    n_whole++;

  g_autofree char *count = g_strdup_printf("%u", n_whole);
  test_assert_rows(trace, "select count(*) from event where name glob 'demo.*'", count);
  g_assert_cmpuint(trace->n_problems, ==, size % writer->machine.block_size != 0);
}

void
assert_cuts_keep_whole_events(Writer *writer, const char *path)
{
  g_autofree char *file = g_strconcat("trace/", path, NULL);
  g_autofree char *whole_blocks = g_strdup_printf("^(?s:.{%u})*$", writer->machine.block_size);

  test_cut_everywhere(&(TestCuts){writer->bytes->data, writer->bytes->len, file, "trace",
                                  whole_blocks, .check = check_cut, .data = writer});
}
