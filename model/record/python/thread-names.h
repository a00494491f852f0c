/* Reads the names that the threading module has for its threads. */
#pragma once

#include "record/python/objects.h"

/* All zeros before the first read. */
typedef struct {
  /* The address of the module, and how many modules there were when it was last looked for. */
  guint64 threading;
  guint64 n_modules;
} TlThreadingModule;

/* Returns a table from pthread_t to name. */
GHashTable *tl_python_read_thread_names(TlPythonHeap heap, guint64 interpreter,
                                        TlThreadingModule *module);
