/* Makes the names of C++ and Rust functions readable. */
#pragma once

#include "build/builder.h"

/* Interns the readable form of @symbol, or @symbol itself if it has none. Returns 0 for NULL and
 * for an empty string. */
TlStringId tl_xctrace_function_name(TlBuilder *builder, const char *symbol);
