#include "formats/ftrace/ftrace.h"

#include "formats/ftrace/line.h"
#include "formats/ftrace/reader.h"

/* A capture can start in the middle of a line, or with what a shell printed. */
#define MAX_LEADING_STRAYS 8

static bool
recognise(const char *text, gsize size)
{
  TlSpan head = tl_head_lines(text, size);
  guint n_strays = 0;

  for (TlSpan first; n_strays <= MAX_LEADING_STRAYS && tl_span_next_line(&head, &first);) {
    TlFtraceLine line;
    TlFtraceLineKind kind = tl_ftrace_line_read(first, &line);

    /* perf script prints a task that has exited as ":-1 -1" or ":-1 400/-1". */
    if (kind == TL_FTRACE_EVENT &&
        (tl_span_has_suffix(line.task, " ") || tl_span_has_suffix(line.task, "/")))
      kind = TL_FTRACE_UNKNOWN;
    if (kind == TL_FTRACE_EVENT || kind == TL_FTRACE_GRAPH ||
        tl_span_has_prefix(first, "# tracer: "))
      return true;
    n_strays += kind == TL_FTRACE_UNKNOWN;
  }
  return false;
}

static bool
take_lines(gpointer lines, TlLinePiece *piece)
{
  return tl_lines_take(lines, piece);
}

bool
tl_ftrace_import_text(TlImport *import, GInputStream *stream, GError **error)
{
  g_auto(TlLines) lines = {0};
  g_auto(TlFtraceReader) reader = {0};

  tl_lines_init(&lines, stream, import->cancellable);
  tl_ftrace_reader_init(&reader, import);
  tl_ftrace_reader_read(&reader, take_lines, &lines);
  return tl_lines_finish(&lines, error) && tl_ftrace_reader_finish(&reader, error);
}

static bool
import_stream(TlImport *import, GInputStream *stream, GError **error)
{
  tl_builder_set_format(import->builder, "ftrace text");
  return tl_ftrace_import_text(import, stream, error);
}

const TlFormat tl_format_ftrace = {.recognise_stream = recognise, .import_stream = import_stream};
