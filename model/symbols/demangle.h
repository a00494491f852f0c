/* Makes the names of C++ and Rust functions readable. */
#pragma once

#include <glib.h>

/* Returns NULL if @symbol is not mangled, or if it would expand past 16 KiB. A C++ name has its
 * parameters, which tell overloads apart, but no return type. */
char *tl_demangle(const char *symbol);
