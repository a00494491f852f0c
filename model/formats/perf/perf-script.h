/* What `perf script` prints, with or without call graphs. */
#pragma once

#include "formats/format.h"

extern const TlFormat tl_format_perf_script;
