/* Turns the thread-state table into thread states, and works out from it what each core ran. */
#pragma once

#include "formats/instruments/schema.h"

/* All zeros is an empty one. */
typedef struct {
  /* The rows wait here for the end, since they can come in any order. */
  TlBuffer spans;
} TlXctraceThreadStates;

void tl_xctrace_thread_states_add(TlXctraceThreadStates *states, TlBuilder *builder,
                                  TlXctraceRow row);
void tl_xctrace_thread_states_finish(TlXctraceThreadStates *states, TlBuilder *builder);
void tl_xctrace_thread_states_clear(TlXctraceThreadStates *states);
