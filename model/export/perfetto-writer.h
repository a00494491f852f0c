/* Writes a Perfetto trace as a stream, in memory that grows only with the live threads and CPUs.
 *
 * The stream is given whole packets, so a writer that is killed leaves a trace that opens. Calls
 * can come in any order of time. Times are nanoseconds and never negative. Text is UTF-8, can be
 * NULL, and need last only for the call. One thread at a time uses a writer. */
#pragma once

#include "store/args.h"

typedef struct TlPerfettoWriter TlPerfettoWriter;

TlPerfettoWriter *tl_perfetto_writer_new(GOutputStream *stream);
/* What was not flushed is lost. */
void tl_perfetto_writer_free(TlPerfettoWriter *writer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlPerfettoWriter, tl_perfetto_writer_free)

/* Writes all that is held back. After the stream's first error, nothing more is written and every
 * flush gives that error. */
bool tl_perfetto_writer_flush(TlPerfettoWriter *writer, GError **error);
bool tl_perfetto_writer_has_failed(const TlPerfettoWriter *writer);

/* Optional: makes the trace last so long, even where it has nothing. */
void tl_perfetto_writer_bounds(TlPerfettoWriter *writer, gint64 start, gint64 end);

/* Problems. They load back as rows of `problem`, and equal ones add up. */

/* How many samples are still to be written. If the last number is not 0, they load as lost. */
void tl_perfetto_writer_held_samples(TlPerfettoWriter *writer, guint64 count);
/* @kind is a lower-case identifier, and the message a sentence without the count. */
void tl_perfetto_writer_problem(TlPerfettoWriter *writer, const char *kind, guint64 count,
                                const char *message);

/* Tracks */

/* 0 is none. */
typedef guint32 TlPerfettoTrack;

typedef struct {
  /* A thread with pid 0 has no process, unless a process 0 was described before it. */
  gint32 pid;
  /* Only of a thread. */
  gint32 tid;
  const char *name;
  /* Only of a process. */
  const char *labels;
  gint32 sort_index;
} TlPerfettoTask;

/* Each returns the task's own track, which is the same for the same ids. The last name wins. */
TlPerfettoTrack tl_perfetto_writer_process(TlPerfettoWriter *writer, const TlPerfettoTask *process);
TlPerfettoTrack tl_perfetto_writer_thread(TlPerfettoWriter *writer, const TlPerfettoTask *thread);
/* Forgets the thread, and its process if it leads that. To describe either again makes another. */
void tl_perfetto_writer_end_thread(TlPerfettoWriter *writer, gint32 pid, gint32 tid);
/* A parent for the tracks that belong to a CPU. */
TlPerfettoTrack tl_perfetto_writer_cpu(TlPerfettoWriter *writer, gint32 cpu);
/* Each is always another track. @parent is one of the above, or 0. */
TlPerfettoTrack tl_perfetto_writer_track(TlPerfettoWriter *writer, TlPerfettoTrack parent,
                                         const char *name);
TlPerfettoTrack tl_perfetto_writer_counter_track(TlPerfettoWriter *writer, TlPerfettoTrack parent,
                                                 const char *name);
/* A clock that serves only to give slices their CPU times. It loads back as no counter. */
TlPerfettoTrack tl_perfetto_writer_cpu_clock(TlPerfettoWriter *writer, TlPerfettoTrack parent);
/* From layer 1 on, it is drawn as more of the track that had its first slice last before it. */
TlPerfettoTrack tl_perfetto_writer_layer(TlPerfettoWriter *writer, TlPerfettoTrack parent,
                                         const char *name, guint32 layer);

/* Backtraces and samples */

/* An inlined function is one more frame. A frame with no function is named by its address. */
typedef struct {
  const char *function;
  const char *module;
  const char *file;
  guint32 line;
  guint64 address;
  /* Optional, for naming it later: the module's build id, and the address less its offset there. */
  const char *build_id;
  gsize build_id_size;
  guint64 load_bias;
} TlPerfettoFrame;

typedef struct {
  /* The outermost comes first. */
  const TlPerfettoFrame *frames;
  gsize n_frames;
  /* Optional: the caller's own number for these frames, which spares looking at them again. */
  guint64 key;
} TlPerfettoStack;

