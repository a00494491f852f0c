#include "formats/json/v8.h"

#include "base/sort.h"
#include "formats/json/v8-nodes.h"

#include <glib/gi18n-lib.h>

/* One event's share of the samples, and of the deltas. */
typedef struct {
  gint64 ts;
  gsize begin;
  gsize end;
} Chunk;

/* Integers that come in chunks. */
typedef struct {
  TlBuffer values;
  TlBuffer chunks;
} Series;

struct TlV8Profile {
  TlBuilder *builder;
  TlV8Nodes nodes;
  Series samples;
  Series deltas;
  /* The older layout has these in place of deltas, and can have one more for its end. */
  TlBuffer timestamps;
  gint64 start_time;
  TlUtid utid;
  bool has_start_time;
  bool started;
};

TlV8Profile *
tl_v8_profile_new(TlBuilder *builder)
{
  TlV8Profile *profile = g_new0(TlV8Profile, 1);

  profile->builder = profile->nodes.builder = builder;
  return profile;
}

static void
clear_series(Series *series)
{
  tl_buffer_clear(&series->values);
  tl_buffer_clear(&series->chunks);
}

void
tl_v8_profile_free(TlV8Profile *profile)
{
  tl_v8_nodes_clear(&profile->nodes);
  tl_buffer_clear(&profile->timestamps);
  clear_series(&profile->samples);
  clear_series(&profile->deltas);
  g_free(profile);
}

/* Reading */

/* An item that is not a number still takes a place, as 0, to keep the two series in step. */
static void
read_item(TlJsonScanner *scanner, TlBuffer *values, bool is_time)
{
  gint64 value = 0;

  if (is_time)
    tl_json_read_microseconds(scanner, &value);
  else
    tl_json_read_integer(scanner, &value);
  if (!scanner->fault)
    *tl_buffer_push(values, gint64) = value;
}

static void
read_items(TlJsonScanner *scanner, TlBuffer *values, bool is_time)
{
  if (!tl_json_enter(scanner, '['))
    return;
  while (tl_json_next_item(scanner))
    read_item(scanner, values, is_time);
}

static gsize
chunk_start(const Series *series)
{
  gsize n_chunks = tl_buffer_count(&series->chunks, Chunk);

  return n_chunks ? tl_buffer_items(&series->chunks, Chunk)[n_chunks - 1].end : 0;
}

/* A whole profile that was wrapped as a chunk has its deltas both inside and beside it. */
static void
read_series(TlJsonScanner *scanner, Series *series, bool is_time)
{
  series->values.size = chunk_start(series) * sizeof(gint64);
  read_items(scanner, &series->values, is_time);
}

bool
tl_v8_profile_read_key(TlV8Profile *profile, TlJsonScanner *scanner, TlJsonText key)
{
  if (tl_json_text_is(key, "nodes")) {
    if (tl_json_enter(scanner, '[')) {
      while (tl_json_next_item(scanner))
        tl_v8_nodes_read(&profile->nodes, scanner);
    }
  } else if (tl_json_text_is(key, "head")) {
    tl_v8_nodes_read(&profile->nodes, scanner);
  } else if (tl_json_text_is(key, "timestamps")) {
    read_items(scanner, &profile->timestamps, true);
  } else if (tl_json_text_is(key, "samples")) {
    read_series(scanner, &profile->samples, false);
  } else if (tl_json_text_is(key, "timeDeltas")) {
    read_series(scanner, &profile->deltas, true);
  } else if (tl_json_text_is(key, "startTime")) {
    profile->has_start_time |= tl_json_read_microseconds(scanner, &profile->start_time);
  } else {
    return false;
  }
  return true;
}

void
tl_v8_profile_read_sample(TlV8Profile *profile, TlJsonScanner *scanner)
{
  read_item(scanner, &profile->samples.values, false);
}

bool
tl_v8_profile_is_present(const TlV8Profile *profile)
{
  return profile->nodes.has_functions;
}

gsize
tl_v8_profile_count_samples(const TlV8Profile *profile)
{
  return tl_buffer_count(&profile->samples.values, gint64);
}

/* A profile's keys are spread over args.data and args.data.cpuProfile. */
static void
read_wrapped(TlV8Profile *profile, TlJsonScanner *scanner, gsize level)
{
  static const char *const wrappers[] = {"data", "cpuProfile"};

  if (!tl_json_enter(scanner, '{'))
    return;
  for (TlJsonText key; tl_json_next_key(scanner, &key);) {
    if (level < G_N_ELEMENTS(wrappers) && tl_json_text_is(key, wrappers[level]))
      read_wrapped(profile, scanner, level + 1);
    else if (!tl_v8_profile_read_key(profile, scanner, key))
      tl_json_skip(scanner);
  }
}

static void
end_chunk(Series *series, gint64 ts)
{
  gsize begin = chunk_start(series);

  *tl_buffer_push(&series->chunks, Chunk) =
      (Chunk){ts, begin, tl_buffer_count(&series->values, gint64)};
}

