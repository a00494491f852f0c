/* Tracks, and the slices and counter values on them. */
#include "export/perfetto-writer-private.h"

/* Finds or makes the track for @key. */
static TlPerfettoTrack
keyed_track(TlPerfettoWriter *writer, GHashTable *tracks, gint64 key)
{
  if (!g_hash_table_contains(tracks, &key))
    g_hash_table_insert(tracks, g_memdup2(&key, sizeof key),
                        GUINT_TO_POINTER(++writer->last_track));
  return GPOINTER_TO_UINT(g_hash_table_lookup(tracks, &key));
}

/* GLib hashes a key by the XOR of its halves, which would cancel a pid and an equal tid. */
static gint64
thread_key(gint32 pid, gint32 tid)
{
  return (gint64)tl_map_pair(GUINT32_SWAP_LE_BE(pid), tid);
}

static gsize
begin_descriptor(TlPerfettoWriter *writer, TlPerfettoTrack track, TlPerfettoTrack parent,
                 const char *name)
{
  gsize data = tl_perfetto_begin_packet(writer, TL_NO_TIME, PACKET_TRACK_DESCRIPTOR);

  tl_proto_number(&writer->out, TRACK_UUID, track);
  tl_proto_optional(&writer->out, TRACK_PARENT, parent);
  tl_proto_text(&writer->out, TRACK_NAME, name);
  return data;
}

TlPerfettoTrack
tl_perfetto_writer_process(TlPerfettoWriter *writer, const TlPerfettoTask *process)
{
  TlBuffer *out = &writer->out;
  TlPerfettoTrack track = keyed_track(writer, writer->process_tracks, process->pid);
  gsize data = begin_descriptor(writer, track, 0, NULL);
  gsize descriptor = tl_proto_begin(out, TRACK_PROCESS);

  tl_proto_number(out, PROCESS_PID, process->pid);
  tl_proto_text(out, PROCESS_NAME, process->name);
  tl_proto_text(out, PROCESS_LABELS, process->labels);
  tl_proto_optional(out, PROCESS_SORT_INDEX, process->sort_index);
  tl_proto_end(out, descriptor);
  tl_perfetto_end_packet(writer, data);
  return track;
}

TlPerfettoTrack
tl_perfetto_writer_thread(TlPerfettoWriter *writer, const TlPerfettoTask *thread)
{
  TlBuffer *out = &writer->out;
  TlPerfettoTrack track =
      keyed_track(writer, writer->thread_tracks, thread_key(thread->pid, thread->tid));
  gsize data = begin_descriptor(writer, track, 0, NULL);
  gsize descriptor = tl_proto_begin(out, TRACK_THREAD);

  tl_proto_number(out, THREAD_PID, thread->pid);
  tl_proto_number(out, THREAD_TID, thread->tid);
  tl_proto_text(out, THREAD_NAME, thread->name);
  tl_proto_optional(out, THREAD_SORT_INDEX, thread->sort_index);
  tl_proto_end(out, descriptor);
  tl_perfetto_end_packet(writer, data);
  return track;
}

void
tl_perfetto_writer_end_thread(TlPerfettoWriter *writer, gint32 pid, gint32 tid)
{
  g_hash_table_remove(writer->thread_tracks, &(gint64){thread_key(pid, tid)});
  if (pid == tid)
    g_hash_table_remove(writer->process_tracks, &(gint64){pid});
}

TlPerfettoTrack
tl_perfetto_writer_cpu(TlPerfettoWriter *writer, gint32 cpu)
{
  TlPerfettoTrack next = writer->last_track + 1;
  TlPerfettoTrack track = keyed_track(writer, writer->cpu_tracks, cpu);
  if (track != next)
    return track;

  g_autofree char *name = g_strdup_printf("CPU %d", cpu);
  gsize data = begin_descriptor(writer, track, 0, name);
  tl_proto_text(&writer->out, TRACK_DESCRIPTION, TL_PF_OWN_CPU);
  tl_perfetto_end_packet(writer, data);
  return track;
}

TlPerfettoTrack
tl_perfetto_writer_layer(TlPerfettoWriter *writer, TlPerfettoTrack parent, const char *name,
                         guint32 layer)
{
  gsize data = begin_descriptor(writer, ++writer->last_track, parent, name);

  tl_proto_optional(&writer->out, TRACK_RANK, layer);
  tl_perfetto_end_packet(writer, data);
  return writer->last_track;
}

TlPerfettoTrack
tl_perfetto_writer_track(TlPerfettoWriter *writer, TlPerfettoTrack parent, const char *name)
{
  return tl_perfetto_writer_layer(writer, parent, name, 0);
}

