/* The builder gives meaning to what an importer reads: identity, pairing, nesting and order are
 * worked out here, once for every format.
 *
 * Rows can be added in any order; ties keep the order of adding. One thread at a time uses the
 * builder, except where a function says otherwise. Times are nanoseconds. A row whose time is
 * out of range is dropped and counted as a problem. */
#pragma once

#include "store/trace.h"

#include <gio/gio.h>

typedef struct TlBuilder TlBuilder;

TlBuilder *tl_builder_new(void);
void tl_builder_free(TlBuilder *builder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlBuilder, tl_builder_free)

/* Starts the rows of one input. Its ids and keys are its own, and @shift is added to its times. */
void tl_builder_begin_source(TlBuilder *builder, const char *name, gint64 shift);
/* Names the current source's format for the user, such as "CTF 1.8". */
void tl_builder_set_format(TlBuilder *builder, const char *format);
/* For a format that says what its times count from. */
void tl_builder_set_clock(TlBuilder *builder, TlClock clock);
/* The current source, for the loader to say where it came from. It moves at the next. */
TlSource *tl_builder_get_source(TlBuilder *builder);

/* Makes the trace reach @ts, even if no row does. */
void tl_builder_reach_time(TlBuilder *builder, gint64 ts);

/* Returns the trace, ready to draw. Afterwards the builder can only be freed. */
TlTrace *tl_builder_finish(TlBuilder *builder, GCancellable *cancellable, GError **error);

/* Text */

/* Invalid UTF-8 and NULs become U+FFFD. The empty string has an id like any other. */
TlStringId tl_builder_string(TlBuilder *builder, const char *text, gsize size);
/* The same for a C string. NULL gives 0. */
TlStringId tl_builder_text(TlBuilder *builder, const char *text);
const char *tl_builder_get_string(TlBuilder *builder, TlStringId id);

/* Stands for the bytes that identify an async operation or a flow. Never 0. */
typedef guint32 TlKey;
TlKey tl_builder_key(TlBuilder *builder, const void *bytes, gsize size);

/* The trace's arguments, for making more writers (on any thread), and the builder's own writer. */
TlArgs *tl_builder_args(TlBuilder *builder);
TlArgsWriter *tl_builder_args_writer(TlBuilder *builder);

/* Problems. Any thread can report one. */

/* @kind is a lower-case identifier, and the message a translated sentence that says what is
 * missing. Reports with the same kind and message add up, so leave the count out of the text. */
void tl_builder_problem(TlBuilder *builder, const char *kind, guint64 count, const char *format,
                        ...) G_GNUC_PRINTF(4, 5);
/* Marks on the timeline where a problem lost data. */
void tl_builder_mark_loss(TlBuilder *builder, gint64 ts, gint32 cpu);

/* Processes and threads */

/* The process that has @pid now, made if there is none. */
TlUpid tl_builder_process(TlBuilder *builder, gint64 pid);
/* Always another process, which takes over @pid unless that is TL_NO_ID. */
TlUpid tl_builder_new_process(TlBuilder *builder, gint64 pid);

/* The thread that has @tid now, where tids are unique in the system; made if there is none. */
TlUtid tl_builder_thread(TlBuilder *builder, gint64 tid);
/* The same, but 0 if there is none. */
TlUtid tl_builder_find_thread(TlBuilder *builder, gint64 tid);
/* The thread @tid of one process. It adopts a thread with that tid whose process is unknown, and
 * a new one takes over @tid. */
TlUtid tl_builder_process_thread(TlBuilder *builder, TlUpid upid, gint64 tid);
/* Always another thread, which takes over @tid unless that is TL_NO_ID. @upid can be 0. */
TlUtid tl_builder_new_thread(TlBuilder *builder, TlUpid upid, gint64 tid);
/* Frees the thread's tid, so that its next use is another thread. */
void tl_builder_end_thread(TlBuilder *builder, TlUtid utid);
void tl_builder_set_thread_process(TlBuilder *builder, TlUtid utid, TlUpid upid);
/* Returns TL_IDLE_UTID, and makes that thread exist. The functions above never return it. */
TlUtid tl_builder_idle_thread(TlBuilder *builder);

/* The last name from the best source wins. */
typedef enum {
  TL_NAME_GUESSED,
  TL_NAME_OBSERVED,
  TL_NAME_LISTED,
  TL_NAME_DECLARED,
} TlNameRank;

void tl_builder_name_process(TlBuilder *builder, TlUpid upid, TlStringId name, TlNameRank rank);
void tl_builder_name_thread(TlBuilder *builder, TlUtid utid, TlStringId name, TlNameRank rank);

/* For reading, and for setting what affects only the display. They move when another is made. */
TlProcess *tl_builder_get_process(TlBuilder *builder, TlUpid upid);
TlThread *tl_builder_get_thread(TlBuilder *builder, TlUtid utid);

/* Tracks. These are the builder's own ids: the finished trace drops the tracks that are empty,
 * adds layers, and numbers them afresh. */

