/* Names generated code for a recorder, from Intel's JIT API, jitdump files and perf maps.
 *
 * Times are CLOCK_MONOTONIC nanoseconds. One thread makes all calls, in time order.
 *
 * A runtime can write its jitdump file long after the code ran: Node does so for every 2 MB and at
 * its exit. So a sample is submitted, and comes back when its addresses can be looked up. Samples
 * wait on disk, and only the code that is alive is in memory. */
#pragma once

#include "symbols/frame.h"

/* Of code whose runtime reports no module. */
#define TL_JIT_MODULE "[jit]"

typedef struct TlJit TlJit;

typedef struct {
  /* Hands back a submitted sample, aligned for any type. Those of one process keep their order. */
  void (*sample_ready)(const void *sample, gsize size, gpointer data);
  /* Reports what was skipped, as a row of the `problem` table. */
  void (*problem)(const char *kind, guint64 count, const char *message, gpointer data);
  gpointer data;
} TlJitCallbacks;

TlJit *tl_jit_new(const TlJitCallbacks *callbacks, GError **error);
/* Removes the collector's files. */
void tl_jit_free(TlJit *jit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlJit, tl_jit_free)

/* Adds what makes a program load the collector. Like g_environ_setenv(), it takes the list. */
char **tl_jit_extend_environment(TlJit *jit, char **environment);

/* Tell it of every executable mapping, also those that a process had before it was attached to. */
void tl_jit_note_mapping(TlJit *jit, gint32 pid, const char *path);
/* These are for processes, and not for threads. */
void tl_jit_note_fork(TlJit *jit, gint32 parent, gint32 child, gint64 time);
void tl_jit_note_exec(TlJit *jit, gint32 pid, gint64 time);
void tl_jit_note_exit(TlJit *jit, gint32 pid);

/* For a sample with an address that no binary accounts for. Its bytes are the caller's own: resolve
 * the other addresses first, since the mappings may have changed by the time it is ready. That can
 * be during this call, or any later one. */
void tl_jit_submit(TlJit *jit, gint32 pid, gint64 time, const void *sample, gsize size);

/* Only within sample_ready(): the code at @address in that sample's process at its time. For a
 * return address, pass the byte before it. The frames and @module last until the next look-up. */
TlSourceFrames tl_jit_resolve(TlJit *jit, guint64 address, const char **module);

/* Hands back the samples whose jitdump has been written by now. Call it a few times a second.
 * Returns how many still wait. */
guint64 tl_jit_catch_up(TlJit *jit);
/* Hands back all the samples that still wait, and reports the problems. */
void tl_jit_finish(TlJit *jit);
