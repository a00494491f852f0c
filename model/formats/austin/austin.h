/* The Austin profiler's text. */
#pragma once

#include "formats/format.h"

extern const TlFormat tl_format_austin;
