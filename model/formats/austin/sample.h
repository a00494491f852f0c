/* One thread at one tick, whether it was read from text or from MOJO. */
#pragma once

#include "build/builder.h"

/* Also for a function whose name Austin could not read, and left empty. */
#define TL_AUSTIN_UNKNOWN_NAME "<unknown>"

typedef struct {
  gint64 pid;
  gint64 interpreter;
  gint64 tid;
  TlStackId stack;
  /* It has one of the two or, in Austin's full mode, both. */
  bool has_time;
  bool has_memory;
  gint64 microseconds;
  gint64 bytes;
  bool idle;
} TlAustinSample;

TlSample tl_austin_convert_sample(TlBuilder *builder, const TlAustinSample *sample);
