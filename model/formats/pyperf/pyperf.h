/* What BCC's PyPerf prints. */
#pragma once

#include "formats/format.h"

extern const TlFormat tl_format_pyperf;
