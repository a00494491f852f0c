#pragma once

#include "store/trace.h"

/* A trace with about @size rows in each large table, from the test's seed. Its values are few, so
 * that rows often tie, and they include NULLs and text that looks like a number. */
TlTrace *test_random_trace(guint size, guint n_sources);
