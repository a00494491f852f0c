#include "sql/result.h"

TlResult *
tl_result_new(const char *const *columns)
{
  TlResult *result = g_new0(TlResult, 1);

  result->columns = g_strdupv((GStrv)columns);
  result->n_columns = g_strv_length(result->columns);
  result->texts = tl_arena_new();
  return result;
}

void
tl_result_free(TlResult *result)
{
  g_strfreev(result->columns);
  tl_buffer_clear(&result->values);
  tl_arena_free(result->texts);
  g_free(result);
}

void
tl_result_add(TlResult *result, const TlValue *row)
{
  for (guint i = 0; i < result->n_columns; i++) {
    TlValue value = row[i];

    if (value.type == TL_VALUE_TEXT) {
      gsize size = strlen(value.text) + 1;
      value.text = memcpy(tl_arena_alloc(result->texts, size), value.text, size);
    }
    *tl_buffer_push(&result->values, TlValue) = value;
  }
  result->n_rows++;
}
