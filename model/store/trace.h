/* A loaded trace. It never changes, so any thread can read it with no lock. */
#pragma once

#include "base/interner.h"
#include "store/args.h"
#include "store/lane.h"

typedef struct {
  gint64 pid;
  TlStringId name;
  /* These two affect only the display. */
  TlStringId labels;
  gint32 sort_index;
} TlProcess;

typedef struct {
  gint64 tid;
  TlStringId name;
  TlUpid upid;
  gint32 sort_index;
  /* Its lane of states, or NULL. */
  const TlLane *states;
} TlThread;

/* What a track belongs to: a thread, a process or a CPU, or none of them. */
typedef struct {
  TlUtid utid;
  TlUpid upid;
  gint32 cpu;
} TlOwner;

#define TL_OWNER_THREAD(id) ((TlOwner){.utid = (id), .cpu = TL_NO_CPU})
#define TL_OWNER_PROCESS(id) ((TlOwner){.upid = (id), .cpu = TL_NO_CPU})
#define TL_OWNER_CPU(number) ((TlOwner){.cpu = (number)})
#define TL_OWNER_NONE ((TlOwner){.cpu = TL_NO_CPU})

typedef struct {
  TlKind kind;
  /* For samples and calls, their unit. A thread's main track has no name. */
  TlStringId name;
  /* A thread's track has the thread's process as well. */
  TlOwner owner;
  /* Slices that overlap without nesting spread over tracks with consecutive ids, whose layers
   * count from 0. They are drawn as one. */
  guint32 layer;
  bool async;
  /* One lane for each depth, and at least one. No lane is empty. */
  const TlLane *lanes;
  guint32 n_lanes;
} TlTrack;

typedef struct {
  TlStringId name;
  TlStringId module;
  TlStringId file;
  /* These two are 0 if unknown. */
  guint32 line;
  guint64 address;
} TlFrame;

typedef struct {
  /* Lower than the stack's own id. */
  TlStackId parent;
  TlFrameId frame;
  guint32 depth;
  /* The first stack that goes through the same functions, whatever the addresses and lines. */
  TlStackId path;
} TlStack;

typedef struct {
  const char *kind;
  guint64 count;
  const char *message;
} TlProblem;

/* The kind of the problems of sources that are in doubt. */
#define TL_PROBLEM_CLOCKS "clocks_unknown"

/* A moment at which data is known to be missing. */
typedef struct {
  gint64 ts;
  gint32 cpu;
} TlLoss;

/* What a trace says about its times. All zeros is nothing. */
typedef struct {
  bool counts_from_1970;
  /* Whether it gives the time, before any shift, at which CLOCK_MONOTONIC read 0. */
  bool knows_monotonic;
  gint64 monotonic_zero;
  /* Equal for traces of the same boot, or NULL. */
  const char *boot_id;
} TlClock;

/* One of the files or trace folders that the trace was loaded from. */
typedef struct {
  const char *name;
  const char *format;
  /* The index of the path that led to it. A folder or an archive can hold several sources. */
  guint input;
  /* As in load/fingerprint.h, if the load asked for it; else NULL. */
  const char *fingerprint;
  bool has_scheduling;

  /* Its span, with the shift added. Both are 0 unless it is timed. */
  bool timed;
  gint64 start;
  gint64 end;
  TlClock clock;
  gint64 shift;
  /* The user chose the shift, even if that is 0. */
  bool aligned;
  /* Nothing says that its clock agrees with that of the other sources. */
  bool in_doubt;
  /* The shift that is right if it was timed with CLOCK_MONOTONIC. */
  bool has_suggestion;
  gint64 suggested_shift;
} TlSource;

static inline bool
tl_sources_overlap(const TlSource *a, const TlSource *b)
{
  return a->timed && b->timed && a->start <= b->end && b->start <= a->end;
}

/* A tracer's records, in time order within each source. */
enum {
  TL_EVENT_TS,
  TL_EVENT_NAME,
  TL_EVENT_CPU,
  TL_EVENT_UTID,
  TL_EVENT_ARGS,
  TL_N_EVENT_COLUMNS,
};

/* Samples, in the order of their file. */
enum {
  TL_SAMPLE_TS,
  TL_SAMPLE_UTID,
  TL_SAMPLE_CPU,
  /* A real. */
  TL_SAMPLE_WEIGHT,
  TL_SAMPLE_UNIT,
  TL_SAMPLE_STACK,
  TL_SAMPLE_ARGS,
  TL_N_SAMPLE_COLUMNS,
};

/* Flows between slice ids, in the order of TL_FLOW_FROM. */
enum {
  TL_FLOW_FROM,
  TL_FLOW_TO,
  TL_N_FLOW_COLUMNS,
};

typedef struct {
  TlLane *lanes;
  guint32 n_lanes;
  guint32 n_rows;
} TlLanes;

typedef struct {
  /* The first and last moment of anything in the trace; both 0 unless it is timed. */
  gint64 start;
  gint64 end;
  bool timed;

  /* Each of these arrays is indexed by id. Its item 0 is blank, and is included in its limit. */
  const TlProcess *processes;
  guint32 process_limit;
  const TlThread *threads;
  guint32 thread_limit;
  const TlTrack *tracks;
  guint32 track_limit;
  const TlFrame *frames;
  /* For each frame, the first one that is in the same function. */
  const TlFrameId *functions;
  guint32 frame_limit;
  const TlStack *stacks;
  guint32 stack_limit;
  /* Thread TL_IDLE_UTID always has its place, but exists only if this is set. */
  bool has_idle_thread;

  TlLanes kinds[TL_N_KINDS];
  TlTable events;
  TlTable samples;
  TlTable flows;
  /* The same flows, in the order of TL_FLOW_TO. */
  TlTable flows_by_target;
  TlArgs *args;

  const TlProblem *problems;
  guint32 n_problems;
  /* In time order. */
  const TlLoss *losses;
  guint32 n_losses;
  const TlSource *sources;
  guint32 n_sources;

  TlInterner strings;
  TlArena *arena;
} TlTrace;

/* An empty trace, for the builder to fill. */
TlTrace *tl_trace_new(void);
TlTrace *tl_trace_ref(TlTrace *trace);
void tl_trace_unref(TlTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlTrace, tl_trace_unref)

/* Valid UTF-8, or NULL for id 0. */
static inline const char *
tl_trace_string(const TlTrace *trace, TlStringId id)
{
  return tl_interner_get(&trace->strings, id).bytes;
}

/* Returns 0 if the trace has no such string. */
TlStringId tl_trace_find_string(const TlTrace *trace, const char *text);

/* The row of that kind with that id, or no item. */
TlItem tl_trace_item(const TlTrace *trace, TlKind kind, guint32 id);

/* Whether its slices say more about where the time went than its samples. Slices that belong to no
 * thread, such as the holder of a lock, do not. */
bool tl_trace_leads_with_slices(const TlTrace *trace);
