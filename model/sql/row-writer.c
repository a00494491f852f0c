#include "sql/row-writer.h"

#define FLUSH_SIZE (64 * 1024)
/* A table's columns are as wide as its first rows need, so that any number of rows can stream. */
#define MEASURED_ROWS 10000
/* A wider cell is written whole, but does not widen the other rows. */
#define MAX_COLUMN_WIDTH 100
#define COLUMN_GAP 2

typedef struct {
  gsize width;
  bool right_aligned;
} Layout;

struct TlRowWriter {
  GOutputStream *stream;
  GCancellable *cancellable;
  TlRowFormat format;
  GStrv columns;
  guint n_columns;
  guint64 n_rows;
  GString *out;
  GString *cell;
  /* A table's rows, until its layout is known. */
  TlResult *held;
  Layout *layout;
};

/* CSV and JSON */

static void
append_csv_text(GString *out, const char *text)
{
  /* Quotes tell the empty text from a null, and keep a spreadsheet that splits at semicolons or
   * tabs from finding a formula after one. */
  bool quoted = !*text || strpbrk(text, ",;\"\t\r\n");

  if (quoted)
    g_string_append_c(out, '"');
  if (tl_looks_like_formula(text))
    g_string_append_c(out, '\'');
  for (; *text; text = g_utf8_next_char(text)) {
    gunichar character = g_utf8_get_char(text);

    if (character == '"')
      g_string_append(out, "\"\"");
    else if (!tl_is_printable(character) && character != '\n' && character != '\t')
      g_string_append_printf(out, "\\u%04x", character);
    else
      g_string_append_unichar(out, character);
  }
  if (quoted)
    g_string_append_c(out, '"');
}

static void
append_csv_row(TlRowWriter *writer, const TlValue *row)
{
  for (guint i = 0; i < writer->n_columns; i++) {
    if (i > 0)
      g_string_append_c(writer->out, ',');
    if (row[i].type == TL_VALUE_TEXT)
      append_csv_text(writer->out, row[i].text);
    else if (row[i].type != TL_VALUE_NULL)
      tl_value_append(writer->out, row[i]);
  }
  g_string_append_c(writer->out, '\n');
}

/* json-glib's objects cannot hold two columns that share a name. */
static void
append_json_row(TlRowWriter *writer, const TlValue *row)
{
  g_string_append(writer->out, writer->n_rows ? ",\n  {" : "[\n  {");
  for (guint i = 0; i < writer->n_columns; i++) {
    if (i > 0)
      g_string_append(writer->out, ", ");
    tl_value_append_json(writer->out, tl_value_text(writer->columns[i]));
    g_string_append(writer->out, ": ");
    tl_value_append_json(writer->out, row[i]);
  }
  g_string_append_c(writer->out, '}');
}

/* Tables */

/* Leaves the value's text in writer->cell, and returns its width on a terminal. */
static gsize
format_cell(TlRowWriter *writer, TlValue value)
{
  gsize width = 0;

  g_string_truncate(writer->cell, 0);
  if (value.type != TL_VALUE_TEXT) {
    tl_value_append(writer->cell, value);
    return writer->cell->len;
  }

  tl_append_printable(writer->cell, value.text);
  for (const char *at = writer->cell->str; *at; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    if (!g_unichar_iszerowidth(character))
      width += g_unichar_iswide(character) ? 2 : 1;
  }
  return width;
}

static void
append_repeated(GString *out, char character, gsize count)
{
  while (count--)
    g_string_append_c(out, character);
}

static void
append_table_row(TlRowWriter *writer, const TlValue *row)
{
  gsize spaces = 0;

  for (guint i = 0; i < writer->n_columns; i++) {
    Layout layout = writer->layout[i];
    gsize width = format_cell(writer, row[i]);
    gsize padding = layout.width - MIN(width, layout.width);

    append_repeated(writer->out, ' ', spaces + (layout.right_aligned ? padding : 0));
    g_string_append_len(writer->out, writer->cell->str, writer->cell->len);
    spaces = COLUMN_GAP + (layout.right_aligned ? 0 : padding);
  }
  g_string_append_c(writer->out, '\n');
}

