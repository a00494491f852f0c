/* Writes rows as an aligned table, CSV or JSON. Whatever the text in them holds, it is only text
 * to a terminal and to a spreadsheet. */
#pragma once

#include "sql/result.h"

#include <gio/gio.h>
#include <stdbool.h>

typedef enum {
  TL_ROWS_TABLE,
  TL_ROWS_CSV,
  TL_ROWS_JSON,
} TlRowFormat;

typedef struct TlRowWriter TlRowWriter;

/* @columns are their names, ending in NULL. @cancellable can be NULL. */
TlRowWriter *tl_row_writer_new(GOutputStream *stream, TlRowFormat format,
                               const char *const *columns, GCancellable *cancellable);
void tl_row_writer_free(TlRowWriter *writer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlRowWriter, tl_row_writer_free)

/* @row has a value for each column. */
bool tl_row_writer_add(TlRowWriter *writer, const TlValue *row, GError **error);
/* Writes what is left. The stream stays open. */
bool tl_row_writer_finish(TlRowWriter *writer, GError **error);

/* All of the above, for rows that are already in memory. */
bool tl_write_result(const TlResult *result, GOutputStream *stream, TlRowFormat format,
                     GCancellable *cancellable, GError **error);
