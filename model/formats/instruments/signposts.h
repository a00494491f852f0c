/* Turns signposts into slices. */
#pragma once

#include "formats/instruments/schema.h"

typedef struct {
  TlBuilder *builder;
  /* A run has several tables of signposts, whose filters overlap. */
  TlInterner distinct;
  TlBuffer sightings;
} TlXctraceSignposts;

void tl_xctrace_signposts_init(TlXctraceSignposts *signposts, TlBuilder *builder);
void tl_xctrace_signposts_clear(TlXctraceSignposts *signposts);

/* The rows of a table come together, and @table tells it from the others. */
void tl_xctrace_signposts_add(TlXctraceSignposts *signposts, guint table, TlXctraceRow row);
