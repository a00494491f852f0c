/* Samples, and the flame charts that are made from them. */
#include "base/sort.h"
#include "build/builder-private.h"

#include <glib/gi18n-lib.h>

/* A thread that was not sampled for this many periods was not running in between. */
#define GAP_PERIODS 3
/* How many of each thread's gaps go into the estimate of the period. */
#define GAPS_MEASURED 4096
/* Two bytes can name a stack of any depth. A chart may have this many calls for each sample, and
 * its share of so many more. */
#define CALLS_A_SAMPLE 1024
#define SPARE_CALLS ((gsize)1 << 23)

enum {
  STAGED_TS,
  STAGED_SAMPLE,
  N_STAGED_COLUMNS,
};

static TlStagedTrack *
sample_track(TlBuilder *builder, const TlSample *sample)
{
  guint32 identity[] = {TL_KIND_SAMPLE, sample->utid, sample->unit, sample->triggered};
  guint32 *id =
      tl_map_slot(&builder->scope.tracks, tl_builder_key(builder, identity, sizeof identity));

  if (!*id) {
    *id =
        tl_builder_new_track(builder, TL_KIND_SAMPLE, TL_OWNER_THREAD(sample->utid), sample->unit);
    tl_builder_staged_track(builder, *id)->triggered = sample->triggered;
    tl_table_init(&tl_builder_staged_track(builder, *id)->staged, builder->staging,
                  N_STAGED_COLUMNS);
  }
  return tl_builder_staged_track(builder, *id);
}

void
tl_builder_add_sample(TlBuilder *builder, const TlSample *sample)
{
  TlTable *samples = &builder->trace->samples;
  gint64 ts = sample->ts;

  if (ts != TL_NO_TIME) {
    if (!tl_builder_accept_time(builder, &ts, 0))
      return;

    gint64 *staged = tl_table_append(&sample_track(builder, sample)->staged);
    staged[STAGED_TS] = ts;
    staged[STAGED_SAMPLE] = samples->n_rows;
  }

  gint64 *row = tl_table_append(samples);
  row[TL_SAMPLE_TS] = ts;
  row[TL_SAMPLE_UTID] = sample->utid;
  row[TL_SAMPLE_CPU] = sample->cpu;
  row[TL_SAMPLE_WEIGHT] = tl_cell_from_real(sample->weight);
  row[TL_SAMPLE_UNIT] = sample->unit;
  row[TL_SAMPLE_STACK] = sample->stack;
  row[TL_SAMPLE_ARGS] = (gint64)sample->args;
}

/* Replaces the content of @buffer with the first @count staged samples, in time order. */
static const TlSortKey *
sort_samples(const TlTable *staged, guint32 count, TlBuffer *buffer)
{
  buffer->size = 0;
  TlSortKey *keys = tl_buffer_extend(buffer, count * sizeof *keys);

  for (guint32 row = 0; row < count; row++)
    keys[row] = (TlSortKey){.major = tl_table_get(staged, STAGED_TS, row),
                            .row = tl_table_get(staged, STAGED_SAMPLE, row)};
  tl_sort_keys(keys, count);
  return keys;
}

static void
append_gaps(const TlTable *staged, TlBuffer *gaps)
{
  g_auto(TlBuffer) buffer = {0};
  guint32 count = MIN(staged->n_rows, GAPS_MEASURED);
  const TlSortKey *keys = sort_samples(staged, count, &buffer);

  for (guint32 i = 1; i < count; i++) {
    if (keys[i].major > keys[i - 1].major)
      *tl_buffer_push(gaps, TlSortKey) = (TlSortKey){.major = keys[i].major - keys[i - 1].major};
  }
}

/* A thread that seldom runs says little about the sampler's period, so it is the median gap of all
 * the threads that one sampler sampled. */
static void
set_period(TlBuilder *builder, const TlSortKey *tracks, gsize n_tracks)
{
  g_auto(TlBuffer) gaps = {0};

  for (gsize i = 0; i < n_tracks; i++)
    append_gaps(&tl_builder_staged_track(builder, tracks[i].row)->staged, &gaps);

  gsize n_gaps = tl_buffer_count(&gaps, TlSortKey);
  tl_sort_keys(tl_buffer_items(&gaps, TlSortKey), n_gaps);
  for (gsize i = 0; i < n_tracks && n_gaps > 0; i++)
    tl_builder_staged_track(builder, tracks[i].row)->period =
        tl_buffer_items(&gaps, TlSortKey)[(n_gaps - 1) / 2].major;
}

void
tl_finish_sample_periods(TlBuilder *builder)
{
  g_auto(TlBuffer) buffer = {0};

  for (TlTrackId id = 1; id < builder->tracks->len; id++) {
    TlStagedTrack *track = tl_builder_staged_track(builder, id);
    if (track->kind != TL_KIND_SAMPLE)
      continue;
    tl_table_seal(&track->staged);
    if (!track->triggered)
      *tl_buffer_push(&buffer, TlSortKey) = (TlSortKey){track->source, track->name, id};
  }

  TlSortKey *tracks = tl_buffer_items(&buffer, TlSortKey);
  gsize n_tracks = tl_buffer_count(&buffer, TlSortKey);
  tl_sort_keys(tracks, n_tracks);
  for (gsize first = 0, end = 1; first < n_tracks; end++) {
    if (end == n_tracks || tracks[end].major != tracks[first].major ||
        tracks[end].minor != tracks[first].minor) {
      set_period(builder, tracks + first, end - first);
      first = end;
    }
  }
}

