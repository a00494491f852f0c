/* Makes the names of C++ and Rust functions readable. */
#pragma once

#include <glib.h>

typedef enum {
  /* As perf shows it. */
  TL_DEMANGLE_NAME,
  /* A C++ name has its parameters too, but no return type. */
  TL_DEMANGLE_PARAMETERS,
} TlDemangling;

/* Returns NULL if @symbol is not mangled, if it would expand past 16 KiB, or after a tenth of a
 * second of CPU time. For that it takes over SIGVTALRM. */
char *tl_demangle(const char *symbol, TlDemangling style);
