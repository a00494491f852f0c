/* Rows of values, held in memory. Once it is filled, any thread can read it. */
#pragma once

#include "base/memory.h"
#include "sql/value.h"

typedef struct {
  /* Their names, ending in NULL. */
  GStrv columns;
  guint n_columns;
  gsize n_rows;
  /* There were more rows than were asked for. */
  bool truncated;

  TlBuffer values;
  TlArena *texts;
} TlResult;

TlResult *tl_result_new(const char *const *columns);
void tl_result_free(TlResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlResult, tl_result_free)

/* Copies a value for each column, with its text. */
void tl_result_add(TlResult *result, const TlValue *row);

static inline const TlValue *
tl_result_row(const TlResult *result, gsize row)
{
  return tl_buffer_items(&result->values, const TlValue) + row * result->n_columns;
}
