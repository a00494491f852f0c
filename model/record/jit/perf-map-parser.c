/* Lines of "START SIZE NAME", with the numbers in hexadecimal. */
#include "record/jit/parser-private.h"

static bool
take_number(TlSpan *line, guint64 *number)
{
  TlSpan word;

  return tl_span_next_word(line, &word) && tl_span_to_hex(word, number);
}

static bool
read_line(TlCodeParser *parser, TlSpan line, TlCodeEvent *event)
{
  if (!take_number(&line, &event->address) || !take_number(&line, &event->size))
    return false;

  TlSpan name = tl_span_trim_start(line);
  if (name.size == 0 || name.text[0] == '\0')
    return false;
  parser->text.size = 0;
  tl_buffer_append(&parser->text, name.text, name.size);
  tl_buffer_append(&parser->text, "", 1);
  event->name = (const char *)parser->text.data;
  event->change = event->size ? TL_CODE_LABEL : TL_CODE_NOTHING;
  return true;
}

gsize
tl_parse_perf_map_line(TlCodeParser *parser, TlSpan bytes, bool is_end, TlCodeEvent *event)
{
  TlSpan line = bytes;
  TlSpan rest = {0};

  if (!tl_span_split(bytes, "\n", &line, &rest) && !is_end)
    return 0;
  tl_span_strip_suffix(&line, "\r");
  if (line.size && !read_line(parser, line, event))
    parser->faults->counts[TL_JIT_SKIPPED_RECORD]++;
  return bytes.size - rest.size;
}
