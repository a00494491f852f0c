/* The builder's state, shared by the files that implement it. */
#pragma once

#include "base/map.h"
#include "build/builder.h"
#include "build/draft.h"

/* A track as importers know it. Finishing turns it into drafts. */
typedef struct {
  /* Slices and samples wait here to be put in order. Other rows are already in their final form. */
  TlTable staged;

  /* Of those other rows. One that never ends waits until its source's end is known. */
  gint64 last_ts;
  bool unordered;
  TlBuffer open_rows;

  TlKind kind;
  TlOwner owner;
  TlStringId name;
  /* TlDraft pointers. */
  GPtrArray *drafts;

  /* Of slices: a TlSortKey for each of their flow events, and a writer for merged arguments. */
  TlBuffer flows;
  bool merges_args;
  bool continues;
  TlArgsWriter *args;

  /* Of samples. */
  bool triggered;
  guint source;
  gint64 period;
} TlStagedTrack;

typedef struct {
  TlNameRank name_rank;
  TlTrackId slices;
  TlTrackId states;
} TlThreadExtra;

/* Ids and keys, which mean something only within one source. */
typedef struct {
  guint index;
  gint64 shift;
  TlMap processes;
  TlMap threads;
  TlMap cpus;
  TlInterner keys;
  TlMap process_threads;
  TlMap tracks;
  TlKey first_key;
} TlSourceIds;

/* The numbers that are handed out source after source. */
typedef enum {
  TL_FIRST_UPID,
  TL_FIRST_UTID,
  TL_FIRST_KEY,
  TL_N_FIRSTS,
} TlFirst;

struct TlBuilder {
  TlTrace *trace;
  TlArena *staging;
  TlArgsWriter *args;
  TlSourceIds scope;
  GArray *sources;
  /* TL_N_FIRSTS numbers for each source. */
  TlBuffer source_firsts;

  TlBuffer processes;
  TlBuffer process_name_ranks;
  TlBuffer threads;
  TlBuffer thread_extras;

  /* TlStagedTrack pointers, by id. */
  GPtrArray *tracks;
  TlStagedTrack *async;
  TlTable keyed_slices;
  TlBuffer flow_points;

  TlInterner frames;
  TlBuffer stacks;
  TlMap stack_ids;
  /* Arrays of TlFrameId. */
  TlInterner places;
  struct TlBinaries *binaries;

  /* While finishing. Once it is cancelled, each step may leave its work undone. */
  GCancellable *cancellable;

  GMutex problem_lock;
  GHashTable *problems;
  TlBuffer losses;
};

static inline TlStagedTrack *
tl_builder_staged_track(const TlBuilder *builder, TlTrackId track)
{
  return builder->tracks->pdata[track];
}

/* What has no end lasts until then. */
static inline gint64
tl_builder_track_end(const TlBuilder *builder, const TlStagedTrack *track)
{
  return g_array_index(builder->sources, TlSource, track->source).end;
}

void tl_source_ids_clear(TlSourceIds *scope);
const TlSource *tl_builder_source_of(const TlBuilder *builder, TlFirst kind, guint32 number);

void tl_builder_report_bad_time(TlBuilder *builder);

/* Moves a row's time onto the trace's clock and widens the trace to hold the row. Returns false,
 * and reports it, if the row is out of range. */
static inline bool
tl_builder_accept_time(TlBuilder *builder, gint64 *ts, gint64 dur)
{
  TlTrace *trace = builder->trace;

  dur = MAX(dur, 0);
  if (G_UNLIKELY(__builtin_add_overflow(*ts, builder->scope.shift, ts) || *ts < -TL_MAX_TIME ||
                 *ts > TL_MAX_TIME || dur > TL_MAX_TIME - *ts)) {
    tl_builder_report_bad_time(builder);
    return false;
  }
  trace->start = MIN(trace->start, *ts);
  trace->end = MAX(trace->end, *ts + dur);
  return true;
}

/* A copy that lives as long as the trace. */
gpointer tl_builder_keep(TlBuilder *builder, gconstpointer bytes, gsize size);

TlStagedTrack *tl_staged_track_new(TlKind kind, TlOwner owner, TlStringId name);
void tl_staged_track_free(TlStagedTrack *track);
/* Adds a draft that has the track's owner and name. */
TlDraft *tl_staged_track_add_draft(TlStagedTrack *track, TlKind kind, TlArena *arena);

/* The steps of finishing, in their order. Those that take a track run on many threads at once. */
void tl_finish_sources(TlBuilder *builder);
void tl_finish_clocks(TlBuilder *builder);
void tl_finish_stacks(TlBuilder *builder);
void tl_finish_keyed_slices(TlBuilder *builder);
void tl_finish_sample_periods(TlBuilder *builder);
void tl_finish_slices(TlBuilder *builder, TlStagedTrack *track);
void tl_finish_async_slices(TlBuilder *builder, TlStagedTrack *track);
void tl_finish_samples(TlBuilder *builder, TlStagedTrack *track);
void tl_finish_series(TlBuilder *builder, TlStagedTrack *track);
void tl_finish_joins(TlBuilder *builder);
void tl_finish_identities(TlBuilder *builder);
void tl_finish_flows(TlBuilder *builder);
void tl_finish_problems(TlBuilder *builder);
