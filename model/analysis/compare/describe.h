/* Changes in words, for the window and the command line alike. */
#pragma once

#include "analysis/compare/comparison.h"

/* "+1.20 ms" */
TlQuantity tl_format_change(double amount, const char *unit);
/* "+12.5%", "new" or "gone", for what tl_change_growth() returns. It has no use for @unit. */
TlQuantity tl_format_growth(double growth, const char *unit);
/* Returns "9.60 ms before, 10.8 ms after: +1.20 ms (+12.5%)". */
char *tl_describe_change(TlChange change, const char *unit);
/* Returns "300.0 ms from 1.20 s", and says so if it has only some tracks. */
char *tl_describe_range(const TlScope *scope);

/* Returns a line for each thing that could make the figures mislead. */
GStrv tl_comparison_caveats(const TlComparison *comparison);
