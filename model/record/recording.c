#include "record/recording.h"

#include "base/interner.h"
#include "base/map.h"

/* Texts, frames and stacks together. They then take about 10 MB. */
#define MAX_IDS 200000

/* It is compared as bytes, so it has no padding. */
typedef struct {
  guint32 name;
  guint32 module;
  guint32 file;
  guint32 line;
  guint64 address;
  guint64 build_id;
  guint64 load_bias;
} Frame;

typedef struct {
  guint32 parent;
  guint32 frame;
} Stack;

struct TlRecording {
  TlPerfettoWriter *writer;
  guint64 n_samples;
  guint64 n_held;
  guint64 n_held_written;
  /* From a pid to its Process. */
  GHashTable *processes;

  guint generation;
  TlInterner texts;
  /* Of Frame. */
  TlInterner frames;
  /* A stack's id is one more than its place. */
  TlBuffer stacks;
  TlMap stack_ids;
  /* Of TlPerfettoFrame. */
  TlBuffer backtrace;

  GArray *problems;
  /* Numbers the problems by kind and message. */
  TlInterner problem_ids;
};

typedef struct {
  TlPerfettoTrack track;
  /* From a name to a TlPerfettoTrack. */
  GHashTable *tracks;
} Process;

static void
free_process(gpointer process)
{
  g_hash_table_unref(((Process *)process)->tracks);
  g_free(process);
}

static void
clear_problem(gpointer problem)
{
  g_free(((TlRecordedProblem *)problem)->kind);
  g_free(((TlRecordedProblem *)problem)->message);
}

static void
start_generation(TlRecording *self)
{
  self->generation++;
  tl_interner_init(&self->texts);
  tl_interner_init(&self->frames);
}

static void
end_generation(TlRecording *self)
{
  tl_interner_clear(&self->texts);
  tl_interner_clear(&self->frames);
  tl_buffer_clear(&self->stacks);
  tl_map_clear(&self->stack_ids);
}

TlRecording *
tl_recording_new(GOutputStream *stream)
{
  TlRecording *self = g_new0(TlRecording, 1);

  self->writer = tl_perfetto_writer_new(stream);
  self->processes = g_hash_table_new_full(NULL, NULL, NULL, free_process);
  self->problems = g_array_new(FALSE, FALSE, sizeof(TlRecordedProblem));
  g_array_set_clear_func(self->problems, clear_problem);
  tl_interner_init(&self->problem_ids);
  start_generation(self);
  return self;
}

void
tl_recording_free(TlRecording *self)
{
  end_generation(self);
  tl_buffer_clear(&self->backtrace);
  tl_interner_clear(&self->problem_ids);
  g_array_unref(self->problems);
  g_hash_table_unref(self->processes);
  tl_perfetto_writer_free(self->writer);
  g_free(self);
}

TlPerfettoWriter *
tl_recording_get_writer(TlRecording *self)
{
  return self->writer;
}

static char *
copy_valid(const char *text)
{
  return text ? g_utf8_make_valid(text, -1) : NULL;
}

/* Processes and threads */

static Process *
describe_process(TlRecording *self, int pid, const char *name)
{
  Process *process = g_hash_table_lookup(self->processes, GINT_TO_POINTER(pid));

  if (!process) {
    process = g_new0(Process, 1);
    process->tracks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_insert(self->processes, GINT_TO_POINTER(pid), process);
  }
  if (name || !process->track)
    process->track =
        tl_perfetto_writer_process(self->writer, &(TlPerfettoTask){.pid = pid, .name = name});
  return process;
}

void
tl_recording_name_process(TlRecording *self, int pid, const char *name)
{
  g_autofree char *valid = copy_valid(name);

  describe_process(self, pid, valid);
}

void
tl_recording_name_thread(TlRecording *self, int pid, gint64 tid, const char *name)
{
  g_autofree char *valid = copy_valid(name);

  tl_perfetto_writer_thread(self->writer, &(TlPerfettoTask){pid, (gint32)tid, valid});
}

void
tl_recording_end_thread(TlRecording *self, int pid, gint64 tid)
{
  tl_perfetto_writer_end_thread(self->writer, pid, (gint32)tid);
  if (tid == pid)
    g_hash_table_remove(self->processes, GINT_TO_POINTER(pid));
}

/* Frames and stacks */

static guint32
intern(TlRecording *self, const char *text)
{
  gsize size = text ? strlen(text) : 0;
  guint32 id = size ? tl_interner_find(&self->texts, text, size) : 0;

  if (id || size == 0)
    return id;

  g_autofree char *valid = copy_valid(text);
  return tl_interner_add(&self->texts, valid, strlen(valid));
}

guint32
tl_recording_frame(TlRecording *self, const TlRecordedFrame *frame)
{
  Frame key = {intern(self, frame->name),
               intern(self, frame->module),
               intern(self, frame->file),
               frame->line,
               frame->address,
               .load_bias = frame->load_bias};

  if (frame->build_id && frame->build_id->size)
    key.build_id = tl_interner_add(&self->texts, frame->build_id->bytes, frame->build_id->size);
  return tl_interner_add(&self->frames, &key, sizeof key);
}

guint32
tl_recording_stack(TlRecording *self, guint32 parent, guint32 frame)
{
  guint32 *id = tl_map_slot(&self->stack_ids, tl_map_pair(parent, frame));

  if (!*id) {
    *tl_buffer_push(&self->stacks, Stack) = (Stack){parent, frame};
    *id = tl_buffer_count(&self->stacks, Stack);
  }
  return *id;
}

