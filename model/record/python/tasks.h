/* What the kernel knows of a Python thread. */
#pragma once

#include "record/recording.h"

/* A process in a container knows its threads by other ids than we do. This returns a table from its
 * ids to ours, for all of its threads. */
GHashTable *tl_python_map_tids(int pid);

typedef struct {
  int pid;
  int tid;
  /* Of the file that has the state, or -1. */
  int descriptor;
} TlPythonTask;

TlActivity tl_python_task_read_activity(TlPythonTask *task);
void tl_python_task_clear(TlPythonTask *task);
