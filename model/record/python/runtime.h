/* Finds CPython in a process, and tells which version it is. */
#pragma once

#include "record/python/objects.h"

typedef struct {
  TlPythonLayout layout;
  int minor;
  /* Addresses of the pointer to the newest interpreter, and of the type of code objects. */
  guint64 interpreters;
  guint64 code_type;
  /* Addresses of the GIL and of two pointers, or 0 where each interpreter has a GIL. 3.6 shows only
   * the holder. */
  guint64 gil;
  guint64 gil_holder;
  guint64 main_interpreter;
} TlPythonRuntime;

/* Remembers which files hold an interpreter. */
typedef struct TlPythonFinder TlPythonFinder;

TlPythonFinder *tl_python_finder_new(void);
void tl_python_finder_free(TlPythonFinder *finder);

/* Fails without an error if the process has no Python now. TL_ERROR_UNSUPPORTED is final, while
 * another error may pass, as when the program is still being loaded. */
bool tl_python_finder_find(TlPythonFinder *finder, TlRemote *remote, int pid,
                           TlPythonRuntime *runtime, GError **error);

/* False once the process has ended or executes another program. */
bool tl_python_runtime_is_present(const TlPythonRuntime *runtime, TlRemote *remote);

/* For a known version whose memory does not look as the table says. */
void tl_python_runtime_refuse(const TlPythonRuntime *runtime, int code, GError **error);
