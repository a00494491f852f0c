#include "checks.h"

char *
shown_rows(const TlRowSource *rows, GBytes *order)
{
  GString *text = g_string_new(NULL);

  if (rows && rows->n_rows > 0) {
    tl_rows_append_lines(rows, order, 0, rows->n_rows, text);
    g_string_truncate(text, text->len - 1);
  }
  return g_strdelimit(g_string_free(text, FALSE), "\t", '|');
}
