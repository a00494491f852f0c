/* Slow work off the main thread, where only the latest request matters. */
#pragma once

#include <gio/gio.h>

typedef struct {
  /* On a worker thread. It returns NULL, with or without an error, if it has no result. */
  gpointer (*run)(gpointer input, GCancellable *cancellable, GError **error);
  /* Either can be NULL. */
  GDestroyNotify free_input;
  GDestroyNotify free_result;
  /* On the main thread, unless the job was cancelled. It takes @result. */
  void (*done)(gpointer owner, gpointer result, const GError *error);
} TlJob;

/* Cancels the job in @slot, if any, and starts another, which takes @input. The slot is NULL again
 * by the time @job's done() is called. An owner cancels its slots when it is disposed. */
void tl_job_start(GCancellable **slot, const TlJob *job, gpointer input, gpointer owner);
void tl_job_cancel(GCancellable **slot);

/* Frees something that is as large as a trace on a worker thread. @data can be NULL. */
void tl_job_discard(gpointer data, GDestroyNotify destroy);
