#include "analysis/inspect/rows.h"
#include "sql/row-writer.h"

/* Ends the cell that began at @start. A spreadsheet drops a leading quote and looks behind it. */
static void
end_cell(GString *out, gsize start, bool is_text, bool is_last)
{
  const char *cell = out->str + start;

  if (is_text && tl_looks_like_formula(cell + (*cell == '"')))
    g_string_insert_c(out, (gssize)start, '\'');
  g_string_append_c(out, is_last ? '\n' : '\t');
}

void
tl_rows_append_titles(const TlRowSource *rows, GString *out)
{
  for (guint column = 0; column < rows->n_columns; column++) {
    gsize start = out->len;

    tl_append_printable(out, rows->columns[column].title);
    end_cell(out, start, true, column + 1 == rows->n_columns);
  }
}

void
tl_rows_append_lines(const TlRowSource *rows, GBytes *order, guint32 first, guint32 end,
                     GString *out)
{
  g_auto(TlCellScratch) scratch = TL_CELL_SCRATCH_INIT;

  for (guint32 place = first; place < end; place++) {
    for (guint column = 0; column < rows->n_columns; column++) {
      guint32 row = tl_order_row(order, place);
      gsize start = out->len;

      tl_rows_append_cell(rows, row, column, G_MAXINT, out);
      end_cell(out, start, tl_rows_get(rows, row, column, &scratch).type == TL_VALUE_TEXT,
               column + 1 == rows->n_columns);
    }
  }
}

bool
tl_rows_write_csv(const TlRowSource *rows, GBytes *order, GOutputStream *stream, GError **error)
{
  g_autofree const char **titles = g_new0(const char *, rows->n_columns + 1);
  g_autofree TlValue *values = g_new(TlValue, rows->n_columns);
  g_autofree TlCellScratch *scratches = g_new(TlCellScratch, rows->n_columns);
  bool written = true;

  for (guint column = 0; column < rows->n_columns; column++) {
    titles[column] = rows->columns[column].title;
    scratches[column] = (TlCellScratch)TL_CELL_SCRATCH_INIT;
  }

  g_autoptr(TlRowWriter) writer = tl_row_writer_new(stream, TL_ROWS_CSV, titles, NULL);
  for (guint32 place = 0; written && place < rows->n_rows; place++) {
    for (guint column = 0; column < rows->n_columns; column++)
      values[column] = tl_rows_get(rows, tl_order_row(order, place), column, &scratches[column]);
    written = tl_row_writer_add(writer, values, error);
  }
  for (guint column = 0; column < rows->n_columns; column++)
    tl_cell_scratch_clear(&scratches[column]);
  return written && tl_row_writer_finish(writer, error);
}
