#include "record/jit/parser-private.h"

/* A jitdump's load holds the code itself. */
#define MAX_RECORD_SIZE ((gsize)256 << 20)

void
tl_code_parser_clear(TlCodeParser *parser)
{
  tl_buffer_clear(&parser->lines);
  tl_buffer_clear(&parser->text);
  tl_buffer_clear(&parser->waiting_lines);
}

void
tl_code_parser_break(TlCodeParser *parser)
{
  parser->faults->counts[TL_JIT_DAMAGED_FILE] += !parser->is_broken;
  parser->is_broken = true;
}

bool
tl_code_parser_has_record(TlCodeParser *parser, TlSpan bytes, gsize size, gsize least_size)
{
  if (size < least_size || size > MAX_RECORD_SIZE)
    tl_code_parser_break(parser);
  return !parser->is_broken && size <= bytes.size;
}

void
tl_code_parser_add_line(TlCodeParser *parser, TlCodeLine line)
{
  gsize count = tl_buffer_count(&parser->lines, TlCodeLine);

  if (line.end > (count ? tl_buffer_items(&parser->lines, TlCodeLine)[count - 1].end : 0))
    *tl_buffer_push(&parser->lines, TlCodeLine) = line;
}

bool
tl_take_bytes(TlSpan *rest, void *bytes, gsize size)
{
  if (rest->size < size)
    return false;
  memcpy(bytes, rest->text, size);
  *rest = tl_span_after(*rest, size);
  return true;
}

bool
tl_take_text(TlSpan *rest, const char **text)
{
  gsize size = strnlen(rest->text, rest->size);

  if (size == rest->size)
    return false;
  *text = size ? rest->text : NULL;
  *rest = tl_span_after(*rest, size + 1);
  return true;
}

static gsize
parse(TlCodeParser *parser, TlSpan bytes, bool is_end, TlCodeEvent *event)
{
  if (parser->format == TL_CODE_COLLECTOR)
    return tl_parse_collector_record(parser, bytes, event);
  if (parser->format == TL_CODE_JITDUMP)
    return tl_parse_jitdump_record(parser, bytes, event);
  return tl_parse_perf_map_line(parser, bytes, is_end, event);
}

gsize
tl_code_parser_read(TlCodeParser *parser, const char *bytes, gsize size, bool is_end,
                    TlCodeEvent *event)
{
  *event = (TlCodeEvent){.time = TL_CODE_UNTIMED};
  if (parser->is_broken || size == 0)
    return 0;

  parser->lines.size = 0;
  gsize used = parse(parser, (TlSpan){bytes, size}, is_end, event);
  if (!used && (is_end || size > MAX_RECORD_SIZE))
    tl_code_parser_break(parser);
  event->lines = tl_buffer_items(&parser->lines, TlCodeLine);
  event->n_lines = tl_buffer_count(&parser->lines, TlCodeLine);
  return used;
}
