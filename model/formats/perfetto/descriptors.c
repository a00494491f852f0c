#include "formats/perfetto/descriptors.h"

#include "formats/perfetto/schema.h"

#include <glib/gi18n-lib.h>

/* This also ends a loop of parents. */
#define MAX_ANCESTORS 256

#define CHROME_TYPE 1

struct TlPfTracks {
  GPtrArray *all;
  /* The places in @all by uuid, from 1. */
  TlMap numbers;
  /* The threads and processes that a track already stands for. */
  TlMap taken_threads;
  TlMap taken_processes;
  bool has_process_zero;
};

static void
free_track(gpointer data)
{
  TlPfTrack *track = data;

  tl_buffer_clear(&track->early_values);
  g_free(track);
}

TlPfTracks *
tl_pf_tracks_new(void)
{
  TlPfTracks *tracks = g_new0(TlPfTracks, 1);

  tracks->all = g_ptr_array_new_with_free_func(free_track);
  return tracks;
}

void
tl_pf_tracks_free(TlPfTracks *tracks)
{
  g_ptr_array_unref(tracks->all);
  tl_map_clear(&tracks->numbers);
  tl_map_clear(&tracks->taken_threads);
  tl_map_clear(&tracks->taken_processes);
  g_free(tracks);
}

/* Using tracks */

TlPfTrack *
tl_pf_track(TlPfImporter *importer, guint64 uuid)
{
  TlPfTracks *tracks = importer->tracks;
  guint32 *number = tl_map_slot(&tracks->numbers, uuid);

  if (!*number) {
    TlPfTrack track = {uuid, .described = uuid == 0, .cpu = TL_NO_CPU, .multiplier = 1};

    if (uuid == 0)
      track.name = tl_builder_text(importer->builder, _("Global"));
    g_ptr_array_add(tracks->all, g_memdup2(&track, sizeof track));
    *number = tracks->all->len;
  }
  return tracks->all->pdata[*number - 1];
}

TlOwner
tl_pf_track_owner(const TlPfTrack *track)
{
  for (guint steps = 0; track && steps < MAX_ANCESTORS; steps++, track = track->parent) {
    if (track->utid)
      return TL_OWNER_THREAD(track->utid);
    if (track->upid)
      return TL_OWNER_PROCESS(track->upid);
    if (track->cpu != TL_NO_CPU)
      return TL_OWNER_CPU(track->cpu);
  }
  return TL_OWNER_NONE;
}

TlTrackId
tl_pf_track_start_slices(TlPfImporter *importer, TlPfTrack *track)
{
  TlBuilder *builder = importer->builder;

  track->slices = track->utid ? tl_builder_thread_track(builder, track->utid)
                              : tl_builder_new_track(builder, TL_KIND_SLICE, TL_OWNER_NONE, 0);
  if (track->continues)
    tl_builder_continue_track(builder, track->slices);
  return track->slices;
}

double
tl_pf_track_scale(const TlPfTrack *track, TlPfCounterValue value)
{
  return (track->incremental ? value.total : value.value) * track->multiplier;
}

void
tl_pf_track_add_value(TlPfImporter *importer, TlPfTrack *track, TlPfCounterValue value)
{
  if (!track->described) {
    *tl_buffer_push(&track->early_values, TlPfCounterValue) = value;
    return;
  }
  if (!track->values)
    track->values = tl_builder_new_track(importer->builder, TL_KIND_COUNTER, TL_OWNER_NONE, 0);
  tl_builder_add_counter(importer->builder, track->values, value.ts,
                         tl_pf_track_scale(track, value));
}

static void
mark_described(TlPfImporter *importer, TlPfTrack *track)
{
  const TlPfCounterValue *early = tl_buffer_items(&track->early_values, TlPfCounterValue);

  track->described = true;
  for (gsize i = 0; i < tl_buffer_count(&track->early_values, TlPfCounterValue); i++)
    tl_pf_track_add_value(importer, track, early[i]);
  tl_buffer_clear(&track->early_values);
}

void
tl_pf_finish_tracks(TlPfImporter *importer)
{
  for (guint i = 0; i < importer->tracks->all->len; i++) {
    TlPfTrack *track = importer->tracks->all->pdata[i];
    TlOwner owner = tl_pf_track_owner(track);
    TlStringId name = track->name ? track->name : track->first_event_name;

    if (!track->described && (track->slices || track->early_values.size))
      tl_pf_count(importer, TL_PF_NO_DESCRIPTOR);
    mark_described(importer, track);
    if (track->slices)
      tl_builder_describe_track(importer->builder, track->slices, owner, track->utid ? 0 : name);
    if (track->values)
      tl_builder_describe_track(importer->builder, track->values, owner, name);
  }
}