/* If so, the next call needs only the stack's key, and not its frames. */
bool tl_perfetto_writer_knows_stack(const TlPerfettoWriter *writer, guint64 key);

/* Loads back as an integer argument of its sample. */
typedef struct {
  const char *name;
  guint64 value;
} TlPerfettoExtra;

/* One with no unit and no extras is a PerfSample. Any other is a StackSample, which Perfetto reads
 * from its version 58. */
typedef struct {
  gint64 ts;
  /* Negative if unknown. */
  gint32 cpu;
  gint32 pid;
  /* 0 is the idle task, and a negative one is unknown. */
  gint32 tid;
  TlPerfettoStack stack;
  const TlPerfettoExtra *extras;
  gsize n_extras;
  /* With no unit, it counts as one sample, and the two fields below are not read. */
  const char *unit;
  guint64 weight;
  /* Taken because something happened, and not by a clock. */
  bool triggered;
} TlPerfettoSample;

void tl_perfetto_writer_sample(TlPerfettoWriter *writer, const TlPerfettoSample *sample);

/* Slices, flows and counters */

typedef enum {
  TL_PERFETTO_BEGIN,
  /* Closes the innermost open begin of its track. */
  TL_PERFETTO_END,
  TL_PERFETTO_INSTANT,
} TlPerfettoEdge;

typedef struct {
  TlPerfettoEdge edge;
  gint64 ts;
  TlPerfettoTrack track;
  const char *name;
  const char *category;
  /* Their keys load back with "debug." in front. */
  const TlArg *args;
  gsize n_args;
  TlPerfettoStack stack;
  /* The ids of the flows that leave or pass here, and of those that end here. */
  const guint64 *flows;
  gsize n_flows;
  const guint64 *ending_flows;
  gsize n_ending_flows;
  /* Optional, and then on both edges: a slice's CPU time is how far this clock moves in it. */
  TlPerfettoTrack cpu_clock;
  gint64 cpu_clock_reading;
} TlPerfettoSlice;

void tl_perfetto_writer_slice(TlPerfettoWriter *writer, const TlPerfettoSlice *slice);
void tl_perfetto_writer_counter(TlPerfettoWriter *writer, TlPerfettoTrack track, gint64 ts,
                                double value);

/* The kernel's events. Those of one moment load back by CPU, and then in the order of the calls.
 * Tid 0 is the idle task, and a negative tid is unknown. */

/* A call for a CPU that is negative, or not below this, writes nothing. */
#define TL_PERFETTO_CPU_LIMIT 4096

typedef struct {
  gint64 ts;
  gint32 cpu;
  gint32 former_tid;
  const char *former_name;
  /* The kernel's letters, such as "S", "D" or "R+". NULL if unknown. */
  const char *former_state;
  gint32 next_tid;
  const char *next_name;
  /* On the kernel's scale, where 120 is the usual one, or TL_NO_PRIORITY. */
  gint32 next_priority;
} TlPerfettoSwitch;

/* Whether a switch can give that state. One that it cannot is written as unknown. */
bool tl_perfetto_can_switch_to(const char *state);
void tl_perfetto_writer_switch(TlPerfettoWriter *writer, const TlPerfettoSwitch *change);

/* Something that @tid did on a CPU. */
typedef struct {
  gint64 ts;
  gint32 cpu;
  gint32 tid;
  /* It was really done by an interrupt that stopped @tid. */
  bool in_interrupt;
} TlPerfettoCause;

void tl_perfetto_writer_wakeup(TlPerfettoWriter *writer, TlPerfettoCause waker, gint32 tid,
                               const char *name);
/* Frees @tid, so that the kernel's next event for it is another thread's. */
void tl_perfetto_writer_end_task(TlPerfettoWriter *writer, TlPerfettoCause cause, gint32 tid);
/* Any other event. Of its arguments, reals become text and nulls are left out. */
void tl_perfetto_writer_event(TlPerfettoWriter *writer, TlPerfettoCause cause, const char *name,
                              const TlArg *args, gsize n_args);
