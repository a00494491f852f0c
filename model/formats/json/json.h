/* Chrome's Trace Event format, V8's .cpuprofile and speedscope's format. */
#pragma once

#include "formats/format.h"

extern const TlFormat tl_format_json;