TlUtid
tl_pf_system_thread(TlPfImporter *importer, gint64 pid, gint64 tid)
{
  TlBuilder *builder = importer->builder;

  if (tid == 0)
    return tl_builder_idle_thread(builder);
  return tl_builder_process_thread(builder, pid ? tl_builder_process(builder, pid) : 0, tid);
}

/* Reading descriptors */

/* Chrome leaves names out of the traces that it uploads, and gives a type in their place. */
static TlStringId
chrome_name(TlPfImporter *importer, bool of_thread, guint64 type)
{
  static const char *const processes[] = {
      [1] = "Browser",
      [2] = "Renderer",
      [3] = "Utility",
      [4] = "Zygote",
      [5] = "Sandbox helper",
      [6] = "GPU process",
      [9] = "Network service",
      [10] = "Tracing service",
      [11] = "Storage service",
      [12] = "Audio service",
      [40] = "Extension renderer",
  };
  static const char *const threads[] = {
      [1] = "Main",
      [2] = "IO",
      [3] = "Background pool worker",
      [4] = "Foreground pool worker",
      [7] = "Pool service",
      [8] = "Compositor",
      [9] = "Viz compositor",
      [10] = "Compositor worker",
      [11] = "Service worker",
      [12] = "Network service",
      [13] = "Child IO",
      [14] = "Browser IO",
      [15] = "Browser main",
      [16] = "Renderer main",
      [17] = "Utility main",
      [18] = "GPU main",
  };

  if (type >= (of_thread ? G_N_ELEMENTS(threads) : G_N_ELEMENTS(processes)))
    return 0;
  return tl_builder_text(importer->builder, (of_thread ? threads : processes)[type]);
}

/* Returns whether a track stood for @id already, and notes that one does now. */
static bool
was_taken(TlMap *taken, guint32 id)
{
  return (*tl_map_slot(taken, id))++ > 0;
}

/* @track is NULL for a descriptor that stands alone. */
static void
read_process(TlPfImporter *importer, TlPfTrack *track, TlWire descriptor, guint64 chrome_type)
{
  TlBuilder *builder = importer->builder;
  TlField fields[PROCESS_LIMIT];
  tl_wire_read(descriptor, fields, PROCESS_LIMIT);

  gint64 pid = fields[PROCESS_PID].integer;
  TlUpid upid = track && track->upid ? track->upid : tl_builder_process(builder, pid);
  importer->tracks->has_process_zero |= pid == 0;
  if (track && !track->upid) {
    while (was_taken(&importer->tracks->taken_processes, upid))
      upid = tl_builder_new_process(builder, pid);
    track->upid = upid;
  }

  chrome_type = chrome_type ? chrome_type : (guint64)fields[PROCESS_CHROME_TYPE].integer;
  tl_builder_name_process(builder, upid, chrome_name(importer, false, chrome_type),
                          TL_NAME_GUESSED);

  /* Chrome sometimes gives a process's command line after its real name. */
  TlWire name = fields[PROCESS_NAME].bytes;
  bool has_options = memmem(tl_wire_text(name), tl_wire_size(name), " --", 3);
  tl_builder_name_process(builder, upid, tl_pf_name(importer, name),
                          has_options ? TL_NAME_LISTED : TL_NAME_DECLARED);
  if (fields[PROCESS_LABELS].number)
    tl_builder_get_process(builder, upid)->labels =
        tl_pf_name(importer, fields[PROCESS_LABELS].bytes);
  if (fields[PROCESS_SORT_INDEX].number)
    tl_builder_get_process(builder, upid)->sort_index = fields[PROCESS_SORT_INDEX].integer;
}

static TlUtid
identify_thread(TlPfImporter *importer, TlPfTrack *track, gint64 pid, gint64 tid)
{
  TlBuilder *builder = importer->builder;

  if (track && track->utid && tl_builder_get_thread(builder, track->utid)->tid == tid)
    return track->utid;

  bool has_process = pid || !importer->is_own || importer->tracks->has_process_zero;
  TlUpid upid = has_process ? tl_builder_process(builder, pid) : 0;
  TlUtid utid = tl_builder_process_thread(builder, upid, tid);
  if (track && !track->utid) {
    while (was_taken(&importer->tracks->taken_threads, utid))
      utid = tl_builder_new_thread(builder, upid, tid);
    track->utid = utid;
  }
  return utid;
}

