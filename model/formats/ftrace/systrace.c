#include "formats/ftrace/systrace.h"

#include "formats/ftrace/reader.h"
#include "formats/json/json.h"

#include <glib/gi18n-lib.h>

#define DATA_CLASS "trace-data"
#define DATA_VARIABLE "var linuxPerfData"
/* Of the block in which systrace logs its own work, by the clock of the computer that ran it. */
#define OWN_LOG_MARK "\"clock-domain\": \"SYSTRACE\""

/* A block is the content of a script element, or of the string that older pages use. */
typedef struct {
  TlLines lines;
  bool in_block;
  bool is_string;
  /* The block's next line, if it has been read already. */
  bool has_pending;
  TlSpan pending;

  bool is_cut;
  bool has_json;
} Page;

static bool
starts_with_tag(TlSpan text, const char *tag)
{
  return text.size >= strlen(tag) && g_ascii_strncasecmp(text.text, tag, strlen(tag)) == 0;
}

/* The data can follow megabytes of the viewer's code, so the title has to be enough. */
static bool
recognise(const char *text, gsize size)
{
  TlSpan head = tl_span_after((TlSpan){text, size}, strspn(text, " \t\r\n"));

  return (starts_with_tag(head, "<!") || starts_with_tag(head, "<html")) &&
         (tl_span_find(head, "Android System Trace") || tl_span_find(head, DATA_CLASS) ||
          tl_span_find(head, DATA_VARIABLE));
}

/* Makes @line the pending one, less the end of the block if it has that. */
static void
hold_line(Page *page, TlSpan line)
{
  TlSpan after;

  if (!page->is_string) {
    page->in_block = !tl_span_split(line, "</script>", &line, &after);
  } else if (!tl_span_strip_suffix(&line, "\\")) {
    page->in_block = !tl_span_split_last(line, "\"", &line, &after);
  }
  if (page->is_string)
    tl_span_strip_suffix(&line, "\\n");
  page->pending = line;
  page->has_pending = true;
}

/* Returns false at the end of the block. */
static bool
peek_line(Page *page)
{
  TlSpan line;

  if (page->has_pending || !page->in_block)
    return page->has_pending;
  if (tl_lines_next(&page->lines, &line)) {
    hold_line(page, line);
  } else {
    page->in_block = false;
    page->is_cut = true;
  }
  return page->has_pending;
}

/* The viewer's own code mentions the class too, but never in a tag at the start of a line. */
static bool
find_block(Page *page)
{
  for (TlSpan line; tl_lines_next(&page->lines, &line);) {
    TlSpan opening;

    line = tl_span_trim_start(line);
    page->is_string = tl_span_has_prefix(line, DATA_VARIABLE);
    if (!page->is_string && !starts_with_tag(line, "<script"))
      continue;
    if (tl_span_split(line, page->is_string ? "\"" : ">", &opening, &line) &&
        (page->is_string || tl_span_find(opening, DATA_CLASS))) {
      page->in_block = true;
      hold_line(page, line);
      return true;
    }
  }
  return false;
}

/* Appends lines of the block until @buffer has @size bytes. */
static void
copy_lines(Page *page, TlBuffer *buffer, gsize size)
{
  while (buffer->size < size && peek_line(page)) {
    tl_buffer_append(buffer, page->pending.text, page->pending.size);
    if (!page->in_block || !page->lines.unterminated)
      tl_buffer_append(buffer, "\n", 1);
    page->has_pending = false;
  }
}

static bool
take_text(gpointer data, TlLinePiece *piece)
{
  Page *page = data;

  if (!peek_line(page))
    return false;
  piece->buffer.size = 0;
  piece->first_line = page->lines.number;
  copy_lines(page, &piece->buffer, page->lines.piece_size);
  piece->unterminated = !tl_span_has_suffix(tl_line_piece_text(piece), "\n");
  return true;
}

static void
read_json(TlImport *import, Page *page)
{
  guint64 first_line = page->lines.number;
  g_auto(TlBuffer) json = {0};
  g_autoptr(GError) error = NULL;

  copy_lines(page, &json, G_MAXSIZE);
  if (tl_span_find((TlSpan){(const char *)json.data, json.size}, OWN_LOG_MARK))
    return;

  g_autoptr(GInputStream) stream =
      g_memory_input_stream_new_from_data(json.data, (gssize)json.size, NULL);
  if (tl_format_json.import_stream(import, stream, &error))
    page->has_json = true;
  else
    tl_builder_problem(import->builder, "unreadable_block", 1,
                       _("The JSON that starts at line %llu was skipped: %s"),
                       (unsigned long long)first_line, error->message);
}

static void
read_block(TlFtraceReader *reader, Page *page)
{
  while (peek_line(page) && tl_span_trim(page->pending).size == 0)
    page->has_pending = false;
  if (!page->has_pending)
    return;

  TlSpan start = tl_span_trim(page->pending);
  if (tl_span_has_prefix(start, "{") || tl_span_has_prefix(start, "["))
    read_json(reader->import, page);
  else
    tl_ftrace_reader_read(reader, take_text, page);
}

static bool
import_stream(TlImport *import, GInputStream *stream, GError **error)
{
  g_auto(TlFtraceReader) reader = {0};
  Page page = {0};

  tl_lines_init(&page.lines, stream, import->cancellable);
  tl_ftrace_reader_init(&reader, import);
  while (find_block(&page))
    read_block(&reader, &page);
  tl_builder_set_format(import->builder, "systrace HTML");
  tl_builder_problem(import->builder, "truncated", page.is_cut,
                     _("The page ends inside its trace data, at line %llu."),
                     (unsigned long long)page.lines.number);

  bool is_read = tl_lines_finish(&page.lines, error);
  tl_lines_clear(&page.lines);
  if (is_read && page.has_json && reader.tally.n_events == 0)
    return true;
  return is_read && tl_ftrace_reader_finish(&reader, error);
}

const TlFormat tl_format_systrace = {.recognise_stream = recognise, .import_stream = import_stream};
