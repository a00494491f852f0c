/* Makes a trace from records written as text, with no file format in between. */
#pragma once

#include "build/records.h"

/* One stream. Each line is "TS CPU NAME KEY=VALUE...", where a value is a number or a word. The
 * key "@tid" is the record's own tid and not a field. */
typedef struct {
  TlTracer tracer;
  const char *lines;
} TestScript;

TlTrace *test_run_scripts(const TestScript *scripts, gsize n_scripts);
TlTrace *test_run_script(TlTracerKind kind, const char *lines);
