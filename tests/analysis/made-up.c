#include "made-up.h"

#define N_THREADS 3
#define SPAN 1000

void
made_up_slice(TlBuilder *builder, gint64 tid, const char *name, gint64 ts, gint64 dur)
{
  tl_builder_add_slice(
      builder, tl_builder_thread_track(builder, tl_builder_thread(builder, tid)),
      &(TlSliceEvent){.ts = ts, .dur = dur, .name = tl_builder_text(builder, name)});
}

/* Half are one of two names, for recursion; the rest are enough for a call with many children. */
static TlStringId
random_name(TlBuilder *builder)
{
  char name[] = {(char)('a' + g_test_rand_int_range(0, g_test_rand_bit() ? 2 : 20)), '\0'};

  return tl_builder_text(builder, name);
}

static void
add_slices(TlBuilder *builder, TlTrackId track, gint64 from, gint64 to, guint levels)
{
  for (gint64 ts = from + g_test_rand_int_range(0, 3); levels > 0 && ts < to;) {
    gint64 dur = g_test_rand_int_range(0, MIN(to - ts, SPAN / 16) + 1);

    tl_builder_add_slice(builder, track,
                         &(TlSliceEvent){.ts = ts, .dur = dur, .name = random_name(builder)});
    add_slices(builder, track, ts, ts + dur, levels - 1);
    ts += dur + g_test_rand_int_range(0, 4);
  }
}

static void
add_odd_slices(TlBuilder *builder, TlTrackId track)
{
  for (guint i = 0; i < 6; i++) {
    TlSliceEvent slice = {.ts = g_test_rand_int_range(0, SPAN),
                          .dur = i < 2 ? TL_OPEN : g_test_rand_int_range(0, 200),
                          .name = i == 5 ? 0 : random_name(builder)};
    if (i % 2)
      tl_builder_add_slice(builder, track, &slice);
    else
      tl_builder_add_async_slice(builder, 0, 0, tl_builder_key(builder, "key", 3), &slice);
  }
}

static TlStackId
random_stack(TlBuilder *builder)
{
  TlStackId stack = 0;

  for (int depth = g_test_rand_int_range(0, 6); depth > 0; depth--) {
    TlFrame frame = {.name = random_name(builder),
                     .module = tl_builder_text(builder, g_test_rand_int_range(0, 8) ? "x" : "y"),
                     .line = g_test_rand_int_range(1, 3)};
    stack = tl_builder_stack(builder, stack, tl_builder_frame(builder, &frame));
  }
  return stack;
}

static void
add_samples(TlBuilder *builder, TlUtid utid)
{
  for (gint64 ts = 0; ts < SPAN; ts += g_test_rand_int_range(1, 20)) {
    bool triggered = g_test_rand_int_range(0, 4) == 0;

    tl_builder_add_sample(builder, &(TlSample){
                                       .ts = ts,
                                       .utid = utid,
                                       .cpu = g_test_rand_int_range(0, 2),
                                       .weight = g_test_rand_int_range(1, 10),
                                       .unit = tl_builder_text(builder, triggered ? "bytes" : "ns"),
                                       .stack = random_stack(builder),
                                       .triggered = triggered,
                                   });
  }
}

static void
add_states(TlBuilder *builder, TlUtid utid)
{
  static const char *const states[] = {"Running", "Running", "R", "R+", "S"};

  for (gint64 ts = 0, dur; ts < SPAN; ts += dur) {
    const char *state = states[g_test_rand_int_range(0, G_N_ELEMENTS(states))];
    gint32 cpu = g_str_equal(state, "Running") ? g_test_rand_int_range(0, 2) : TL_NO_CPU;

    dur = g_test_rand_int_range(1, 30);
    tl_builder_add_state(builder, utid, ts, ts + dur < SPAN ? dur : TL_OPEN,
                         tl_builder_text(builder, state), cpu, 0);
  }
}

TlTrace *
made_up_trace(void)
{
  TlBuilder *builder = test_builder_new();

  for (gint64 tid = 1; tid <= N_THREADS; tid++) {
    TlUtid utid = tl_builder_thread(builder, tid);
    TlTrackId track = tl_builder_thread_track(builder, utid);

    add_slices(builder, track, 0, SPAN, g_test_rand_int_range(1, 5));
    add_odd_slices(builder, track);
    add_samples(builder, utid);
    add_states(builder, utid);
  }
  for (gint32 cpu = 0; cpu < 2; cpu++)
    tl_builder_add_sched(builder, cpu, 0, SPAN, tl_builder_idle_thread(builder), 0, 0);
  return test_builder_finish(builder);
}

TlScope *
made_up_scope(TlTrace *trace)
{
  g_autofree TlTrackId *tracks = g_new(TlTrackId, trace->track_limit);
  gsize n_tracks = 0;
  int sort = g_test_rand_int_range(0, 4);
  gint64 from = g_test_rand_int_range(-100, SPAN);

  for (TlTrackId id = 1; id < trace->track_limit; id++) {
    if (g_test_rand_int_range(0, 4) == 0)
      tracks[n_tracks++] = id;
  }
  if (sort == 0)
    return tl_scope_new_whole(trace);
  return tl_scope_new(trace, from, from + g_test_rand_int_range(1, SPAN), sort > 1 ? tracks : NULL,
                      n_tracks);
}

static bool
has_moment(const TlScope *scope, gint64 ts)
{
  return ts >= scope->from && (ts < scope->to || (ts == scope->to && ts == scope->trace->end));
}

gint64
naive_clip(const TlScope *scope, TlItem item)
{
  gint64 start = tl_item_start(item);
  gint64 end = tl_item_end(item);

  if (!has_moment(scope, start) && !(start < scope->from && end > scope->from))
    return -1;
  return MIN(end, scope->to) - MAX(start, scope->from);
}

gint64
naive_slice_time(const TlScope *scope, TlItem slice)
{
  return tl_scope_has_track(scope, slice.lane->track) ? naive_clip(scope, slice) : -1;
}

gint64
naive_self_time(const TlScope *scope, TlItem slice)
{
  gint64 self = naive_clip(scope, slice);

  if (slice.lane->depth + 1 == scope->trace->tracks[slice.lane->track].n_lanes)
    return self;
  for (TlItem child = {slice.lane + 1}; child.row < child.lane->n_rows; child.row++) {
    if (tl_item_start(child) >= tl_item_start(slice) && tl_item_end(child) <= tl_item_end(slice))
      self -= MAX(naive_clip(scope, child), 0);
  }
  return self;
}

bool
naive_has_work(const TlScope *scope, TlUtid utid, gint32 cpu)
{
  for (TlTrackId id = 1; id < scope->trace->track_limit; id++) {
    const TlTrack *track = &scope->trace->tracks[id];
    bool same = track->kind == TL_KIND_SCHED ? track->owner.cpu == cpu : track->owner.utid == utid;

    if (same && tl_scope_has_track(scope, id))
      return true;
  }
  return false;
}

bool
naive_has_sample(const TlScope *scope, guint32 sample)
{
  const TlTable *samples = &scope->trace->samples;

  return has_moment(scope, tl_table_get(samples, TL_SAMPLE_TS, sample)) &&
         naive_has_work(scope, tl_table_get(samples, TL_SAMPLE_UTID, sample),
                        tl_table_get(samples, TL_SAMPLE_CPU, sample));
}
