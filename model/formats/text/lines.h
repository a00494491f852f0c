/* Reads text as lines: in large pieces for a pipeline, or one by one. */
#pragma once

#include "base/memory.h"
#include "formats/text/span.h"

#include <gio/gio.h>

/* A longer line is an error. A folded stack of 5,000 C++ frames takes a few megabytes. */
#define TL_LINE_LIMIT ((gsize)64 << 20)

/* Takes the first line from a piece or a head, and gives it without its LF or CRLF. */
static inline bool
tl_span_next_line(TlSpan *rest, TlSpan *line)
{
  if (!tl_span_next_field(rest, "\n", line))
    return false;
  tl_span_strip_suffix(line, "\r");
  return true;
}

/* The head that a format is recognised by, less its last line if that may go on in the file. A
 * head that is all one line stays whole. */
TlSpan tl_head_lines(const char *head, gsize size);

/* Whole lines. All zeros is an empty piece, and its memory is used again by the next take. */
typedef struct {
  TlBuffer buffer;
  /* The number of its first line, from 1. */
  guint64 first_line;
  /* It ends the input with a line that has no newline, which may therefore be cut. */
  bool unterminated;
} TlLinePiece;

static inline TlSpan
tl_line_piece_text(const TlLinePiece *piece)
{
  return (TlSpan){(const char *)piece->buffer.data, piece->buffer.size};
}

void tl_line_piece_clear(TlLinePiece *piece);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlLinePiece, tl_line_piece_clear)

typedef struct {
  /* Set once reading has failed or met too long a line. */
  GError *error;
  /* Of the line that tl_lines_next() gave last: its number, and whether it had no newline. */
  guint64 number;
  bool unterminated;
  /* How much is read at a time. Tests make it small. */
  gsize piece_size;

  /*< private >*/
  GInputStream *stream;
  GCancellable *cancellable;
  bool ended;
  guint64 lines_taken;
  TlBuffer carried;
  TlLinePiece current;
  TlSpan unread;
} TlLines;

void tl_lines_init(TlLines *lines, GInputStream *stream, GCancellable *cancellable);
void tl_lines_clear(TlLines *lines);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlLines, tl_lines_clear)

/* Both return false at the end of the input, and after an error. */

/* Fills @piece with at least one line; a NUL follows its text. It can be called after
 * tl_lines_next(), and goes on from there. Pieces depend on the text alone. */
bool tl_lines_take(TlLines *lines, TlLinePiece *piece);
/* @line lasts until the next call. */
bool tl_lines_next(TlLines *lines, TlSpan *line);

/* Returns false, and hands over the error, if that is why the lines ended. */
bool tl_lines_finish(TlLines *lines, GError **error);
