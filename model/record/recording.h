/* What samplers report into. It streams to a Perfetto trace, and is used by one thread. Times are
 * nanoseconds of CLOCK_MONOTONIC. Strings are copied, and need not be valid UTF-8. Nothing here
 * fails: the recorder learns of a write error when it flushes. */
#pragma once

#include "export/perfetto-writer.h"
#include "record/clock.h"
#include "symbols/build-id.h"

typedef struct TlRecording TlRecording;

TlRecording *tl_recording_new(GOutputStream *stream);
void tl_recording_free(TlRecording *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlRecording, tl_recording_free)

/* Processes and threads. Each call writes, so make it only for a new or changed name. */

void tl_recording_name_process(TlRecording *self, int pid, const char *name);
void tl_recording_name_thread(TlRecording *self, int pid, gint64 tid, const char *name);
/* Frees what is kept for the thread, and for its process if the ids are equal. */
void tl_recording_end_thread(TlRecording *self, int pid, gint64 tid);

/* Frames and stacks. Equal ones share an id, which is never 0. A frame costs hashing its strings,
 * and a stack one look-up of two integers, so keep frame ids from tick to tick. */

typedef struct {
  /* Each can be NULL or 0. A frame with no name is shown as its address. */
  const char *name;
  const char *module;
  const char *file;
  guint32 line;
  guint64 address;
  /* For naming it later: the module's build, and the address less its offset in that file. */
  const TlBuildId *build_id;
  guint64 load_bias;
} TlRecordedFrame;

/* Of the frame that stands for the outer calls of a stack that was too deep. */
#define TL_TRUNCATION_NAME "[truncated]"

guint32 tl_recording_frame(TlRecording *self, const TlRecordedFrame *frame);
/* @frame called from the stack @parent, which is 0 for the outermost. */
guint32 tl_recording_stack(TlRecording *self, guint32 parent, guint32 frame);

/* To bound its memory, the recording forgets all ids once it has many. That happens only between
 * ticks, and changes this number: ids that were kept under another number are void. */
guint tl_recording_get_generation(TlRecording *self);

/* Samples and slices */

typedef enum {
  TL_GIL_UNKNOWN,
  TL_GIL_HELD,
  TL_GIL_NOT_HELD,
} TlGilState;

typedef enum {
  TL_ACTIVITY_UNKNOWN,
  TL_ACTIVITY_RUNNING,
  TL_ACTIVITY_IDLE,
} TlActivity;

typedef struct {
  gint64 ts;
  int pid;
  gint64 tid;
  /* Negative if unknown. */
  int cpu;
  /* The innermost frame's stack, or 0. */
  guint32 stack;
  TlGilState gil;
  TlActivity activity;
  /* The time that it stands for, or 0 to count it as one sample. */
  gint64 period;
} TlRecordedSample;

void tl_recording_add_sample(TlRecording *self, const TlRecordedSample *sample);
/* Says how many samples wait to be added, so that a recording that is cut short reports them. */
void tl_recording_hold_samples(TlRecording *self, guint64 count);

/* Slices on the track called @track of a process. An end closes the track's last begin. */
void tl_recording_begin_slice(TlRecording *self, int pid, const char *track, gint64 ts,
                              const char *name);
void tl_recording_end_slice(TlRecording *self, int pid, const char *track, gint64 ts);

/* Becomes a row of the problem table, and is printed when the recording ends. @kind is a lower-case
 * identifier, and @message a translated sentence without the count. Equal reports add up. */
void tl_recording_count_problem(TlRecording *self, const char *kind, guint64 count,
                                const char *message);

/* For the kernel's events, which need no ids. */
TlPerfettoWriter *tl_recording_get_writer(TlRecording *self);

/* The rest is for the recorder. */

typedef struct {
  char *kind;
  char *message;
  guint64 count;
  guint64 count_written;
} TlRecordedProblem;

/* Call it between ticks. */
void tl_recording_bound_memory(TlRecording *self);
bool tl_recording_flush(TlRecording *self, GError **error);
guint64 tl_recording_count_samples(TlRecording *self);
/* Of TlRecordedProblem, in the order of their first reports. */
const GArray *tl_recording_get_problems(TlRecording *self);
