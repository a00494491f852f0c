/* The Austin profiler's binary format. */
#pragma once

#include "formats/format.h"

extern const TlFormat tl_format_mojo;