void
tl_v8_profile_read_event(TlV8Profile *profile, TlJsonScanner *scanner, gint64 ts, TlUtid utid,
                         bool starts)
{
  if (starts || !profile->utid) {
    profile->utid = utid;
    if (!profile->has_start_time)
      profile->start_time = ts;
  }

  /* A chunk's own "startTime" can be on another clock than the trace. */
  bool keeps_start = profile->started && profile->has_start_time && !starts;
  gint64 start_time = profile->start_time;
  if (scanner)
    read_wrapped(profile, scanner, 0);
  if (keeps_start)
    profile->start_time = start_time;
  profile->started |= starts;
  end_chunk(&profile->samples, ts);
  end_chunk(&profile->deltas, ts);
}

/* Finishing */

static void
sort_chunks(Series *series)
{
  const Chunk *chunks = tl_buffer_items(&series->chunks, Chunk);
  gsize n_chunks = tl_buffer_count(&series->chunks, Chunk);
  if (n_chunks < 2 || series->values.size == 0)
    return;

  g_autofree TlSortKey *order = g_new(TlSortKey, n_chunks);
  for (gsize i = 0; i < n_chunks; i++)
    order[i] = (TlSortKey){.major = chunks[i].ts, .row = i};
  tl_sort_keys(order, n_chunks);

  TlBuffer sorted = {0};
  for (gsize i = 0; i < n_chunks; i++) {
    const Chunk *chunk = &chunks[order[i].row];
    tl_buffer_append(&sorted, tl_buffer_items(&series->values, gint64) + chunk->begin,
                     (chunk->end - chunk->begin) * sizeof(gint64));
  }
  tl_buffer_clear(&series->values);
  series->values = sorted;
}

static void
give_thread(TlV8Profile *profile)
{
  TlBuilder *builder = profile->builder;

  if (!profile->utid) {
    profile->utid = tl_builder_new_thread(builder, 0, TL_NO_ID);
    tl_builder_name_thread(builder, profile->utid, tl_builder_text(builder, "JavaScript"),
                           TL_NAME_GUESSED);
  } else if (!profile->started) {
    tl_builder_problem(builder, "missing_profile_start", 1,
                       _("A CPU profile has lost its start, so its samples are on the profiler's "
                         "own thread, at times that are only close."));
  }
}

static gint64
saturate(__int128 value)
{
  return (gint64)CLAMP(value, -G_MAXINT64, G_MAXINT64);
}

static void
turn_timestamps_into_deltas(TlV8Profile *profile)
{
  const gint64 *times = tl_buffer_items(&profile->timestamps, gint64);
  gsize count =
      MIN(tl_buffer_count(&profile->timestamps, gint64), tl_v8_profile_count_samples(profile));

  profile->start_time = 0;
  for (gsize i = 0; i < count; i++) {
    __int128 delta = (__int128)times[i] - (i ? times[i - 1] : 0);
    *tl_buffer_push(&profile->deltas.values, gint64) = saturate(delta);
  }
}

static void
add_samples(TlV8Profile *profile)
{
  TlBuilder *builder = profile->builder;
  gsize n_samples = tl_v8_profile_count_samples(profile);
  gsize n_deltas = tl_buffer_count(&profile->deltas.values, gint64);
  TlSample sample = {
      .utid = profile->utid,
      .cpu = TL_NO_CPU,
      .weight = 1,
      .unit = tl_builder_text(builder, "samples"),
  };
  __int128 ts = profile->start_time;
  for (gsize i = 0; i < n_samples; i++) {
    gint64 node = tl_buffer_items(&profile->samples.values, gint64)[i];

    ts += i < n_deltas ? tl_buffer_items(&profile->deltas.values, gint64)[i] : 0;
    sample.ts = i < n_deltas ? saturate(ts) : TL_NO_TIME;
    sample.stack = tl_json_frame_tree_stack(&profile->nodes.tree, builder, node);
    tl_builder_add_sample(builder, &sample);
  }

  if (n_samples > n_deltas)
    tl_builder_problem(builder, "untimed_samples", n_samples - n_deltas,
                       _("Some samples have no time, so they are not on the timeline."));
  if (n_deltas > n_samples)
    tl_builder_problem(builder, "missing_samples", n_deltas - n_samples,
                       _("A CPU profile has times for samples that it does not hold."));
}

void
tl_v8_profile_finish(TlV8Profile *profile)
{
  give_thread(profile);
  sort_chunks(&profile->samples);
  sort_chunks(&profile->deltas);
  if (profile->deltas.values.size == 0)
    turn_timestamps_into_deltas(profile);

  add_samples(profile);
  if (tl_v8_profile_count_samples(profile) == 0)
    tl_v8_nodes_add_tallies(&profile->nodes, profile->utid);
  tl_json_frame_tree_report(&profile->nodes.tree, profile->builder);
}
