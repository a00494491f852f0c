/* Runs tracelane-cli record as a user would, in the test's own folder. */
#pragma once

#include "traces.h"

#include <gio/gio.h>
#include <linux/perf_event.h>

#define OUTPUT_NAME "out.pftrace"

/* Gives each stack's frames, outermost first and joined by semicolons, as the table `calls`. */
#define WITH_CALLS                                                                                 \
  "with recursive calls(stack_id, path) as ("                                                      \
  " select stack.id, name from stack join frame on frame.id = frame_id where parent_id is null"    \
  " union all select stack.id, path || ';' || name from calls"                                     \
  " join stack on parent_id = stack_id join frame on frame.id = frame_id) "

/* Sets errno if not. */
bool may_open_event(const struct perf_event_attr *attributes);
/* Skips the test, and returns true, if the kernel does not let this user take samples. */
bool skip_unless_sampling(void);

/* Starts a shell script, in which "$RECORD" records into OUTPUT_NAME and "$WORKLOAD" is the program
 * of workload.c. It has pipes for its input, output and errors. */
GSubprocess *start_script(const char *script);
/* Reads a line of its output that is a number. */
int read_number(GSubprocess *script);
/* Closes its input and waits. Fails the test unless it ends with @status, and the rest of its
 * output and its errors match these patterns with * and ?. */
void finish_script(GSubprocess *script, int status, const char *output, const char *errors);
void run_script(const char *script, int status, const char *output, const char *errors);

TlTrace *load_recording(void);
/* Waits until the file that is being written has a sample. */
void wait_for_samples(void);
gint64 query_number(TlTrace *trace, const char *sql);
