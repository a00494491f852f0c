#include "record/python/frames.h"

#include "base/map.h"
#include "record/python/lines.h"
#include "record/python/qualified-names.h"

#define MAX_NAME_SEARCHES 8
#define MAX_LINE_TABLE_BYTES (16 << 20)
/* Past one of these, all that is known of code is forgotten. */
#define MAX_CODES (1 << 16)
#define MAX_FRAMES (1 << 18)
#define MAX_TEXT_BYTES (16 << 20)

typedef struct {
  const char *name;
  const char *file;
  /* How often to search again for the qualified name. */
  guint searches_left;
} Names;

struct TlPythonFrames {
  TlRecording *recording;
  guint generation;
  /* From a code's fingerprint to its place in @names, plus one. */
  TlMap codes;
  GArray *names;
  GStringChunk *texts;
  gsize text_bytes;
  /* From a hash of the code, its name and the position to the recording's frame. */
  TlMap ids;
};

TlPythonFrames *
tl_python_frames_new(TlRecording *recording)
{
  TlPythonFrames *frames = g_new0(TlPythonFrames, 1);

  frames->recording = recording;
  frames->names = g_array_new(false, false, sizeof(Names));
  frames->texts = g_string_chunk_new(1 << 16);
  return frames;
}

void
tl_python_frames_free(TlPythonFrames *frames)
{
  tl_map_clear(&frames->codes);
  tl_map_clear(&frames->ids);
  g_array_unref(frames->names);
  g_string_chunk_free(frames->texts);
  g_free(frames);
}

void
tl_python_frames_tidy(TlPythonFrames *frames)
{
  guint generation = tl_recording_get_generation(frames->recording);
  bool is_full = frames->names->len > MAX_CODES || frames->text_bytes > MAX_TEXT_BYTES;

  if (is_full) {
    tl_map_clear(&frames->codes);
    g_array_set_size(frames->names, 0);
    g_string_chunk_clear(frames->texts);
    frames->text_bytes = 0;
  }
  if (is_full || frames->ids.count > MAX_FRAMES || generation != frames->generation)
    tl_map_clear(&frames->ids);
  frames->generation = generation;
}

static const char *
keep_text(TlPythonFrames *frames, const char *text)
{
  frames->text_bytes += strlen(text);
  return g_string_chunk_insert_const(frames->texts, text);
}

static Names *
find_names(const TlPythonFrames *frames, const TlPythonCode *code)
{
  guint32 place = tl_map_get(&frames->codes, code->fingerprint);
  return place ? &g_array_index(frames->names, Names, place - 1) : NULL;
}

static const char *
keep_string_at(TlPythonFrames *frames, TlPythonHeap heap, guint64 field)
{
  g_autofree char *text = tl_python_read_string(heap, tl_remote_word(heap.remote, field));

  return keep_text(frames, text ? text : "");
}

static Names *
add_names(TlPythonFrames *frames, TlPythonHeap heap, const TlPythonCode *code)
{
  Names names = {
      .name = keep_string_at(frames, heap, code->address + heap.layout->code.name),
      .file = keep_string_at(frames, heap, code->address + heap.layout->code.file),
  };

  if (heap.layout->function.name != TL_ABSENT && !g_str_equal(names.name, "<module>"))
    names.searches_left = MAX_NAME_SEARCHES;
  g_array_append_val(frames->names, names);
  *tl_map_slot(&frames->codes, code->fingerprint) = frames->names->len;
  return find_names(frames, code);
}

bool
tl_python_frames_learn(TlPythonFrames *frames, int pid, const TlPythonChain *chain, guint index)
{
  const TlPythonFrame *frame = &chain->items[index];
  Names *known = find_names(frames, &frame->code);
  Names *names = known ? known : add_names(frames, chain->codes.heap, &frame->code);

  if (names->searches_left > 0) {
    /* A search is rare and wide, so its pages stay out of the thread's plan. */
    g_auto(TlReadPlan) plan = {0};
    tl_remote_fetch(chain->frames.remote, pid, &plan);
    g_autofree char *name = tl_python_find_qualified_name(chain->frames, frame, names->name);

    names->searches_left = name ? 0 : names->searches_left - 1;
    if (name)
      names->name = keep_text(frames, name);
  }
  return !known;
}

static guint32
read_line(TlPythonHeap heap, const TlPythonFrame *frame)
{
  const TlPythonLayout *layout = heap.layout;
  guint64 table = tl_remote_word(heap.remote, frame->code.address + layout->code.lines);
  guint64 size = tl_remote_word(heap.remote, table + layout->object.size);
  gint32 first_line = tl_remote_int(heap.remote, frame->code.address + layout->code.first_line);

  if (size > MAX_LINE_TABLE_BYTES)
    return 0;

  g_autofree guint8 *bytes = g_malloc(size);
  if (!tl_remote_read(heap.remote, table + layout->bytes.data, bytes, size))
    return 0;
  return tl_python_find_line(layout->line_format, bytes, size, first_line, frame->position);
}

guint32
tl_python_frames_get_id(TlPythonFrames *frames, TlPythonHeap heap, const TlPythonFrame *frame,
                        bool *is_final)
{
  const Names *names = find_names(frames, &frame->code);
  guint64 place = tl_hash_mix(frame->code.fingerprint, frame->position);
  guint32 *id = tl_map_slot(&frames->ids, tl_hash_mix(place, (guintptr)names->name));

  if (!*id) {
    TlRecordedFrame recorded = {
        .name = names->name, .file = names->file, .line = read_line(heap, frame)};
    *id = tl_recording_frame(frames->recording, &recorded);
  }
  *is_final = names->searches_left == 0;
  return *id;
}
