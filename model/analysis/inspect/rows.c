#include "analysis/inspect/rows.h"

#include <math.h>

void
tl_cell_scratch_clear(TlCellScratch *scratch)
{
  g_string_free(scratch->text, TRUE);
  tl_buffer_clear(&scratch->args);
}

TlRowSource *
tl_rows_new(const TlRowSource *description)
{
  TlRowSource *rows = g_atomic_rc_box_new(TlRowSource);

  *rows = *description;
  rows->columns = g_memdup2(rows->columns, rows->n_columns * sizeof *rows->columns);
  return rows;
}

static TlValue
get_result_cell(gconstpointer result, guint32 row, guint column, TlCellScratch *scratch)
{
  return tl_result_row(result, row)[column];
}

TlRowSource *
tl_rows_of_result(TlResult *result, const TlShownAs *types, gint64 origin)
{
  g_autofree TlRowColumn *columns = g_new(TlRowColumn, result->n_columns);

  for (guint i = 0; i < result->n_columns; i++)
    columns[i] = (TlRowColumn){result->columns[i], types[i]};
  return tl_rows_new(&(TlRowSource){columns, result->n_columns, result->n_rows, get_result_cell,
                                    result, (GDestroyNotify)tl_result_free, origin});
}

TlRowSource *
tl_rows_ref(TlRowSource *rows)
{
  return g_atomic_rc_box_acquire(rows);
}

static void
clear_rows(gpointer data)
{
  TlRowSource *rows = data;

  if (rows->free_data)
    rows->free_data(rows->data);
  g_free((gpointer)rows->columns);
}

void
tl_rows_unref(TlRowSource *rows)
{
  g_atomic_rc_box_release_full(rows, clear_rows);
}

void
tl_append_shortened(GString *out, const char *text, gsize max_size)
{
  if (strnlen(text, max_size) < max_size) {
    tl_append_printable(out, text);
    return;
  }

  g_autofree char *start = g_strndup(text, g_utf8_prev_char(text + max_size) - text);
  tl_append_printable(out, start);
  g_string_append(out, "…");
}

static void
append_number(GString *out, const TlRowSource *rows, TlShownAs type, TlValue value)
{
  bool whole = value.type == TL_VALUE_INTEGER;
  double number = whole ? (double)value.integer : value.real;
  gint64 since_origin;

  if (type == TL_AS_COUNT && whole && value.integer >= 0)
    g_string_append(out, tl_format_count(value.integer).text);
  else if (type == TL_AS_DURATION && isfinite(number))
    g_string_append(out, tl_format_duration(number).text);
  else if (type == TL_AS_TIME && whole &&
           !__builtin_sub_overflow(value.integer, rows->origin, &since_origin))
    g_string_append(out, tl_format_time(since_origin, 1).text);
  else if (type == TL_AS_SHARE)
    g_string_append(out, tl_format_percent(number).text);
  else if (type == TL_AS_WEIGHT)
    g_string_append(out, tl_format_weight(number, rows->unit).text);
  else
    tl_value_append(out, value);
}

void
tl_rows_append_cell(const TlRowSource *rows, guint32 row, guint column, gsize max_size,
                    GString *out)
{
  g_auto(TlCellScratch) scratch = TL_CELL_SCRATCH_INIT;
  TlValue value = tl_rows_get(rows, row, column, &scratch);

  if (value.type == TL_VALUE_TEXT)
    tl_append_shortened(out, value.text, max_size);
  else if (value.type == TL_VALUE_REAL && rows->columns[column].format)
    g_string_append(out, rows->columns[column].format(value.real, rows->unit).text);
  else if (value.type != TL_VALUE_NULL && rows->columns[column].type != TL_AS_BAR)
    append_number(out, rows, rows->columns[column].type, value);
}