TlPerfettoTrack
tl_perfetto_writer_counter_track(TlPerfettoWriter *writer, TlPerfettoTrack parent, const char *name)
{
  gsize data = begin_descriptor(writer, ++writer->last_track, parent, name);

  tl_proto_bytes(&writer->out, TRACK_COUNTER, NULL, 0);
  tl_perfetto_end_packet(writer, data);
  return writer->last_track;
}

/* Perfetto knows such a counter by the name that its type implies, so it must have no other. */
TlPerfettoTrack
tl_perfetto_writer_cpu_clock(TlPerfettoWriter *writer, TlPerfettoTrack parent)
{
  TlBuffer *out = &writer->out;
  gsize data = begin_descriptor(writer, ++writer->last_track, parent, NULL);
  gsize counter = tl_proto_begin(out, TRACK_COUNTER);

  tl_proto_number(out, COUNTER_TYPE, COUNTER_TYPE_THREAD_TIME);
  tl_proto_end(out, counter);
  tl_proto_text(out, TRACK_DESCRIPTION, TL_PF_OWN_CPU_TIMES);
  tl_perfetto_end_packet(writer, data);
  return writer->last_track;
}

/* Events */

static gsize
begin_event(TlPerfettoWriter *writer, TlPerfettoTrack track, gint64 ts, guint type)
{
  gsize data = tl_perfetto_begin_packet(writer, ts, PACKET_TRACK_EVENT);

  tl_proto_number(&writer->out, TL_PF_EVENT_TYPE, type);
  tl_proto_number(&writer->out, TL_PF_EVENT_TRACK, track);
  return data;
}

static void
write_annotation(TlPerfettoWriter *writer, const TlArg *arg)
{
  static const guint integer_fields[] = {[TL_ARG_INT] = ANNOTATION_INT,
                                         [TL_ARG_HEX] = ANNOTATION_POINTER,
                                         [TL_ARG_BOOL] = ANNOTATION_BOOL};
  TlBuffer *out = &writer->out;
  gsize annotation = tl_proto_begin(out, TL_PF_EVENT_ANNOTATIONS);

  tl_proto_number(out, ANNOTATION_NAME_IID,
                  tl_perfetto_intern_text(writer, TL_PF_ANNOTATION_NAMES, arg->key));
  if (arg->type == TL_ARG_STRING)
    tl_proto_text(out, ANNOTATION_STRING, arg->string);
  else if (arg->type == TL_ARG_REAL)
    tl_proto_fixed(out, ANNOTATION_DOUBLE, &arg->real);
  else if (arg->type == TL_ARG_NULL)
    tl_proto_text(out, ANNOTATION_JSON, "null");
  else
    tl_proto_number(out, integer_fields[arg->type], arg->integer);
  tl_proto_end(out, annotation);
}

void
tl_perfetto_writer_slice(TlPerfettoWriter *writer, const TlPerfettoSlice *slice)
{
  static const guint types[] = {[TL_PERFETTO_BEGIN] = TYPE_BEGIN,
                                [TL_PERFETTO_END] = TYPE_END,
                                [TL_PERFETTO_INSTANT] = TYPE_INSTANT};
  TlBuffer *out = &writer->out;
  gsize data = begin_event(writer, slice->track, slice->ts, types[slice->edge]);

  tl_proto_optional(out, TL_PF_EVENT_NAME_IID,
                    tl_perfetto_intern_text(writer, TL_PF_EVENT_NAMES, slice->name));
  tl_proto_optional(out, TL_PF_EVENT_CATEGORY_IIDS,
                    tl_perfetto_intern_text(writer, TL_PF_CATEGORIES, slice->category));
  tl_proto_optional(out, TL_PF_EVENT_CALLSTACK_IID,
                    tl_perfetto_intern_stack(writer, &slice->stack));
  for (gsize i = 0; i < slice->n_args; i++)
    write_annotation(writer, &slice->args[i]);
  for (gsize i = 0; i < slice->n_flows; i++)
    tl_proto_fixed(out, TL_PF_EVENT_FLOWS, &slice->flows[i]);
  for (gsize i = 0; i < slice->n_ending_flows; i++)
    tl_proto_fixed(out, TL_PF_EVENT_ENDING_FLOWS, &slice->ending_flows[i]);
  if (slice->cpu_clock) {
    tl_proto_number(out, TL_PF_EVENT_EXTRA_INTEGER_TRACKS, slice->cpu_clock);
    tl_proto_number(out, TL_PF_EVENT_EXTRA_INTEGERS, slice->cpu_clock_reading);
  }
  tl_perfetto_end_packet(writer, data);
}

void
tl_perfetto_writer_counter(TlPerfettoWriter *writer, TlPerfettoTrack track, gint64 ts, double value)
{
  gsize data = begin_event(writer, track, ts, TYPE_COUNTER);

  tl_proto_fixed(&writer->out, TL_PF_EVENT_REAL, &value);
  tl_perfetto_end_packet(writer, data);
}
