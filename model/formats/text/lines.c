#include "formats/text/lines.h"

#include "base/error.h"
#include "base/memory-watch.h"
#include "formats/format.h"

#include <glib/gi18n-lib.h>

#define PIECE_SIZE ((gsize)512 << 10)
/* An importer copies the text of a line this often before it next reads, and so could be stopped.
 */
#define COPIES_OF_A_LINE 3

TlSpan
tl_head_lines(const char *head, gsize size)
{
  const char *newline = size < TL_HEAD_SIZE ? NULL : memrchr(head, '\n', size);
  return newline ? tl_span_between(head, newline + 1) : (TlSpan){head, size};
}

void
tl_line_piece_clear(TlLinePiece *piece)
{
  tl_buffer_clear(&piece->buffer);
}

void
tl_lines_init(TlLines *lines, GInputStream *stream, GCancellable *cancellable)
{
  *lines = (TlLines){.piece_size = PIECE_SIZE, .stream = stream, .cancellable = cancellable};
}

void
tl_lines_clear(TlLines *lines)
{
  g_clear_error(&lines->error);
  tl_buffer_clear(&lines->carried);
  tl_line_piece_clear(&lines->current);
}

static guint64
count_newlines(TlSpan text)
{
  guint64 count = 0;

  for (TlSpan line; tl_span_split(text, "\n", &line, &text);)
    count++;
  return count;
}

/* Appends the next block of the input to @buffer, and returns it. */
static TlSpan
read_block(TlLines *lines, TlBuffer *buffer)
{
  char *block = tl_buffer_reserve(buffer, lines->piece_size);
  gsize size = 0;

  g_input_stream_read_all(lines->stream, block, lines->piece_size, &size, lines->cancellable,
                          &lines->error);
  lines->ended = size < lines->piece_size;
  buffer->size += size;
  return (TlSpan){block, size};
}

static bool
check_line_length(TlLines *lines, gsize length)
{
  if (length <= TL_LINE_LIMIT)
    return true;

  g_autofree char *limit = g_format_size_full(TL_LINE_LIMIT, G_FORMAT_SIZE_IEC_UNITS);
  g_set_error(&lines->error, TL_ERROR, TL_ERROR_LIMIT, _("line %llu is longer than %s"),
              (unsigned long long)lines->lines_taken + 1, limit);
  return false;
}

/* Reads until @buffer holds a line end, and carries over what follows the last one. */
static bool
read_whole_lines(TlLines *lines, TlBuffer *buffer)
{
  while (!lines->ended) {
    gsize length = buffer->size;

    tl_memory_watches_expect(length * COPIES_OF_A_LINE);

    TlSpan block = read_block(lines, buffer);
    TlSpan first = block;
    TlSpan rest = {0};
    bool has_line_end = tl_span_split(block, "\n", &first, &rest);

    if (lines->error || !check_line_length(lines, length + first.size))
      return false;
    if (has_line_end && !lines->ended) {
      tl_span_split_last(block, "\n", &first, &rest);
      tl_buffer_append(&lines->carried, rest.text, rest.size);
      buffer->size -= rest.size;
      break;
    }
  }
  return true;
}

static bool
read_piece(TlLines *lines, TlLinePiece *piece)
{
  piece->buffer.size = 0;
  if (lines->carried.size)
    tl_buffer_append(&piece->buffer, lines->carried.data, lines->carried.size);
  lines->carried.size = 0;
  if (lines->error || !read_whole_lines(lines, &piece->buffer) || piece->buffer.size == 0)
    return false;

  TlSpan text = tl_line_piece_text(piece);
  piece->first_line = lines->lines_taken + 1;
  piece->unterminated = !tl_span_has_suffix(text, "\n");
  lines->lines_taken += count_newlines(text);
  return true;
}

static void
take_unread(TlLines *lines, TlLinePiece *piece)
{
  piece->buffer.size = 0;
  tl_buffer_append(&piece->buffer, lines->unread.text, lines->unread.size);
  piece->first_line = lines->number + 1;
  piece->unterminated = lines->current.unterminated;
  lines->unread.size = 0;
}

bool
tl_lines_take(TlLines *lines, TlLinePiece *piece)
{
  if (lines->unread.size)
    take_unread(lines, piece);
  else if (!read_piece(lines, piece))
    return false;
  *(char *)tl_buffer_reserve(&piece->buffer, 1) = '\0';
  return true;
}

bool
tl_lines_next(TlLines *lines, TlSpan *line)
{
  if (lines->unread.size == 0) {
    if (!tl_lines_take(lines, &lines->current))
      return false;
    lines->unread = tl_line_piece_text(&lines->current);
    lines->number = lines->current.first_line - 1;
  }
  tl_span_next_line(&lines->unread, line);
  lines->number++;
  lines->unterminated = lines->current.unterminated && lines->unread.size == 0;
  return true;
}

bool
tl_lines_finish(TlLines *lines, GError **error)
{
  if (!lines->error)
    return true;
  g_propagate_error(error, g_steal_pointer(&lines->error));
  return false;
}
