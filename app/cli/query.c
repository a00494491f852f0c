#include "loading.h"
#include "sql/database.h"

#include <glib/gi18n-lib.h>

static bool
query_error(GError **error)
{
  g_prefix_error(error, "SQL: ");
  return false;
}

static bool
print_rows(const TlInvocation *invocation, TlQuery *query, GError **error)
{
  g_autoptr(TlRowWriter) writer =
      tl_row_writer_new(invocation->output, invocation->format, tl_query_columns(query), NULL);
  const TlValue *row;

  while (tl_query_next(query, &row, error)) {
    if (!row)
      return tl_row_writer_finish(writer, error) || tl_output_error(error);
    if (!tl_row_writer_add(writer, row, error))
      return tl_output_error(error);
  }
  return query_error(error);
}

static bool
run_query(const TlInvocation *invocation, GError **error)
{
  g_autoptr(TlTrace) trace = tl_invocation_load(invocation, error);
  if (!trace)
    return false;

  g_autoptr(TlDatabase) database = tl_database_new(trace, error);
  g_autoptr(TlQuery) query =
      database ? tl_query_new(database, invocation->argument, NULL, error) : NULL;
  return query ? print_rows(invocation, query, error) : query_error(error);
}

const TlCommand tl_command_query = {
    .name = "query",
    .arguments = N_("TRACE… SQL"),
    .summary = N_("Run SQL over the tables of a trace"),
    .has_last_argument = true,
    .prints_rows = true,
    .run = run_query,
};
