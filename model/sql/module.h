/* The one SQLite module behind every table. */
#pragma once

#include "sql/search.h"

#include <sqlite3.h>

/* Creates the scope's table. The scope must outlive the connection. Returns SQLite's status. */
int tl_sql_create_table(sqlite3 *connection, TlSqlScope *scope);
/* Creates extract_arg(). */
int tl_sql_create_functions(sqlite3 *connection, const TlTrace *trace);
