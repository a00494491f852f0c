/* The Common Trace Format, versions 1.8 and 2. */
#pragma once

#include "formats/format.h"

extern const TlFormat tl_format_ctf;