/* The track of slices or counter values with that owner and name, made if there is none. */
TlTrackId tl_builder_track(TlBuilder *builder, TlKind kind, TlOwner owner, TlStringId name);
/* Always another track. */
TlTrackId tl_builder_new_track(TlBuilder *builder, TlKind kind, TlOwner owner, TlStringId name);
/* For a track that is described after it was first used. */
void tl_builder_describe_track(TlBuilder *builder, TlTrackId track, TlOwner owner, TlStringId name);
/* Makes a track of slices a further layer of the one made before it, if they have one owner. */
void tl_builder_continue_track(TlBuilder *builder, TlTrackId track);
/* The thread's main track of slices. */
TlTrackId tl_builder_thread_track(TlBuilder *builder, TlUtid utid);

/* Slices */

typedef enum {
  /* Has its duration: 0 for an instant, negative if it never ends. */
  TL_PHASE_WHOLE,
  TL_PHASE_BEGIN,
  /* Closes the innermost open begin of the same name, or else the innermost. Its arguments are
   * merged into the slice's. With nothing open, it is dropped and counted as a problem. */
  TL_PHASE_END,
} TlPhase;

typedef struct {
  TlPhase phase;
  gint64 ts;
  gint64 dur;
  TlStringId name;
  TlStringId category;
  TlArgsId args;
  TlStackId stack;
  /* The CPU time of a whole slice, or the thread's CPU clock at a begin or an end. */
  bool has_thread_time;
  gint64 thread_time;
} TlSliceEvent;

void tl_builder_add_slice(TlBuilder *builder, TlTrackId track_id, const TlSliceEvent *event);
/* Pairs by @key and not by track. The slice goes on the track of its begin. */
void tl_builder_add_keyed_slice(TlBuilder *builder, TlTrackId track, TlKey key,
                                const TlSliceEvent *event);
/* Pairs and nests by @key. Each outermost slice, with all inside it, goes on the first free one
 * of the tracks called @group in the process @upid (or 0) of its begin. With no @group, they are
 * named after that slice. */
void tl_builder_add_async_slice(TlBuilder *builder, TlUpid upid, TlStringId group, TlKey key,
                                const TlSliceEvent *event);

/* Flows */

/* Which slice of its track a flow event belongs to. */
typedef enum {
  /* The latest to start that contains the time, ends included; or else the last that started. */
  TL_BIND_ENCLOSING,
  /* The first that starts at or after the time. */
  TL_BIND_NEXT,
  /* The one that starts, or ends, at the time; among several, the one with the event's name. */
  TL_BIND_STARTING,
  TL_BIND_ENDING,
} TlBinding;

typedef enum {
  /* Adds a row from the flow's current slice to this one. */
  TL_FLOW_ARRIVES = 1 << 0,
  /* Makes this slice the current one. Without TL_FLOW_ARRIVES, it starts the flow afresh. */
  TL_FLOW_LEAVES = 1 << 1,
  /* Arriving with no flow to arrive from is no problem. */
  TL_FLOW_MAY_START = 1 << 2,
  /* Frees the key. */
  TL_FLOW_TERMINATES = 1 << 3,
} TlFlowRole;

typedef struct {
  gint64 ts;
  TlBinding binding;
  TlStringId slice_name;
  TlFlowRole role;
  TlKey key;
  /* Optional. An arrival whose key is unknown joins the latest flow started with this one. */
  TlKey loose_key;
} TlFlowEvent;

/* Events take effect in time order. One with no slice or no start is counted as a problem. */
void tl_builder_add_flow(TlBuilder *builder, TlTrackId track, const TlFlowEvent *event);

/* Counters and scheduling. A @dur can be TL_OPEN. */

void tl_builder_add_counter(TlBuilder *builder, TlTrackId track, gint64 ts, double value);
void tl_builder_add_sched(TlBuilder *builder, gint32 cpu, gint64 ts, gint64 dur, TlUtid utid,
                          TlStringId end_state, gint32 priority);
void tl_builder_add_state(TlBuilder *builder, TlUtid utid, gint64 ts, gint64 dur, TlStringId state,
                          gint32 cpu, TlUtid waker);

/* A row of the event table. A source adds its events in time order. */
void tl_builder_add_event(TlBuilder *builder, gint64 ts, TlStringId name, gint32 cpu, TlUtid utid,
                          TlArgsId args);
/* The same, and it is also drawn as a mark on its thread, or else on its CPU. */
void tl_builder_add_marked_event(TlBuilder *builder, gint64 ts, TlStringId name, gint32 cpu,
                                 TlUtid utid, TlArgsId args);

/* Backtraces and samples */

/* Equal frames and equal stacks share an id. A frame with no name is named by its address. */
TlFrameId tl_builder_frame(TlBuilder *builder, const TlFrame *frame);
/* @frame called from @parent, which is 0 for the outermost. */
TlStackId tl_builder_stack(TlBuilder *builder, TlStackId parent, TlFrameId frame);

typedef struct {
  /* Can be TL_NO_TIME. */
  gint64 ts;
  TlUtid utid;
  gint32 cpu;
  double weight;
  /* "ns", "us", "ms", "s", "bytes", "cycles", "samples" or an event's name. */
  TlStringId unit;
  TlStackId stack;
  TlArgsId args;
  /* Taken because something happened and not by a clock, so it stands for no stretch of time. */
  bool triggered;
} TlSample;

void tl_builder_add_sample(TlBuilder *builder, const TlSample *sample);
