/* Turns what was staged into the finished trace, one track to a thread. */
#include "base/error.h"
#include "base/memory-watch.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "build/builder-private.h"

#include <glib/gi18n-lib.h>

/* How often the moving of a draft's lanes gives back the memory that it has read. */
#define LANES_BETWEEN_DISCARDS (1 << 16)

typedef struct {
  TlBuilder *builder;
  /* The largest tracks go first, so that no thread is left alone with one at the end. */
  const TlSortKey *order;
} Finishing;

static void
finish_track(gsize index, gpointer data)
{
  const Finishing *finishing = data;
  TlBuilder *builder = finishing->builder;
  TlStagedTrack *track = tl_builder_staged_track(builder, finishing->order[index].row);

  if (g_cancellable_is_cancelled(builder->cancellable))
    return;

  if (track == builder->async)
    tl_finish_async_slices(builder, track);
  else if (track->kind == TL_KIND_SLICE)
    tl_finish_slices(builder, track);
  else if (track->kind == TL_KIND_SAMPLE)
    tl_finish_samples(builder, track);
  else
    tl_finish_series(builder, track);

  for (guint i = 0; i < track->drafts->len; i++)
    tl_draft_end_layer(track->drafts->pdata[i], builder->trace);
  if (track->args)
    tl_args_flush(track->args);
  tl_table_clear(&track->staged);
  tl_buffer_clear(&track->flows);
}

/* The sort keys of a track are many times the size of its packed rows. */
static void
expect_sorting(const TlBuilder *builder, const TlSortKey *order)
{
  guint n_at_once = tl_parallel_threads();
  gsize n_rows = 0;

  for (guint i = 0; i < builder->tracks->len && n_at_once > 0; i++) {
    const TlStagedTrack *track = tl_builder_staged_track(builder, order[i].row);

    if (track->kind == TL_KIND_SLICE || track->kind == TL_KIND_SAMPLE || track->unordered) {
      n_rows += track->staged.n_rows;
      n_at_once--;
    }
  }
  tl_memory_watches_expect(n_rows * sizeof(TlSortKey));
}

static void
finish_tracks(TlBuilder *builder)
{
  guint n_tracks = builder->tracks->len;
  g_auto(TlBuffer) buffer = {0};
  TlSortKey *order = tl_buffer_extend(&buffer, n_tracks * sizeof *order);

  for (TlTrackId id = 0; id < n_tracks; id++) {
    TlStagedTrack *track = tl_builder_staged_track(builder, id);

    order[id] = (TlSortKey){-(gint64)track->staged.n_rows, 0, id};
    /* Made here, where no other thread makes one, so that its ids are always the same. */
    if (track->merges_args)
      track->args = tl_args_new_writer(builder->trace->args);
  }
  tl_sort_keys(order, n_tracks);
  expect_sorting(builder, order);
  tl_parallel_for(n_tracks, finish_track, &(Finishing){builder, order});
}

static void
continue_track(TlTrack *track, const TlDraft *draft_before)
{
  const TlTrack *before = &draft_before->track;

  if (track->kind == before->kind && memcmp(&track->owner, &before->owner, sizeof(TlOwner)) == 0) {
    track->name = before->name;
    track->layer = before->layer + draft_before->n_ended_layers;
  }
}

/* The drafts that have rows, in the order of their ids in the trace. */
static GPtrArray *
list_drafts(TlBuilder *builder)
{
  GPtrArray *drafts = g_ptr_array_new();

  for (guint i = 1; i <= builder->tracks->len; i++) {
    /* The async tracks, at index 0, come last. */
    const TlStagedTrack *track = tl_builder_staged_track(builder, i % builder->tracks->len);
    for (guint j = 0; j < track->drafts->len; j++) {
      TlDraft *draft = track->drafts->pdata[j];
      if (track->continues && drafts->len > 0)
        continue_track(&draft->track, drafts->pdata[drafts->len - 1]);
      if (draft->n_ended_layers > 0)
        g_ptr_array_add(drafts, draft);
    }
  }
  return drafts;
}

