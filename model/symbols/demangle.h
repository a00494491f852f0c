/* Makes the names of C++ and Rust functions readable. */
#pragma once

#include <glib.h>

typedef enum {
  /* As perf shows it. */
  TL_DEMANGLE_NAME,
  /* A C++ name has its parameters too, but no return type. */
  TL_DEMANGLE_PARAMETERS,
} TlDemangling;

/* Returns NULL if @symbol is not mangled, or is past the limits in README.md. Any thread may call
 * it. It takes over SIGVTALRM. */
char *tl_demangle(const char *symbol, TlDemangling style);
