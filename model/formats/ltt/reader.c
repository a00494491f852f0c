#include "formats/ltt/reader.h"

#define LARGE_SIZE 0xFFFF
#define NO_SIZE G_MAXUINT64

/* The first word of an event of formats 2.x is a code above the low bits of the counter. A code
 * below these is the event's id. */
#define COUNTER_BITS 27
enum {
  CODE_ID_SIZE_COUNTER = 29,
  CODE_ID_SIZE,
  CODE_ID,
};

typedef struct {
  const TlLttStream *stream;
  const TlLttSchema *schema;
  guint32 channel;
  TlLttLosses *losses;
  TlLttEventFunc func;
  gpointer data;

  TlLttBlock block;
  guint64 block_offset;
  TlLttAbi block_abi;
  TlBuffer bytes;
  TlLttCursor cursor;

  TlLttEvent event;
  /* The size of the payload by the event's header, or NO_SIZE. */
  guint64 stated_size;
  guint64 previous_cycles;
} Reader;

typedef enum {
  EVENT_GOOD,
  EVENT_WRONG_SIZE,
  EVENT_UNKNOWN,
  /* After these two, there is no telling where the next event starts. */
  EVENT_UNKNOWN_SIZE,
  EVENT_CUT,
} Outcome;

/* The first count from @cycles on that ends in those bits. */
static guint64
extend_cycles(guint64 cycles, guint64 low_bits, guint n_bits)
{
  return cycles + ((low_bits - cycles) & ((G_GUINT64_CONSTANT(1) << n_bits) - 1));
}

static void
read_facility_header(Reader *reader)
{
  TlLttCursor *cursor = &reader->cursor;
  TlLttEvent *event = &reader->event;

  tl_ltt_cursor_align(cursor, reader->block.pointer_size);
  if (reader->block.short_timestamps)
    event->cycles = extend_cycles(event->cycles, tl_ltt_cursor_read(cursor, 4), 32);
  else
    event->cycles = tl_ltt_cursor_read(cursor, 8);

  guint8 facility = tl_ltt_cursor_read(cursor, 1);
  event->id = tl_ltt_facility_event_id(facility, tl_ltt_cursor_read(cursor, 1));
  reader->stated_size = tl_ltt_cursor_read(cursor, 2);
  if (reader->stated_size == LARGE_SIZE)
    reader->stated_size = NO_SIZE;
  tl_ltt_cursor_align(cursor, reader->block.pointer_size);
}

static void
read_marker_header(Reader *reader)
{
  TlLttCursor *cursor = &reader->cursor;
  TlLttEvent *event = &reader->event;

  tl_ltt_cursor_align(cursor, 4);

  guint32 word = tl_ltt_cursor_read(cursor, 4);
  guint code = word >> COUNTER_BITS;

  event->id = code < CODE_ID_SIZE_COUNTER ? code : tl_ltt_cursor_read(cursor, 2);
  reader->stated_size = NO_SIZE;
  if (code == CODE_ID_SIZE_COUNTER || code == CODE_ID_SIZE) {
    reader->stated_size = tl_ltt_cursor_read(cursor, 2);
    if (reader->stated_size == LARGE_SIZE)
      reader->stated_size = tl_ltt_cursor_read(cursor, 4);
  }
  if (code == CODE_ID_SIZE_COUNTER) {
    tl_ltt_cursor_align(cursor, 8);
    event->cycles = tl_ltt_cursor_read(cursor, 8);
  } else {
    event->cycles = extend_cycles(event->cycles, word, COUNTER_BITS);
  }
}

static Outcome
skip_payload(Reader *reader)
{
  /* The padding before a marker's payload depends on its fields. */
  if (reader->stated_size == NO_SIZE ||
      (tl_ltt_block_has_markers(&reader->block) && reader->block.alignment))
    return EVENT_UNKNOWN_SIZE;
  return tl_ltt_cursor_skip(&reader->cursor, reader->stated_size) ? EVENT_UNKNOWN : EVENT_CUT;
}