/* Makes a track of each of the draft's layers. Returns false if its rows cannot all be numbered. */
static bool
move_lanes(TlTrace *trace, TlTrack *tracks, TlDraft *draft)
{
  TlLanes *kind = &trace->kinds[draft->track.kind];
  TlTrack layer = draft->track;
  bool fits = true;

  draft->track.lanes = kind->lanes + kind->n_lanes;
  for (gsize i = 0; i < tl_buffer_count(&draft->lanes, TlLane); i++) {
    TlLane *lane = &kind->lanes[kind->n_lanes++];

    *lane = tl_buffer_items(&draft->lanes, TlLane)[i];
    if (lane->depth == 0) {
      layer.lanes = lane;
      tracks[trace->track_limit++] = layer;
      layer.layer++;
    }
    lane->track = trace->track_limit - 1;
    lane->first_id = kind->n_rows;
    tracks[lane->track].n_lanes++;
    fits &= g_uint_checked_add(&kind->n_rows, kind->n_rows, lane->n_rows);
    if ((i + 1) % LANES_BETWEEN_DISCARDS == 0)
      tl_buffer_discard(&draft->lanes, i * sizeof *lane);
  }
  tl_buffer_clear(&draft->lanes);
  return fits;
}

/* Gives each kind room for its lanes, and returns room for the tracks. */
static TlTrack *
allocate_tracks(TlTrace *trace, const GPtrArray *drafts)
{
  gsize n_lanes[TL_N_KINDS] = {0};
  gsize n_tracks = 0;

  for (guint i = 0; i < drafts->len; i++) {
    const TlDraft *draft = drafts->pdata[i];

    n_lanes[draft->track.kind] += tl_buffer_count(&draft->lanes, TlLane);
    n_tracks += draft->n_ended_layers;
  }
  for (TlKind kind = 0; kind < TL_N_KINDS; kind++)
    trace->kinds[kind].lanes = tl_arena_alloc(trace->arena, n_lanes[kind] * sizeof(TlLane));
  return tl_arena_alloc(trace->arena, (n_tracks + 1) * sizeof(TlTrack));
}

static bool
assemble_tracks(TlBuilder *builder, GError **error)
{
  TlTrace *trace = builder->trace;
  g_autoptr(GPtrArray) drafts = list_drafts(builder);
  TlTrack *tracks = allocate_tracks(trace, drafts);

  trace->tracks = tracks;
  trace->track_limit = 1;
  for (guint i = 0; i < drafts->len; i++) {
    TlDraft *draft = drafts->pdata[i];

    if (!move_lanes(trace, tracks, draft)) {
      g_set_error(error, TL_ERROR, TL_ERROR_LIMIT, _("a table has more than 4 billion rows"));
      return false;
    }
    if (draft->track.kind == TL_KIND_STATE)
      tl_builder_get_thread(builder, draft->track.owner.utid)->states = draft->track.lanes;
  }
  return true;
}

TlTrace *
tl_builder_finish(TlBuilder *builder, GCancellable *cancellable, GError **error)
{
  TlTrace *trace = builder->trace;

  builder->cancellable = cancellable;
  tl_finish_sources(builder);
  tl_table_seal(&trace->events);
  tl_table_seal(&trace->samples);

  tl_finish_stacks(builder);
  tl_finish_keyed_slices(builder);
  tl_args_flush_all(trace->args);
  tl_finish_sample_periods(builder);
  finish_tracks(builder);
  g_clear_pointer(&builder->staging, tl_arena_free);
  if (g_cancellable_set_error_if_cancelled(cancellable, error) || !assemble_tracks(builder, error))
    return NULL;
  tl_finish_joins(builder);
  tl_finish_identities(builder);
  tl_finish_flows(builder);
  tl_finish_problems(builder);
  return tl_trace_ref(trace);
}
