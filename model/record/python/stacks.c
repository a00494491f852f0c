#include "record/python/stacks.h"

#include "base/map.h"
#include "record/python/lines.h"
#include "record/python/qualified-names.h"

/* A failed read is repeated at once, so that the sample still falls in the same phase of the
 * program. Otherwise code that calls a lot would lose samples to code that loops. */
#define MAX_ATTEMPTS 24
/* The innermost frame is kept for some attempts, since a generator or a callback is likely to run
 * again, and choosing anew would favour its caller. */
#define ATTEMPTS_A_CHOICE 4
#define MAX_SECOND_LOOKS 3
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

struct TlPythonStacks {
  TlRecording *recording;
  guint generation;
  /* From a code's fingerprint to its place in @names, plus one. */
  TlMap codes;
  GArray *names;
  GStringChunk *texts;
  gsize text_bytes;
  /* From a hash of the code and the position to the recording's frame. */
  TlMap frames;
  TlPythonChain chain;
};

TlPythonStacks *
tl_python_stacks_new(TlRecording *recording)
{
  TlPythonStacks *stacks = g_new0(TlPythonStacks, 1);

  stacks->recording = recording;
  stacks->names = g_array_new(false, false, sizeof(Names));
  stacks->texts = g_string_chunk_new(1 << 16);
  stacks->chain.frames.remote = tl_remote_new();
  stacks->chain.code.remote = tl_remote_new();
  return stacks;
}

void
tl_python_stacks_free(TlPythonStacks *stacks)
{
  tl_map_clear(&stacks->codes);
  tl_map_clear(&stacks->frames);
  g_array_unref(stacks->names);
  g_string_chunk_free(stacks->texts);
  tl_remote_free(stacks->chain.frames.remote);
  tl_remote_free(stacks->chain.code.remote);
  g_free(stacks);
}

static void
bound_caches(TlPythonStacks *stacks)
{
  guint generation = tl_recording_get_generation(stacks->recording);
  bool is_full = stacks->names->len > MAX_CODES || stacks->text_bytes > MAX_TEXT_BYTES;

  if (is_full) {
    tl_map_clear(&stacks->codes);
    g_array_set_size(stacks->names, 0);
    g_string_chunk_clear(stacks->texts);
    stacks->text_bytes = 0;
  }
  if (is_full || stacks->frames.count > MAX_FRAMES || generation != stacks->generation)
    tl_map_clear(&stacks->frames);
  stacks->generation = generation;
}

static const char *
keep_text(TlPythonStacks *stacks, const char *text)
{
  stacks->text_bytes += strlen(text);
  return g_string_chunk_insert_const(stacks->texts, text);
}

static Names *
find_names(const TlPythonStacks *stacks, const TlPythonCode *code)
{
  guint32 place = tl_map_get(&stacks->codes, code->fingerprint);
  return place ? &g_array_index(stacks->names, Names, place - 1) : NULL;
}

static const char *
keep_string_at(TlPythonStacks *stacks, guint64 field)
{
  TlPythonHeap heap = stacks->chain.code;
  g_autofree char *text = tl_python_read_string(heap, tl_remote_word(heap.remote, field));

  return keep_text(stacks, text ? text : "");
}

static Names *
add_names(TlPythonStacks *stacks, const TlPythonCode *code)
{
  const TlPythonLayout *layout = stacks->chain.code.layout;
  Names names = {
      .name = keep_string_at(stacks, code->address + layout->code.name),
      .file = keep_string_at(stacks, code->address + layout->code.file),
  };

  if (layout->function.name != TL_ABSENT && !g_str_equal(names.name, "<module>"))
    names.searches_left = MAX_NAME_SEARCHES;
  g_array_append_val(stacks->names, names);
  *tl_map_slot(&stacks->codes, code->fingerprint) = stacks->names->len;
  return find_names(stacks, code);
}

static void
qualify(TlPythonStacks *stacks, const TlPythonStackSource *source, const TlPythonFrame *frame,
        Names *names)
{
  /* A search is rare and wide, so its pages stay out of the thread's plans. */
  g_auto(TlReadPlan) plan = {0};
  tl_remote_fetch(stacks->chain.frames.remote, source->pid, &plan);
  g_autofree char *name = tl_python_find_qualified_name(stacks->chain.frames, frame, names->name);

  names->searches_left = name ? 0 : names->searches_left - 1;
  if (name)
    names->name = keep_text(stacks, name);
}

/* Returns whether some code in the chain was new. */
static bool
learn_names(TlPythonStacks *stacks, const TlPythonStackSource *source)
{
  bool any_new = false;

  for (guint i = stacks->chain.length; i-- > 0;) {
    const TlPythonFrame *frame = &stacks->chain.items[i];
    Names *names = find_names(stacks, &frame->code);

    any_new |= !names;
    if (!names)
      names = add_names(stacks, &frame->code);
    if (names->searches_left > 0)
      qualify(stacks, source, frame, names);
  }
  return any_new;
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

static guint32
record_frame(TlPythonStacks *stacks, const TlPythonFrame *frame)
{
  const Names *names = find_names(stacks, &frame->code);
  guint64 place = tl_hash_mix(frame->code.fingerprint, frame->position);
  guint32 *id = tl_map_slot(&stacks->frames, tl_hash_mix(place, (guintptr)names->name));

  if (!*id) {
    guint32 line = read_line(stacks->chain.code, frame);
    *id = tl_recording_frame(
        stacks->recording,
        &(TlRecordedFrame){.name = names->name, .file = names->file, .line = line});
  }
  return *id;
}

static guint32
record_chain(TlPythonStacks *stacks)
{
  TlRecording *recording = stacks->recording;
  guint32 stack = 0;

  if (stacks->chain.truncated) {
    guint32 marker = tl_recording_frame(recording, &(TlRecordedFrame){.name = "[truncated]"});
    stack = tl_recording_stack(recording, stack, marker);
  }
  for (guint i = 0; i < stacks->chain.length; i++)
    stack = tl_recording_stack(recording, stack, record_frame(stacks, &stacks->chain.items[i]));
  return stack;
}

bool
tl_python_stacks_read(TlPythonStacks *stacks, const TlPythonLayout *layout,
                      TlPythonStackSource *source, guint32 *stack)
{
  TlPythonChain *chain = &stacks->chain;
  guint second_looks = 0;
  guint64 innermost = 0;

  bound_caches(stacks);
  chain->frames.layout = chain->code.layout = layout;
  *stack = 0;

  for (guint attempt = 0; attempt < MAX_ATTEMPTS;) {
    tl_remote_fetch(chain->frames.remote, source->pid, &source->frame_pages);
    if (tl_remote_word(chain->frames.remote, source->state + layout->thread.id) != source->id)
      return true;
    if (attempt++ % ATTEMPTS_A_CHOICE == 0)
      innermost = tl_python_find_innermost(chain->frames, source->state);
    if (!innermost && !tl_python_has_frames(chain->frames, source->state))
      return true;
    if (!innermost || !tl_python_chain_link(chain, innermost))
      continue;

    tl_remote_fetch(chain->code.remote, source->pid, &source->code_pages);
    if (!tl_python_chain_settle(chain))
      continue;
    /* Code is read after the frames, so new code may have replaced what they ran. Code that was
     * there both before and after cannot have. */
    if (learn_names(stacks, source) && second_looks++ < MAX_SECOND_LOOKS) {
      attempt = 0;
      continue;
    }
    *stack = record_chain(stacks);
    return true;
  }
  return false;
}
