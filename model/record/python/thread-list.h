/* Lists the threads of all interpreters of a process. */
#pragma once

#include "record/python/runtime.h"
#include "record/recording.h"

typedef struct {
  guint64 interpreter;
  /* The address of its PyThreadState, and its pthread_t. */
  guint64 state;
  guint64 id;
  TlGilState gil;
  /* It cannot have run Python since the previous listing. */
  bool is_unchanged;
} TlListedThread;

/* All zeros before the first listing. */
typedef struct {
  guint64 last_holder;
  guint64 switches;
} TlGilHistory;

/* Fills @threads with those that run Python or hold a GIL, the main interpreter's last. Fails if
 * the list changed meanwhile, or is not what the layout describes. */
bool tl_python_list_threads(const TlPythonRuntime *runtime, TlRemote *remote, GArray *threads);
/* Sets is_unchanged, after each listing. */
void tl_python_mark_unchanged(const TlPythonRuntime *runtime, TlRemote *remote, GArray *threads,
                              TlGilHistory *history);

#define TL_N_TID_PLACES 4

/* The @place-th guess at the kernel's id of the thread, as its own process knows it, or 0. */
int tl_python_read_tid(TlPythonHeap heap, const TlListedThread *thread, int place);