static void
read_thread(TlPfImporter *importer, TlPfTrack *track, TlWire descriptor, guint64 chrome_type)
{
  TlBuilder *builder = importer->builder;
  TlPfState *state = &importer->sequence->state;
  TlField fields[THREAD_LIMIT];
  tl_wire_read(descriptor, fields, THREAD_LIMIT);

  TlUtid utid =
      identify_thread(importer, track, fields[THREAD_PID].integer, fields[THREAD_TID].integer);
  chrome_type = chrome_type ? chrome_type : (guint64)fields[THREAD_CHROME_TYPE].integer;
  tl_builder_name_thread(builder, utid, chrome_name(importer, true, chrome_type), TL_NAME_GUESSED);
  if (track && track->utid == utid)
    tl_builder_name_thread(builder, utid, track->name, TL_NAME_LISTED);
  tl_builder_name_thread(builder, utid, tl_pf_name(importer, fields[THREAD_NAME].bytes),
                         TL_NAME_DECLARED);
  if (fields[THREAD_SORT_INDEX].number)
    tl_builder_get_thread(builder, utid)->sort_index = fields[THREAD_SORT_INDEX].integer;

  importer->sequence->thread = utid;
  if (state->has_totals && !fields[THREAD_FIRST_REFERENCE].number)
    return;
  state->has_totals = true;
  for (TlPfTotal total = 0; total < TL_PF_N_TOTALS; total++)
    state->totals[total] = fields[THREAD_FIRST_REFERENCE + total].integer;
}

static void
read_counter(TlPfImporter *importer, TlPfTrack *track, TlWire descriptor)
{
  TlField fields[COUNTER_LIMIT];
  tl_wire_read(descriptor, fields, COUNTER_LIMIT);

  gint64 multiplier = fields[COUNTER_MULTIPLIER].integer;
  track->multiplier = multiplier ? (double)multiplier : 1;
  track->incremental = fields[COUNTER_INCREMENTAL].integer;
  track->is_thread_time = fields[COUNTER_TYPE].integer == COUNTER_TYPE_THREAD_TIME;
  if (track->is_thread_time)
    track->name = tl_builder_text(importer->builder, TL_PF_THREAD_TIME_NAME);
  else if (fields[COUNTER_TYPE].integer == COUNTER_TYPE_INSTRUCTIONS)
    track->name = tl_builder_text(importer->builder, TL_PF_INSTRUCTIONS_NAME);
}

static void
read_cpu(TlPfImporter *importer, TlPfTrack *track)
{
  const char *name = track->name ? tl_builder_get_string(importer->builder, track->name) : "";
  guint64 cpu;

  if (g_ascii_string_to_unsigned(name + strcspn(name, G_CSET_DIGITS), 10, 0, G_MAXINT32, &cpu,
                                 NULL))
    track->cpu = (gint32)cpu;
}

void
tl_pf_read_track_descriptor(TlPfImporter *importer, TlWire descriptor)
{
  static const guint name_fields[] = {TRACK_ATRACE_NAME, TRACK_STATIC_NAME, TRACK_NAME};
  TlField fields[TRACK_LIMIT];
  tl_wire_read(descriptor, fields, TRACK_LIMIT);

  TlPfTrack *track = tl_pf_track(importer, fields[TRACK_UUID].integer);
  for (gsize i = 0; i < G_N_ELEMENTS(name_fields); i++)
    if (tl_wire_size(fields[name_fields[i]].bytes))
      track->name = tl_pf_name(importer, fields[name_fields[i]].bytes);
  if (fields[TRACK_PARENT].integer)
    track->parent = tl_pf_track(importer, fields[TRACK_PARENT].integer);

  if (fields[TRACK_PROCESS].number)
    read_process(importer, track, fields[TRACK_PROCESS].bytes,
                 tl_wire_find(fields[TRACK_CHROME_PROCESS].bytes, CHROME_TYPE).integer);
  if (fields[TRACK_THREAD].number)
    read_thread(importer, track, fields[TRACK_THREAD].bytes,
                tl_wire_find(fields[TRACK_CHROME_THREAD].bytes, CHROME_TYPE).integer);
  if (fields[TRACK_COUNTER].number)
    read_counter(importer, track, fields[TRACK_COUNTER].bytes);
  track->continues = importer->is_own && fields[TRACK_RANK].integer > 0;
  track->has_no_rows = tl_pf_text_is(fields[TRACK_DESCRIPTION].bytes, TL_PF_OWN_CPU_TIMES);
  if (tl_pf_text_is(fields[TRACK_DESCRIPTION].bytes, TL_PF_OWN_CPU))
    read_cpu(importer, track);
  mark_described(importer, track);
}

void
tl_pf_read_thread_descriptor(TlPfImporter *importer, TlWire descriptor)
{
  read_thread(importer, NULL, descriptor, 0);
}

void
tl_pf_read_process_descriptor(TlPfImporter *importer, TlWire descriptor)
{
  read_process(importer, NULL, descriptor, 0);
}
