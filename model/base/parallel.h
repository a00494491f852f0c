/* Work on every core, with results that do not depend on how many there are. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TL_PARALLEL_MAX_THREADS 32

/* The number of processors, unless the environment sets TRACELANE_THREADS. */
guint tl_parallel_threads(void);

/* Calls @job once for each index below @count, and returns when all are done. */
void tl_parallel_for(gsize count, void (*job)(gsize index, gpointer data), gpointer data);

/* A worker goes round these stages with one piece of the input, on any thread. There are at most
 * TL_PARALLEL_MAX_THREADS of them. */
typedef struct {
  gpointer (*new_worker)(gpointer data);
  GDestroyNotify free_worker;
  /* Gives the worker the next piece, or returns false. One thread at a time. It must not wait for
   * a commit, which may be the same thread's to do. */
  bool (*take)(gpointer worker, gpointer data);
  /* Runs beside every other stage, so it touches only the worker. */
  void (*work)(gpointer worker);
  /* On the calling thread, in the order of taking; it can run beside @take. After it returns
   * false, no other piece is committed. */
  bool (*commit)(gpointer worker, gpointer data);
  /* 0 for as many as there are. */
  guint max_threads;
  /* Optional. Follows each commit that returned true, unless a later one has returned false: in
   * the same order, one thread at a time, and beside later commits. */
  void (*settle)(gpointer worker);
} TlPipeline;

void tl_pipeline_run(const TlPipeline *pipeline, gpointer data);
