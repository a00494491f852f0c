#include "record/python/stacks.h"

#include "record/python/frames.h"

/* A failed read is repeated at once, so that the sample still falls in the same phase of the
 * program. Otherwise code that calls a lot would lose samples to code that loops. */
#define MAX_ATTEMPTS 24
/* The innermost frame is kept for some attempts, since a generator or a callback is likely to run
 * again, and choosing anew would favour its caller. */
#define ATTEMPTS_A_CHOICE 4
#define NEW_ROOT_SIGHTINGS 3
#define MAX_SECOND_LOOKS 3
/* Too short for a parked thread to get the GIL, replace code and call it. */
#define CODE_LIFETIME ((gint64)100 * 1000)

/* Checking all code at every tick would double the cost. So outer frames that have stood still for
 * many samples are checked only at some ticks, until the process is seen to replace code. */
#define STILL_SAMPLES 32
#define TICKS_A_FULL_CHECK 8
#define ALWAYS_CHECKED_FRAMES 3

/* A frame of a thread's last sample. */
typedef struct {
  guint64 instruction;
  TlPythonCode code;
  gint32 position;
  guint32 stack;
  guint32 still_samples;
} Step;

struct TlPythonStacks {
  TlRecording *recording;
  TlPythonFrames *frames;
  int pid;
  TlPythonCodeWatch *watch;
  bool checks_all;
  /* Until when parked threads may use the code that was last fetched. */
  gint64 code_expiry;
  TlPythonChain chain;
};

TlPythonStacks *
tl_python_stacks_new(TlRecording *recording)
{
  TlPythonStacks *stacks = g_new0(TlPythonStacks, 1);

  stacks->recording = recording;
  stacks->frames = tl_python_frames_new(recording);
  stacks->chain.frames.remote = tl_remote_new();
  stacks->chain.codes.heap.remote = tl_remote_new();
  return stacks;
}

void
tl_python_stacks_free(TlPythonStacks *stacks)
{
  tl_python_frames_free(stacks->frames);
  tl_remote_free(stacks->chain.frames.remote);
  tl_remote_free(stacks->chain.codes.heap.remote);
  g_free(stacks);
}

void
tl_python_code_watch_clear(TlPythonCodeWatch *watch)
{
  tl_read_plan_clear(&watch->all_pages);
  tl_read_plan_clear(&watch->inner_pages);
}

void
tl_python_stack_source_clear(TlPythonStackSource *source)
{
  tl_read_plan_clear(&source->frame_pages);
  g_clear_pointer(&source->path, g_array_unref);
}

void
tl_python_stacks_begin(TlPythonStacks *stacks, int pid, const TlPythonLayout *layout,
                       TlPythonCodeWatch *watch)
{
  tl_python_frames_tidy(stacks->frames);
  stacks->pid = pid;
  stacks->watch = watch;
  stacks->checks_all = watch->replaces_code || watch->ticks++ % TICKS_A_FULL_CHECK == 0;
  stacks->code_expiry = 0;
  stacks->chain.frames.layout = stacks->chain.codes.heap.layout = layout;
}

static void
fetch_code(TlPythonStacks *stacks, bool may_be_older)
{
  TlPythonCodeWatch *watch = stacks->watch;
  gint64 start = tl_recording_now();

  if (may_be_older && start < stacks->code_expiry)
    return;
  tl_python_codes_fetch(&stacks->chain.codes, stacks->pid,
                        stacks->checks_all ? &watch->all_pages : &watch->inner_pages);

  /* With much code, fetching it must still not take most of the time. */
  gint64 end = tl_recording_now();
  stacks->code_expiry = end + MAX(CODE_LIFETIME, end - start);
}

static bool
stands_still(const Step *step, const TlPythonFrame *frame)
{
  return step->code.address == frame->code.address && step->instruction == frame->instruction;
}

/* Returns how many frames got their code from the path. */
static guint
recall_still_frames(TlPythonStacks *stacks, const GArray *path)
{
  TlPythonChain *chain = &stacks->chain;
  guint i = 0;

  for (; !stacks->checks_all && i < path->len && i + ALWAYS_CHECKED_FRAMES < chain->length; i++) {
    const Step *step = &g_array_index(path, Step, i);
    if (step->still_samples < STILL_SAMPLES || !stands_still(step, &chain->items[i]))
      break;
    chain->items[i].code = step->code;
    chain->items[i].position = step->position;
  }
  return i;
}

