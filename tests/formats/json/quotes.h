/* These tests write JSON with apostrophes for its quotes, to keep it readable in C. */
#pragma once

#include "support/traces.h"

char *test_json(const char *text);
TlTrace *test_load_json(const char *text);
void test_assert_json_refused(const char *text, const char *pattern);

/* Cuts the text at every offset. Each part must be refused with a place, or else have a problem
 * and, for @sql, no row that the whole lacks. Returns the most rows that a part had. */
guint test_cut_json(const char *text, const char *sql);
