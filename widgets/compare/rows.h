/* A comparison as the rows of a table. */
#pragma once

#include "analysis/compare/comparison.h"
#include "analysis/inspect/rows.h"

/* A row for each name that has @filter in it, with the largest change first: of self, or if
 * @by_total, of the total. It belongs on a worker thread. */
TlRowSource *tl_change_rows_new(TlComparison *comparison, bool by_total, const char *filter);

/* Where the timelines show the heaviest call of a row. */
void tl_change_rows_get_items(const TlRowSource *rows, guint32 row, TlItem items[TL_N_SIDES]);
