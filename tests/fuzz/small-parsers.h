/* The parsers of what is not a trace. */
#pragma once

#include "targets.h"

void fuzz_event_filter(const FuzzTarget *target, const char *text, gsize size);
void fuzz_time(const FuzzTarget *target, const char *text, gsize size);
void fuzz_notes(const FuzzTarget *target, const char *bytes, gsize size);
/* The first byte chooses among the collector's file, a jitdump and a perf map. */
void fuzz_jit_file(const FuzzTarget *target, const char *bytes, gsize size);
