/* Short ways to build a trace with no file. Times are nanoseconds. */
#pragma once

#include "build/builder.h"

/* A builder with one source. */
TlBuilder *test_builder_new(void);
/* Frees the builder. */
TlTrace *test_builder_finish(TlBuilder *builder);

/* Named threads and processes, made on first use. */
TlUtid test_thread(TlBuilder *builder, gint64 pid, gint64 tid);

void test_add_slice(TlBuilder *builder, TlTrackId track, const char *name, gint64 ts, gint64 dur);
void test_add_edge(TlBuilder *builder, TlTrackId track, TlPhase phase, const char *name, gint64 ts);
/* @frames are joined by semicolons, outermost first. */
TlStackId test_stack(TlBuilder *builder, const char *frames);
