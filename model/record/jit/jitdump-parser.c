/* The format of tools/perf/Documentation/jitdump-specification.txt in Linux. */
#include "record/jit/parser-private.h"

#define MAGIC 0x4A695444
#define FLAG_COUNTER_TICKS 1
/* `perf inject` puts the code after an ELF header of this size, and most writers add it to the
 * addresses of their lines. */
#define LINE_BIAS 64
/* In place of a file name, it repeats the one before. */
#define SAME_FILE "\xff"

enum {
  RECORD_LOAD,
  RECORD_MOVE,
  RECORD_LINES,
};

typedef struct {
  guint32 magic;
  guint32 version;
  guint32 size;
  guint32 machine;
  guint32 padding;
  guint32 pid;
  guint64 time;
  guint64 flags;
} FileHeader;

typedef struct {
  guint32 type;
  guint32 size;
  gint64 time;
} RecordHeader;

/* The name and the code follow. */
typedef struct {
  guint32 pid;
  guint32 tid;
  guint64 virtual_address;
  guint64 address;
  guint64 size;
  guint64 index;
} Load;

typedef struct {
  guint32 pid;
  guint32 tid;
  guint64 virtual_address;
  guint64 old_address;
  guint64 address;
  guint64 size;
} Move;

typedef struct {
  guint64 address;
  guint64 count;
} LinesHeader;

/* The file name follows. */
typedef struct {
  guint64 address;
  guint32 line;
  guint32 column;
} LineStart;

static void
lose_times(TlCodeParser *parser)
{
  parser->faults->counts[TL_JIT_UNTIMED_FILE] += !parser->is_untimed;
  parser->is_untimed = true;
}

static gsize
read_file_header(TlCodeParser *parser, TlSpan bytes)
{
  FileHeader header;
  TlSpan rest = bytes;

  if (!tl_take_bytes(&rest, &header, sizeof header))
    return 0;
  if (header.magic != MAGIC)
    tl_code_parser_break(parser);
  if (!tl_code_parser_has_record(parser, bytes, header.size, sizeof header))
    return 0;
  if (header.flags & FLAG_COUNTER_TICKS)
    lose_times(parser);
  parser->has_header = true;
  return header.size;
}

/* Each entry starts a range, and so ends the one before it. */
static bool
read_lines(TlCodeParser *parser, TlSpan rest, const TlCodeEvent *load)
{
  LinesHeader header;
  TlCodeLine open = {0};
  guint64 bias = parser->lines_are_exact ? 0 : LINE_BIAS;

  if (!tl_take_bytes(&rest, &header, sizeof header) || header.address != load->address)
    return false;
  for (guint64 i = 0; i < header.count; i++) {
    LineStart start;
    const char *file;

    if (!tl_take_bytes(&rest, &start, sizeof start) || !tl_take_text(&rest, &file))
      return false;
    if (g_strcmp0(file, SAME_FILE) == 0)
      file = open.file;
    if (i == 0 && start.address - load->address < bias)
      bias = 0;

    guint64 offset = start.address - load->address - bias;
    if (offset < open.end || offset > load->size)
      return false;
    tl_code_parser_add_line(parser, (TlCodeLine){offset, open.line, open.file});
    open = (TlCodeLine){offset, start.line, file};
  }
  tl_code_parser_add_line(parser, (TlCodeLine){load->size, open.line, open.file});
  parser->lines_are_exact = bias == 0;
  return true;
}

static bool
read_load(TlCodeParser *parser, TlSpan body, TlCodeEvent *event)
{
  TlSpan lines = {(const char *)parser->waiting_lines.data, parser->waiting_lines.size};
  Load load;

  parser->waiting_lines.size = 0;
  if (!tl_take_bytes(&body, &load, sizeof load) || !tl_take_text(&body, &event->name))
    return false;

  /* Runtimes report empty functions too. */
  event->change = load.size ? TL_CODE_LOAD : TL_CODE_NOTHING;
  event->address = load.address;
  event->size = load.size;
  if (lines.size && !read_lines(parser, lines, event)) {
    parser->lines.size = 0;
    parser->faults->counts[TL_JIT_SKIPPED_LINES]++;
  }
  return true;
}

static bool
read_move(TlSpan body, TlCodeEvent *event)
{
  Move move;

  if (!tl_take_bytes(&body, &move, sizeof move))
    return false;
  event->change = TL_CODE_MOVE;
  event->old_address = move.old_address;
  event->address = move.address;
  event->size = move.size;
  return true;
}

static bool
read_body(TlCodeParser *parser, guint32 type, TlSpan body, TlCodeEvent *event)
{
  if (type == RECORD_LOAD)
    return read_load(parser, body, event);
  if (type == RECORD_MOVE)
    return read_move(body, event);
  if (type == RECORD_LINES) {
    parser->faults->counts[TL_JIT_SKIPPED_LINES] += parser->waiting_lines.size != 0;
    parser->waiting_lines.size = 0;
    tl_buffer_append(&parser->waiting_lines, body.text, body.size);
  }
  return true;
}

gsize
tl_parse_jitdump_record(TlCodeParser *parser, TlSpan bytes, TlCodeEvent *event)
{
  RecordHeader header;
  TlSpan body = bytes;

  if (!parser->has_header)
    return read_file_header(parser, bytes);
  if (!tl_take_bytes(&body, &header, sizeof header) ||
      !tl_code_parser_has_record(parser, bytes, header.size, sizeof header))
    return 0;

  /* A time that lies well ahead is of another clock. */
  if (header.time > tl_recording_now() + TL_NS_PER_SECOND)
    lose_times(parser);
  if (!parser->is_untimed)
    event->time = header.time;
  body.size = header.size - sizeof header;
  parser->faults->counts[TL_JIT_SKIPPED_RECORD] += !read_body(parser, header.type, body, event);
  return header.size;
}
