/* The paths that a trace was loaded from. Each is shifted as one, and has its own notes. */
#pragma once

#include "store/trace.h"

typedef struct {
  /* Its first source, with the span and the doubt of them all. */
  TlSource source;
  /* Of all its sources, in hexadecimal. It is empty if the load did not ask for fingerprints. */
  char fingerprint[65];
} TlInput;

/* TlInput items, whose text is the trace's. An input that added nothing is left out. */
GArray *tl_list_inputs(const TlTrace *trace);

/* The fingerprint of several things together, which is its own for one. It sorts them first. */
char *tl_combine_fingerprints(const char **fingerprints, gsize count);
