/* What things are called on screen. Each returns a new string. */
#pragma once

#include "store/trace.h"

/* An id as it is shown after @name. NULL if there is none, or if the name already has it. */
char *tl_describe_id(const char *name, gint64 id);
/* "worker 812" */
char *tl_describe_thread(const TlTrace *trace, TlUtid utid);
char *tl_describe_process(const TlTrace *trace, TlUpid upid);
/* "CPU 3" */
char *tl_describe_cpu(gint32 cpu);
/* Its thread or CPU, and its own name. */
char *tl_describe_track(const TlTrace *trace, TlTrackId id);
/* "Waiting for a CPU" for "R". */
char *tl_describe_state(const char *state);
/* A slice's name, a scheduled thread, a state in words or a counter's value. */
char *tl_describe_item(const TlTrace *trace, TlItem item);
/* The formats of its sources, each once. */
char *tl_describe_formats(const TlTrace *trace);
