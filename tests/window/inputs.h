/* Small traces for the window's tests. Times are in microseconds. */
#pragma once

#include <glib.h>

#define MICROSECONDS(count) ((gint64)(count)*1000)

/* A Chrome JSON trace in the making, with the kernel's text in it. */
typedef struct {
  GString *events;
  GString *kernel;
} Recording;

typedef struct {
  int pid;
  int tid;
  const char *name;
} Thread;

extern const Thread idle_thread;

Recording recording_new(void);
/* Returns the path, as test_write_file() does, and clears @recording. */
const char *recording_save(Recording *recording, const char *name);

void record_names(Recording *recording, Thread thread, const char *process);
/* @detail is an argument of the slice, or NULL. */
void record_slice(Recording *recording, Thread thread, const char *name, int from, int to,
                  const char *detail);
void record_flow(Recording *recording, Thread source, int from, Thread target, int to);
void record_switch(Recording *recording, int cpu, int ts, Thread old, const char *state,
                   Thread next);
void record_waking(Recording *recording, int cpu, int ts, Thread waker, Thread woken);

/* The usual trace, from 0 to 1000:
 *
 *   CPU 0           main 100-400
 *   CPU 1           worker 420-560, woken by main at 390; main 600-900
 *   server 10
 *     main 11       request 100-400 (parse 120-200, query 220-380 (fetch 240-300)),
 *                   request 600-900 (parse 620-700)
 *     worker 12     job 420-560, with a flow from query
 *   janitor 20      40 threads, "sweeper" 21 to 60, each with a "sweep" of 1 */
Recording record_server(void);
const char *write_server(const char *name);
void open_server(void);