guint
tl_recording_get_generation(TlRecording *self)
{
  return self->generation;
}

void
tl_recording_bound_memory(TlRecording *self)
{
  gsize n_ids = tl_interner_limit(&self->texts) + tl_interner_limit(&self->frames) +
                tl_buffer_count(&self->stacks, Stack);

  if (n_ids > MAX_IDS) {
    end_generation(self);
    start_generation(self);
  }
}

static TlPerfettoFrame
spell_frame(const TlRecording *self, guint32 id)
{
  Frame frame;

  memcpy(&frame, tl_interner_get(&self->frames, id).bytes, sizeof frame);

  TlInterned build_id = tl_interner_get(&self->texts, frame.build_id);
  return (TlPerfettoFrame){tl_interner_get(&self->texts, frame.name).bytes,
                           tl_interner_get(&self->texts, frame.module).bytes,
                           tl_interner_get(&self->texts, frame.file).bytes,
                           frame.line,
                           frame.address,
                           build_id.bytes,
                           build_id.size,
                           frame.load_bias};
}

static TlPerfettoStack
spell_stack(TlRecording *self, guint32 id)
{
  const Stack *stacks = tl_buffer_items(&self->stacks, Stack);
  TlPerfettoStack stack = {.key = id ? tl_map_pair(self->generation, id) : 0};

  if (!id || tl_perfetto_writer_knows_stack(self->writer, stack.key))
    return stack;
  for (guint32 at = id; at; at = stacks[at - 1].parent)
    stack.n_frames++;

  self->backtrace.size = 0;
  TlPerfettoFrame *frames = tl_buffer_extend(&self->backtrace, stack.n_frames * sizeof *frames);
  for (gsize depth = stack.n_frames; depth > 0; depth--, id = stacks[id - 1].parent)
    frames[depth - 1] = spell_frame(self, stacks[id - 1].frame);
  stack.frames = frames;
  return stack;
}

/* Samples and slices */

void
tl_recording_add_sample(TlRecording *self, const TlRecordedSample *sample)
{
  TlPerfettoExtra extras[2];
  gsize n_extras = 0;

  if (sample->gil != TL_GIL_UNKNOWN)
    extras[n_extras++] = (TlPerfettoExtra){"holds_gil", sample->gil == TL_GIL_HELD};
  if (sample->activity != TL_ACTIVITY_UNKNOWN)
    extras[n_extras++] = (TlPerfettoExtra){"idle", sample->activity == TL_ACTIVITY_IDLE};

  TlPerfettoSample written = {
      .ts = sample->ts,
      .cpu = sample->cpu,
      .pid = sample->pid,
      .tid = (gint32)sample->tid,
      .stack = spell_stack(self, sample->stack),
      .extras = extras,
      .n_extras = n_extras,
      .unit = sample->period ? "ns" : NULL,
      .weight = sample->period,
  };

  self->n_samples++;
  tl_perfetto_writer_sample(self->writer, &written);
}

void
tl_recording_hold_samples(TlRecording *self, guint64 count)
{
  self->n_held = count;
}

guint64
tl_recording_count_samples(TlRecording *self)
{
  return self->n_samples;
}

static TlPerfettoTrack
find_track(TlRecording *self, int pid, const char *name)
{
  Process *process = describe_process(self, pid, NULL);
  TlPerfettoTrack track = GPOINTER_TO_UINT(g_hash_table_lookup(process->tracks, name));

  if (!track) {
    track = tl_perfetto_writer_track(self->writer, process->track, name);
    g_hash_table_insert(process->tracks, g_strdup(name), GUINT_TO_POINTER(track));
  }
  return track;
}

void
tl_recording_begin_slice(TlRecording *self, int pid, const char *track, gint64 ts, const char *name)
{
  const char *valid = tl_interner_get(&self->texts, intern(self, name)).bytes;

  tl_perfetto_writer_slice(
      self->writer, &(TlPerfettoSlice){TL_PERFETTO_BEGIN, ts, find_track(self, pid, track), valid});
}

void
tl_recording_end_slice(TlRecording *self, int pid, const char *track, gint64 ts)
{
  tl_perfetto_writer_slice(self->writer,
                           &(TlPerfettoSlice){TL_PERFETTO_END, ts, find_track(self, pid, track)});
}

/* Problems */

void
tl_recording_count_problem(TlRecording *self, const char *kind, guint64 count, const char *message)
{
  if (count == 0)
    return;

  g_autofree char *key = g_strjoin(" ", kind, message, NULL);
  guint32 id = tl_interner_add(&self->problem_ids, key, strlen(key));

  if (id > self->problems->len)
    g_array_append_vals(self->problems, &(TlRecordedProblem){g_strdup(kind), copy_valid(message)},
                        1);
  g_array_index(self->problems, TlRecordedProblem, id - 1).count += count;
}

const GArray *
tl_recording_get_problems(TlRecording *self)
{
  return self->problems;
}

bool
tl_recording_flush(TlRecording *self, GError **error)
{
  for (guint i = 0; i < self->problems->len; i++) {
    TlRecordedProblem *problem = &g_array_index(self->problems, TlRecordedProblem, i);

    if (problem->count > problem->count_written)
      tl_perfetto_writer_problem(self->writer, problem->kind,
                                 problem->count - problem->count_written, problem->message);
    problem->count_written = problem->count;
  }
  if (self->n_held != self->n_held_written)
    tl_perfetto_writer_held_samples(self->writer, self->n_held);
  self->n_held_written = self->n_held;
  return tl_perfetto_writer_flush(self->writer, error);
}
