/* Samples the threads of one process that runs CPython. */
#pragma once

#include "record/python/runtime.h"
#include "record/python/stacks.h"

/* What all processes share. */
typedef struct {
  TlRecording *recording;
  TlRemote *remote;
  TlPythonStacks *stacks;
  /* The time that the samples of this tick stand for, or 0 to count them. */
  gint64 period;
  /* The native sampler runs too. It lags behind, so it alone says when a thread has ended. */
  bool is_shared;
} TlPythonTools;

typedef struct TlPythonProcess TlPythonProcess;

TlPythonProcess *tl_python_process_new(const TlPythonTools *tools, int pid,
                                       const TlPythonRuntime *runtime);
/* Ends the slice of the GIL's holder, and frees @process. */
void tl_python_process_close(TlPythonProcess *process, gint64 now);

/* Fails without an error once the interpreter is gone, and with one if it is an unknown build. */
bool tl_python_process_sample(TlPythonProcess *process, gint64 now, GError **error);
