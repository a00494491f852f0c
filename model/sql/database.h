/* SQL over a trace. It can neither change the trace nor reach a file.
 *
 * A database belongs to one thread at a time and runs one query at a time; a trace can have any
 * number of them. Views and tables that a query creates last as long as the database. */
#pragma once

#include "sql/result.h"
#include "store/trace.h"

#include <gio/gio.h>

typedef struct TlDatabase TlDatabase;

/* Holds a reference to @trace. */
TlDatabase *tl_database_new(TlTrace *trace, GError **error);
void tl_database_free(TlDatabase *database);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlDatabase, tl_database_free)

/* Runs the statements, and returns up to @max_rows rows of the last one. It fails with
 * TL_ERROR_QUERY or G_IO_ERROR_CANCELLED. The result does not depend on the database. */
TlResult *tl_database_run(TlDatabase *database, const char *sql, gsize max_rows,
                          GCancellable *cancellable, GError **error);

/* The same, one row at a time. */
typedef struct TlQuery TlQuery;

TlQuery *tl_query_new(TlDatabase *database, const char *sql, GCancellable *cancellable,
                      GError **error);
void tl_query_free(TlQuery *query);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlQuery, tl_query_free)

/* Their names, ending in NULL. */
const char *const *tl_query_columns(const TlQuery *query);
/* Sets @row to values that last until the next call, or to NULL after the last row. A blob is
 * given as hexadecimal text. */
bool tl_query_next(TlQuery *query, const TlValue **row, GError **error);

/* The name and the number of rows of each table, without the cost of counting them in SQL. */
TlResult *tl_sql_count_rows(const TlTrace *trace);