typedef struct {
  gint64 start;
  TlStackId stack;
  guint32 sample;
} OpenCall;

typedef struct {
  const TlTrace *trace;
  TlDraft *draft;
  /* By depth. */
  TlBuffer open;
  gint64 end;
  gint64 calls_left;
} Chart;

static void
append_call(const TlTrace *trace, TlDraft *draft, guint32 depth, OpenCall call, gint64 end)
{
  TlStringId name = trace->frames[trace->stacks[call.stack].frame].name;
  gint64 *row = tl_draft_append(draft, depth, call.start, end - call.start, name, false);

  row[TL_CALL_STACK] = call.stack;
  row[TL_CALL_SAMPLE] = call.sample;
}

static void
close_calls(Chart *chart, gsize n_kept)
{
  for (gsize depth = n_kept; depth < tl_buffer_count(&chart->open, OpenCall); depth++)
    append_call(chart->trace, chart->draft, depth, tl_buffer_items(&chart->open, OpenCall)[depth],
                chart->end);
  chart->open.size = n_kept * sizeof(OpenCall);
}

static gsize
count_shared_calls(const Chart *chart, TlStackId stack)
{
  const TlStack *stacks = chart->trace->stacks;
  const OpenCall *open = tl_buffer_items(&chart->open, OpenCall);

  for (; stack; stack = stacks[stack].parent) {
    guint32 depth = stacks[stack].depth;
    if (depth < tl_buffer_count(&chart->open, OpenCall) &&
        stacks[open[depth].stack].path == stacks[stack].path)
      return depth + 1;
  }
  return 0;
}

static void
chart_sample(Chart *chart, OpenCall sample, gint64 end)
{
  const TlStack *stacks = chart->trace->stacks;
  gsize n_shared = sample.start == chart->end ? count_shared_calls(chart, sample.stack) : 0;
  gsize n_calls = sample.stack ? stacks[sample.stack].depth + 1 : 0;

  chart->calls_left -= n_calls - n_shared;
  if (chart->calls_left < 0)
    return;
  close_calls(chart, n_shared);
  OpenCall *opened = tl_buffer_extend(&chart->open, (n_calls - n_shared) * sizeof *opened);
  for (gsize i = n_calls - n_shared; i > 0; i--) {
    opened[i - 1] = sample;
    sample.stack = stacks[sample.stack].parent;
  }
  chart->end = end;
}

/* A sample lasts until the next one, unless that is so late that the thread had stopped. */
static gint64
sample_end(const TlTrace *trace, const TlStagedTrack *track, const TlSortKey *sample,
           const TlSortKey *next, bool weighed_in_time)
{
  double weight = tl_cell_to_real(tl_table_get(&trace->samples, TL_SAMPLE_WEIGHT, sample->row));
  gint64 period = track->period;

  if (track->triggered)
    return sample->major;
  if (weighed_in_time && weight >= 1 && weight < (double)TL_MAX_TIME)
    period = (gint64)weight;
  if (next && (next->major - sample->major) / GAP_PERIODS <= period)
    return next->major;
  return sample->major + MIN(period, TL_MAX_TIME - sample->major);
}

void
tl_finish_samples(TlBuilder *builder, TlStagedTrack *track)
{
  const TlTrace *trace = builder->trace;
  guint32 n_samples = track->staged.n_rows;
  g_auto(TlBuffer) buffer = {0};
  const TlSortKey *keys = sort_samples(&track->staged, n_samples, &buffer);
  TlDraft *marks = tl_staged_track_add_draft(track, TL_KIND_SAMPLE, trace->arena);
  Chart chart = {trace, tl_staged_track_add_draft(track, TL_KIND_CALL, trace->arena)};
  bool weighed_in_time = g_strcmp0(tl_trace_string(trace, track->name), "ns") == 0;

  chart.calls_left = (gsize)n_samples * CALLS_A_SAMPLE + SPARE_CALLS / builder->tracks->len;
  for (guint32 i = 0; i < n_samples && !g_cancellable_is_cancelled(builder->cancellable); i++) {
    const TlSortKey *next = i + 1 < n_samples ? &keys[i + 1] : NULL;
    gint64 end = sample_end(trace, track, &keys[i], next, weighed_in_time);
    OpenCall sample = {keys[i].major, tl_table_get(&trace->samples, TL_SAMPLE_STACK, keys[i].row),
                       keys[i].row};

    append_call(trace, marks, 0, sample, end);
    if (end > sample.start && chart.calls_left >= 0)
      chart_sample(&chart, sample, end);
  }
  close_calls(&chart, 0);
  tl_buffer_clear(&chart.open);
  tl_builder_problem(builder, "deep_stacks", chart.calls_left < 0,
                     _("A flame chart ends early: its samples start over %d calls each."),
                     CALLS_A_SAMPLE);
}