static Layout
measure_column(TlRowWriter *writer, guint column)
{
  gsize width = format_cell(writer, tl_value_text(writer->columns[column]));
  bool has_text = false;
  bool has_number = false;

  for (gsize row = 0; row < writer->held->n_rows; row++) {
    TlValue value = tl_result_row(writer->held, row)[column];
    gsize cell_width = format_cell(writer, value);

    width = MAX(width, cell_width);
    has_text |= value.type == TL_VALUE_TEXT;
    has_number |= value.type == TL_VALUE_INTEGER || value.type == TL_VALUE_REAL;
  }
  return (Layout){MIN(width, MAX_COLUMN_WIDTH), has_number && !has_text};
}

static void
append_header(TlRowWriter *writer, void (*append_row)(TlRowWriter *, const TlValue *))
{
  g_autofree TlValue *names = g_new(TlValue, writer->n_columns);

  for (guint i = 0; i < writer->n_columns; i++)
    names[i] = tl_value_text(writer->columns[i]);
  append_row(writer, names);
}

static void
release_held_rows(TlRowWriter *writer)
{
  for (guint i = 0; i < writer->n_columns; i++)
    writer->layout[i] = measure_column(writer, i);

  append_header(writer, append_table_row);
  for (guint i = 0; i < writer->n_columns; i++) {
    append_repeated(writer->out, ' ', i ? COLUMN_GAP : 0);
    append_repeated(writer->out, '-', writer->layout[i].width);
  }
  g_string_append_c(writer->out, '\n');

  for (gsize row = 0; row < writer->held->n_rows; row++)
    append_table_row(writer, tl_result_row(writer->held, row));
  g_clear_pointer(&writer->held, tl_result_free);
}

/* The writer */

TlRowWriter *
tl_row_writer_new(GOutputStream *stream, TlRowFormat format, const char *const *columns,
                  GCancellable *cancellable)
{
  TlRowWriter *writer = g_new0(TlRowWriter, 1);

  writer->stream = g_object_ref(stream);
  g_set_object(&writer->cancellable, cancellable);
  writer->format = format;
  writer->columns = g_strdupv((GStrv)columns);
  writer->n_columns = g_strv_length(writer->columns);
  writer->out = g_string_new(NULL);
  writer->cell = g_string_new(NULL);
  writer->layout = g_new0(Layout, writer->n_columns);

  if (writer->n_columns && format == TL_ROWS_TABLE)
    writer->held = tl_result_new(columns);
  if (writer->n_columns && format == TL_ROWS_CSV)
    append_header(writer, append_csv_row);
  return writer;
}

void
tl_row_writer_free(TlRowWriter *writer)
{
  g_object_unref(writer->stream);
  g_clear_object(&writer->cancellable);
  g_strfreev(writer->columns);
  g_string_free(writer->out, TRUE);
  g_string_free(writer->cell, TRUE);
  g_clear_pointer(&writer->held, tl_result_free);
  g_free(writer->layout);
  g_free(writer);
}

static bool
flush(TlRowWriter *writer, GError **error)
{
  bool written = g_output_stream_write_all(writer->stream, writer->out->str, writer->out->len, NULL,
                                           writer->cancellable, error);

  g_string_truncate(writer->out, 0);
  return written;
}

bool
tl_row_writer_add(TlRowWriter *writer, const TlValue *row, GError **error)
{
  if (writer->held && writer->n_rows == MEASURED_ROWS)
    release_held_rows(writer);

  if (writer->held)
    tl_result_add(writer->held, row);
  else if (writer->format == TL_ROWS_TABLE)
    append_table_row(writer, row);
  else if (writer->format == TL_ROWS_CSV)
    append_csv_row(writer, row);
  else
    append_json_row(writer, row);

  writer->n_rows++;
  return writer->out->len < FLUSH_SIZE || flush(writer, error);
}

bool
tl_row_writer_finish(TlRowWriter *writer, GError **error)
{
  if (writer->held)
    release_held_rows(writer);
  if (writer->format == TL_ROWS_JSON)
    g_string_append(writer->out, writer->n_rows ? "\n]\n" : "[]\n");
  return flush(writer, error);
}

bool
tl_write_result(const TlResult *result, GOutputStream *stream, TlRowFormat format,
                GCancellable *cancellable, GError **error)
{
  g_autoptr(TlRowWriter) writer =
      tl_row_writer_new(stream, format, (const char *const *)result->columns, cancellable);

  for (gsize row = 0; row < result->n_rows; row++)
    if (!tl_row_writer_add(writer, tl_result_row(result, row), error))
      return false;
  return tl_row_writer_finish(writer, error);
}
