#include "formats/ctf/runs.h"

#include "base/parallel.h"
#include "formats/ctf/reader.h"
#include "formats/ctf/tracer.h"

/* Fits the second-level cache. */
#define PIECE_SIZE ((gsize)128 << 10)
/* Runs depend on the trace alone, so that ids do not depend on the number of cores. */
#define MIN_RUN_SIZE ((guint64)8 << 20)
#define ENOUGH_RUNS 256

/* Transcribing */

/* What a run knows of an event class. */
typedef struct {
  bool is_seen;
  guint32 type;
  TlShapeMemo shape;
} Known;

static void
transcribe_events(TlCtfRun *run, TlCtfReader *reader, Known *known_classes, GError **error)
{
  const TlCtfDecoder *decoder = &reader->decoder;
  const TlCtfEventProgram *classes = &g_array_index(decoder->program->events, TlCtfEventProgram, 0);
  TlArgsWriter *writer = tl_record_stream_args(run->records);
  TlRecord record = {.tid = TL_NO_ID, .pid = TL_NO_ID};
  const TlCtfEventProgram *event;

  while ((event = tl_ctf_reader_next_event(reader, error))) {
    Known *known = &known_classes[event - classes];
    if (G_UNLIKELY(!known->is_seen))
      *known = (Known){true, tl_record_stream_type(run->records, event->name, strlen(event->name))};

    record.type = known->type;
    record.ts = tl_ctf_clock_time(reader->stream->clock, decoder->cycles, &run->offsets_dropped);
    record.cpu = tl_ctf_cpu(decoder->roles[TL_CTF_ROLE_CPU]);
    record.args = tl_args_write(writer, tl_buffer_items(&decoder->values, TlArgInput),
                                tl_buffer_count(&decoder->values, TlArgInput),
                                event->keys_vary ? NULL : &known->shape);
    tl_record_stream_add(run->records, &record);

    if (run->n_events++ == 0)
      run->first_time = record.ts;
    else
      run->steps_back += record.ts < run->last_time;
    run->last_time = record.ts;
    run->untimed += !reader->stream->has_time;
  }
}

static void
transcribe_run(gsize index, gpointer data)
{
  TlCtfRun *shared = &g_array_index((GArray *)data, TlCtfRun, index);
  /* A copy, since neighbouring runs share cache lines. */
  TlCtfRun run = *shared;
  const TlCtfProgram *program = run.packets[0].file->program;
  g_autofree Known *known_classes = g_new0(Known, program->events->len);
  g_auto(TlCtfReader) reader;

  tl_ctf_reader_init(&reader, program, PIECE_SIZE);
  for (gsize i = 0; i < run.n_packets; i++) {
    const TlCtfPacket *packet = &run.packets[i];
    GError *error = NULL;

    if (tl_ctf_reader_open_packet(&reader, packet->file->file, packet->offset, &error))
      transcribe_events(&run, &reader, known_classes, &error);
    if (error)
      tl_ctf_damage_add(&run.damage, packet->file->file, error);
  }
  tl_record_stream_close(run.records);
  *shared = run;
}

/* Planning */

static guint64
choose_run_size(const GArray *streams)
{
  guint64 total = 0;

  for (guint i = 0; i < streams->len; i++) {
    const TlBuffer *stream = &g_array_index(streams, TlBuffer, i);
    for (gsize k = 0; k < tl_buffer_count(stream, TlCtfPacket); k++)
      total += tl_buffer_items(stream, TlCtfPacket)[k].content_size;
  }
  return MAX(MIN_RUN_SIZE, total / ENOUGH_RUNS);
}

static void
cut_stream(const TlBuffer *stream, guint64 run_size, TlRecords *records, GArray *runs)
{
  const TlCtfPacket *packets = tl_buffer_items(stream, TlCtfPacket);
  guint64 size = 0;

  for (gsize i = 0; i < tl_buffer_count(stream, TlCtfPacket); i++) {
    const TlCtfFile *file = packets[i].file;
    /* Otherwise the clock carries on from the events of the packet before. */
    bool sets_clock = file->role_bits[TL_CTF_ROLE_TIME] == 64;

    if (i == 0 || file->program != packets[i - 1].file->program ||
        (size >= run_size && sets_clock)) {
      TlTracer tracer = tl_ctf_describe_tracer(file->program->metadata, file->stream->clock);
      TlCtfRun run = {
          .packets = &packets[i],
          .continues = i > 0,
          .records = tl_records_new_stream(records, &tracer),
      };
      g_array_append_val(runs, run);
      size = 0;
    }
    g_array_index(runs, TlCtfRun, runs->len - 1).n_packets++;
    size += packets[i].content_size;
  }
}

static void
clear_run(gpointer data)
{
  TlCtfRun *run = data;
  g_clear_error(&run->damage.first);
}

static void
count_steps_back_between(GArray *runs)
{
  gint64 last_time = G_MININT64;

  for (guint i = 0; i < runs->len; i++) {
    TlCtfRun *run = &g_array_index(runs, TlCtfRun, i);

    if (!run->continues)
      last_time = G_MININT64;
    if (run->n_events > 0) {
      run->steps_back += run->first_time < last_time;
      last_time = run->last_time;
    }
  }
}

GArray *
tl_ctf_transcribe(const GArray *streams, TlRecords *records)
{
  GArray *runs = g_array_new(FALSE, FALSE, sizeof(TlCtfRun));
  guint64 run_size = choose_run_size(streams);

  g_array_set_clear_func(runs, clear_run);
  for (guint i = 0; i < streams->len; i++)
    cut_stream(&g_array_index(streams, TlBuffer, i), run_size, records, runs);
  tl_parallel_for(runs->len, transcribe_run, runs);
  count_steps_back_between(runs);
  return runs;
}
