/* The rows of the args table: the values of each set that a slice, event or sample refers to. */
#pragma once

#include "sql/schema.h"

#include <gio/gio.h>

guint64 tl_sql_count_args(const TlTrace *trace);

/* Numbers the rows, by filling @sets with TlSqlArgSet items. */
bool tl_sql_list_arg_sets(const TlTrace *trace, TlBuffer *sets, GCancellable *cancellable,
                          GError **error);
TlSqlRows tl_sql_rows_of_arg_sets(const TlBuffer *sets);

/* Makes the values of one set the only rows. @id can be any number. */
void tl_sql_narrow_args(TlSqlRow *row, gint64 id);

/* Also brings row->set up to date. */
const TlArg *tl_sql_arg(TlSqlRow *row);
