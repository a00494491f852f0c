/* The options --from and --to. */
#pragma once

#include "analysis/scope.h"
#include "times.h"

extern const GOptionEntry tl_range_options[];

/* The range that they gave, or else the whole trace. Fails with an error of wrong usage. */
TlScope *tl_range_scope(TlTrace *trace, GError **error);
