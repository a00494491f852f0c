#pragma once

#include "store/trace.h"

/* The names from the outermost slice to @slice, each after a ";". Returns a new string. */
char *stack_of_slice(const TlTrace *trace, TlItem slice);
