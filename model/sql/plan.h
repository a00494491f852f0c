/* Tells SQLite which comparisons and which order a search takes on, and what that costs. */
#pragma once

#include "sql/search.h"

#include <sqlite3.h>

/* For xBestIndex. Returns SQLite's status. */
int tl_sql_plan(const TlSqlScope *scope, sqlite3_index_info *info);
/* For xFilter: sets the filter and the order of @search. Returns false if no row can pass. */
bool tl_sql_plan_apply(TlSqlSearch *search, int number, const char *text, int n_values,
                       sqlite3_value **values);
