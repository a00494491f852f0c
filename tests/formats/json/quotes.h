/* These tests write JSON with apostrophes for its quotes, to keep it readable in C. */
#pragma once

#include "support/traces.h"

char *test_json(const char *text);
TlTrace *test_load_json(const char *text);
void test_assert_json_refused(const char *text, const char *pattern);

/* See support/cuts.h. A part that is refused must be told where it ends. */
void test_cut_json(const char *text);