static void
keep_shared_path(TlPythonStacks *stacks, GArray *path)
{
  const TlPythonChain *chain = &stacks->chain;
  guint i = 0;

  for (; !chain->truncated && i < MIN(path->len, chain->length); i++) {
    Step *step = &g_array_index(path, Step, i);
    if (!stands_still(step, &chain->items[i]))
      break;
    if (step->code.fingerprint != chain->items[i].code.fingerprint) {
      stacks->watch->replaces_code = true;
      break;
    }
    step->still_samples += step->still_samples < STILL_SAMPLES;
  }
  g_array_set_size(path, i);
}

/* Returns whether some code was new. */
static bool
learn_names(TlPythonStacks *stacks, guint first)
{
  bool any_new = false;

  for (guint i = stacks->chain.length; i-- > first;) {
    if (stacks->chain.items[i].is_shown)
      any_new |= tl_python_frames_learn(stacks->frames, stacks->pid, &stacks->chain, i);
  }
  return any_new;
}

static guint32
extend_path(TlPythonStacks *stacks, GArray *path)
{
  const TlPythonChain *chain = &stacks->chain;
  TlRecording *recording = stacks->recording;
  guint32 stack = path->len > 0 ? g_array_index(path, Step, path->len - 1).stack : 0;
  bool is_lasting = !chain->truncated;

  if (chain->truncated) {
    guint32 marker = tl_recording_frame(recording, &(TlRecordedFrame){.name = TL_TRUNCATION_NAME});
    stack = tl_recording_stack(recording, stack, marker);
  }
  for (guint i = path->len; i < chain->length; i++) {
    const TlPythonFrame *frame = &chain->items[i];

    if (frame->is_shown) {
      bool is_final;
      guint32 id = tl_python_frames_get_id(stacks->frames, chain->codes.heap, frame, &is_final);
      stack = tl_recording_stack(recording, stack, id);
      is_lasting &= is_final;
    }
    if (is_lasting)
      g_array_append_vals(path, &(Step){frame->instruction, frame->code, frame->position, stack},
                          1);
  }
  return stack;
}

static GArray *
get_path(const TlPythonStacks *stacks, TlPythonStackSource *source)
{
  guint generation = tl_recording_get_generation(stacks->recording);

  if (!source->path)
    source->path = g_array_new(false, false, sizeof(Step));
  if (source->path_generation != generation)
    g_array_set_size(source->path, 0);
  source->path_generation = generation;
  return source->path;
}

bool
tl_python_stacks_may_repeat(const TlPythonStacks *stacks, const TlPythonStackSource *source)
{
  return source->is_path_whole &&
         source->path_generation == tl_recording_get_generation(stacks->recording);
}

typedef struct {
  guint64 code;
  guint count;
} Sightings;

/* A generator that is copied just as it starts or stops can seem to run with no caller. So an
 * outermost frame that is not the last sample's must be seen several times. */
static bool
has_credible_root(const TlPythonChain *chain, const GArray *path, Sightings *root)
{
  guint64 code = chain->items[0].code.address;

  if (chain->truncated || (path->len > 0 && g_array_index(path, Step, 0).code.address == code))
    return true;
  *root = (Sightings){code, root->code == code ? root->count + 1 : 1};
  return root->count >= NEW_ROOT_SIGHTINGS;
}

bool
tl_python_stacks_read(TlPythonStacks *stacks, TlPythonStackSource *source, bool is_parked,
                      guint32 *stack)
{
  TlPythonChain *chain = &stacks->chain;
  TlPythonHeap frames = chain->frames;
  GArray *path = get_path(stacks, source);
  guint second_looks = 0;
  guint64 innermost = 0;
  Sightings root = {0};

  *stack = 0;
  for (guint attempt = 0; attempt < MAX_ATTEMPTS; is_parked = false) {
    tl_remote_fetch(frames.remote, stacks->pid, &source->frame_pages);
    if (tl_remote_word(frames.remote, source->state + frames.layout->thread.id) != source->id ||
        !tl_python_has_frames(frames, source->state))
      return true;
    if (attempt++ % ATTEMPTS_A_CHOICE == 0)
      innermost = tl_python_find_innermost(frames, source->state);
    if (!innermost || !tl_python_chain_link(chain, innermost) ||
        !has_credible_root(chain, path, &root))
      continue;

    fetch_code(stacks, is_parked);
    if (!tl_python_chain_settle(chain, recall_still_frames(stacks, path)))
      continue;
    keep_shared_path(stacks, path);
    /* Code is read after the frames, so new code may have replaced what they ran. Code that was
     * there both before and after cannot have. */
    if (learn_names(stacks, path->len) && second_looks++ < MAX_SECOND_LOOKS) {
      attempt = 0;
      continue;
    }
    source->has_advanced = source->is_path_whole && path->len < chain->length;
    *stack = extend_path(stacks, path);
    source->is_path_whole = path->len == chain->length;
    return true;
  }
  return false;
}
