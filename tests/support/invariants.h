/* What store/trace.h promises of a trace, whatever it was loaded from. */
#pragma once

#include "store/trace.h"

/* Reads every row, string and argument, and aborts where a promise is broken. */
void test_assert_invariants(const TlTrace *trace);