static Outcome
read_payload(Reader *reader)
{
  const TlLttEventType *type = reader->event.type;
  const TlLttAbi *abi = type->abi ? type->abi : &reader->block_abi;
  bool has_markers = tl_ltt_block_has_markers(&reader->block);
  TlLttCursor payload = reader->cursor;

  payload.alignment = tl_ltt_block_alignment(&reader->block, abi->alignment);
  if (has_markers && payload.alignment)
    tl_ltt_cursor_align(&payload, tl_ltt_type_alignment(type->fields, abi));
  if (payload.at > payload.end)
    return EVENT_CUT;

  /* From here on, alignment counts from the start of the payload. */
  reader->cursor.at = payload.at;
  payload.bytes += payload.at;
  payload.end = MIN(payload.end - payload.at, reader->stated_size);
  payload.at = 0;
  if (!tl_ltt_payload_decode(&reader->event.payload, &payload, type->fields, abi, !has_markers))
    tl_ltt_losses_add(reader->losses, TL_LTT_TOO_MANY_FIELDS, reader->event.offset);

  guint64 described_size = payload.overrun ? NO_SIZE : payload.at;
  guint64 size = reader->stated_size == NO_SIZE ? described_size : reader->stated_size;
  if (!tl_ltt_cursor_skip(&reader->cursor, size))
    return EVENT_CUT;
  return size == described_size ? EVENT_GOOD : EVENT_WRONG_SIZE;
}

static Outcome
read_event(Reader *reader)
{
  TlLttEvent *event = &reader->event;

  event->offset = reader->block_offset + reader->cursor.at;
  if (tl_ltt_block_has_markers(&reader->block))
    read_marker_header(reader);
  else
    read_facility_header(reader);
  if (reader->cursor.overrun)
    return EVENT_CUT;

  event->type = tl_ltt_schema_find(reader->schema, reader->channel, event->id);
  if (!event->type)
    return skip_payload(reader);

  Outcome outcome = read_payload(reader);
  if (outcome == EVENT_GOOD && event->type->sets_cycles)
    event->cycles = tl_buffer_items(&event->payload.values, TlLttValue)->integer;
  return outcome;
}

static void
add_event_fault(Reader *reader, TlLttFault fault)
{
  tl_ltt_losses_add(reader->losses, fault, reader->event.offset);
}

static void
deliver_event(Reader *reader)
{
  if (reader->event.cycles < reader->previous_cycles)
    add_event_fault(reader, TL_LTT_CLOCK_WENT_BACK);
  reader->previous_cycles = reader->event.cycles;
  reader->func(&reader->event, reader->data);
}

static void
read_closed_block(Reader *reader)
{
  while (tl_ltt_cursor_left(&reader->cursor)) {
    Outcome outcome = read_event(reader);

    if (outcome == EVENT_UNKNOWN) {
      add_event_fault(reader, TL_LTT_UNKNOWN_EVENT);
    } else if (outcome == EVENT_GOOD || outcome == EVENT_WRONG_SIZE) {
      if (outcome == EVENT_WRONG_SIZE)
        add_event_fault(reader, TL_LTT_WRONG_SIZE);
      deliver_event(reader);
    } else {
      if (outcome == EVENT_UNKNOWN_SIZE)
        add_event_fault(reader, TL_LTT_UNKNOWN_REST_OF_BLOCK);
      else if (reader->cursor.end == reader->block.events_end)
        add_event_fault(reader, TL_LTT_EVENT_PAST_BLOCK);
      return;
    }
  }

  /* A step back in the low bits passes for a wrap, which shows once the whole count is known. */
  if (reader->event.cycles > reader->block.end_cycles) {
    add_event_fault(reader, TL_LTT_CLOCK_WENT_BACK);
    reader->previous_cycles = 0;
  }
}

/* What follows the last event is left from earlier use of the buffer. An event can be told from
 * that only if its header has a size and the whole count. */
static void
read_unclosed_block(Reader *reader)
{
  tl_ltt_losses_add(reader->losses, TL_LTT_UNCLOSED_BLOCK, reader->block_offset);
  if (tl_ltt_block_has_markers(&reader->block) || reader->block.short_timestamps)
    return;
  while (read_event(reader) == EVENT_GOOD &&
         reader->event.cycles >= MAX(reader->previous_cycles, reader->block.begin_cycles))
    deliver_event(reader);
}

static void
note_tracer_losses(Reader *reader)
{
  const TlLttBlock *block = &reader->block;
  TlLttLosses *losses = reader->losses;

  /* The counts are written when a block is closed. */
  if (block->unclosed)
    return;
  if (block->lost_events > losses->events || block->lost_blocks > losses->blocks)
    tl_ltt_losses_mark(losses, block->begin_cycles);
  losses->events = block->lost_events;
  losses->blocks = block->lost_blocks;
}

static bool
read_block(Reader *reader, GError **error)
{
  const TlLttBlock *block = &reader->block;
  const TlFile *file = reader->stream->file;
  guint64 left = file->size - reader->block_offset;
  gsize wanted = MIN(block->events_end, left);
  guint8 *bytes = tl_buffer_reserve(&reader->bytes, wanted);
  gssize size = tl_file_read(file, reader->block_offset, bytes, wanted, error);

  if (size < 0)
    return false;

  reader->cursor = (TlLttCursor){bytes, block->events_start, size, block->big_endian,
                                 tl_ltt_block_alignment(block, block->alignment)};
  reader->block_abi = (TlLttAbi){{[TL_LTT_SIZE_POINTER] = block->pointer_size}, block->alignment};
  reader->event.cycles = block->begin_cycles;
  note_tracer_losses(reader);

  if (!tl_ltt_block_has_markers(block) && tl_span_is(reader->stream->channel, "compact")) {
    if (block->events_end > block->events_start)
      tl_ltt_losses_add(reader->losses, TL_LTT_COMPACT_BLOCK, reader->block_offset);
  } else if (block->unclosed) {
    read_unclosed_block(reader);
  } else {
    read_closed_block(reader);
  }

  if (left < block->size)
    tl_ltt_losses_add(reader->losses, TL_LTT_FILE_CUT, reader->block_offset + size);
  if (tl_ltt_cursor_left(&reader->cursor) || reader->cursor.end < block->events_end)
    tl_ltt_losses_mark(reader->losses, MAX(reader->previous_cycles, block->begin_cycles));
  return true;
}

/* Also holds the header against the file's first. */
static TlLttHeaderState
parse_header(Reader *reader, const guint8 *bytes, gsize size)
{
  const TlLttBlock *first = &reader->stream->header;
  TlLttHeaderState state = tl_ltt_block_parse(&reader->block, bytes, size);

  if (size < first->events_start)
    return TL_LTT_HEADER_CUT;
  if (state <= TL_LTT_HEADER_BAD_SIZE || !tl_ltt_block_same_version(&reader->block, first) ||
      (tl_ltt_block_size_is_fixed(first) && reader->block.size != first->size)) {
    reader->block.size = first->size;
    return tl_ltt_block_size_is_fixed(first) ? TL_LTT_HEADER_BAD_FIELDS : TL_LTT_HEADER_BAD_SIZE;
  }
  return state;
}

static bool
read_blocks(Reader *reader, GError **error)
{
  const TlFile *file = reader->stream->file;

  for (; reader->block_offset < file->size; reader->block_offset += reader->block.size) {
    guint8 bytes[TL_LTT_LONGEST_HEADER];
    gssize size = tl_file_read(file, reader->block_offset, bytes, sizeof bytes, error);

    if (size < 0)
      return false;

    TlLttHeaderState state = parse_header(reader, bytes, size);
    if (state == TL_LTT_HEADER_BAD_FIELDS) {
      tl_ltt_losses_add(reader->losses, TL_LTT_BAD_BLOCK, reader->block_offset);
    } else if (state != TL_LTT_HEADER_GOOD) {
      TlLttFault fault = state == TL_LTT_HEADER_CUT ? TL_LTT_FILE_CUT : TL_LTT_BAD_REST_OF_FILE;
      tl_ltt_losses_add(reader->losses, fault, reader->block_offset);
      break;
    } else if (!read_block(reader, error)) {
      return false;
    }
  }
  return true;
}

bool
tl_ltt_read_events(const TlLttStream *stream, const TlLttSchema *schema, TlLttLosses *losses,
                   TlLttEventFunc func, gpointer data, GError **error)
{
  Reader reader = {
      .stream = stream, .schema = schema, .losses = losses, .func = func, .data = data};

  if (tl_ltt_block_has_markers(&stream->header))
    reader.channel =
        tl_interner_find(&schema->channels, stream->channel.text, stream->channel.size);

  bool read = read_blocks(&reader, error);
  tl_ltt_payload_clear(&reader.event.payload);
  tl_buffer_clear(&reader.bytes);
  return read;
}

bool
tl_ltt_read_definitions(const TlLttFiles *files, const TlLttSchema *schema, TlLttEventFunc func,
                        gpointer data, GError **error)
{
  for (guint i = 0; i < files->streams->len; i++) {
    const TlLttStream *stream = &g_array_index(files->streams, TlLttStream, i);
    /* They are reported when the file is read again, with all the others. */
    g_auto(TlLttLosses) losses = {0};

    if (tl_ltt_stream_has_definitions(stream) &&
        !tl_ltt_read_events(stream, schema, &losses, func, data, error))
      return false;
  }
  return true;
}
