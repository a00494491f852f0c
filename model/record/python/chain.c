#include "record/python/chain.h"

/* As far as the last field of use, in any version. */
#define FRAME_BYTES 136
/* 3.14 keeps flags in a reference. */
#define REFERENCE_FLAGS 3
/* Frames lie in chunks of whole pages, after a header. */
#define CHUNK_ALIGNMENT 4096
#define CHUNK_HEADER_BYTES 24

enum {
  OWNED_BY_THREAD = 0,
  OWNED_BY_GENERATOR = 1,
  /* From here on, a frame has no code and marks where C called Python. */
  OWNED_BY_INTERPRETER = 3,
  OWNED_BY_C_STACK = 4,
};

/* From 3.11, frames are no objects, and lie end to end unless a generator owns them. */
static bool
has_data_stack(const TlPythonLayout *layout)
{
  return layout->frame.owner != TL_ABSENT;
}

/* A thread that runs no Python points to the empty structure in its own state. One on the C stack
 * may be stale by the time it is read, so it is not asked. */
bool
tl_python_has_frames(TlPythonHeap heap, guint64 thread_state)
{
  guint64 frame = tl_remote_word(heap.remote, thread_state + heap.layout->thread.frame);

  if (heap.layout->thread.root_cframe == TL_ABSENT)
    return frame != 0;
  return frame != 0 && frame != thread_state + heap.layout->thread.root_cframe;
}

guint64
tl_python_find_innermost(TlPythonHeap heap, guint64 thread_state)
{
  guint64 frame = tl_remote_word(heap.remote, thread_state + heap.layout->thread.frame);

  if (frame && heap.layout->thread.cframe_frame != TL_ABSENT)
    frame = tl_remote_word(heap.remote, frame + heap.layout->thread.cframe_frame);
  return frame;
}

static bool
read_frame(TlPythonHeap heap, guint64 address, TlPythonFrame *frame)
{
  const TlPythonLayout *layout = heap.layout;
  guint8 bytes[FRAME_BYTES];

  if (address % 8 ||
      !tl_remote_read(heap.remote, address, bytes, MIN(FRAME_BYTES, layout->frame.slots)))
    return false;

  *frame = (TlPythonFrame){
      .address = address,
      .caller = tl_word_at(bytes, layout->frame.caller),
      .code.address = tl_word_at(bytes, layout->frame.code) & ~(guint64)REFERENCE_FLAGS,
      .instruction = tl_word_at(bytes, layout->frame.instruction),
      .bytecode_copy = tl_int_at(bytes, layout->frame.bytecode_copy),
      .owner = has_data_stack(layout) ? bytes[layout->frame.owner] : OWNED_BY_THREAD,
      .is_entry = layout->frame.is_entry != TL_ABSENT && bytes[layout->frame.is_entry],
  };
  if (layout->frame.stack_top != TL_ABSENT) {
    frame->runs_itself = tl_int_at(bytes, layout->frame.stack_top) < 0;
    frame->waits_for_callee = !frame->runs_itself;
  }
  return frame->owner <= OWNED_BY_C_STACK;
}

/* A generator that has yielded has no caller either, and must not pass for a whole stack. */
static bool
is_outermost(TlPythonHeap heap, const TlPythonFrame *frame)
{
  const TlPythonLayout *layout = heap.layout;

  if (layout->frame.state == TL_ABSENT)
    return frame->owner >= OWNED_BY_INTERPRETER;
  if (has_data_stack(layout) && frame->owner == OWNED_BY_THREAD)
    return frame->is_entry;
  return tl_remote_byte(heap.remote, frame->address + layout->frame.state) ==
         layout->frame.state_executing;
}

bool
tl_python_chain_link(TlPythonChain *chain, guint64 innermost)
{
  TlPythonFrame *items = chain->items;
  guint64 address = innermost;
  guint length = 0;

  for (; address && length < TL_PYTHON_MAX_DEPTH; length++) {
    /* Stale frames can form a ring, in which a frame sooner or later meets the one half as far. */
    if (length > 0 && items[length / 2].address == address)
      return false;
    if (!read_frame(chain->frames, address, &items[length]))
      return false;
    address = items[length].caller;
  }

  for (guint i = 0; i < length / 2; i++) {
    TlPythonFrame inner = items[i];
    items[i] = items[length - 1 - i];
    items[length - 1 - i] = inner;
  }
  chain->length = length;
  chain->truncated = address != 0;
  return chain->truncated || is_outermost(chain->frames, &items[0]);
}

/* Without a GIL, a thread runs its own copy of the bytecode. */
static guint64
find_bytecode(TlPythonHeap heap, const TlPythonFrame *frame)
{
  if (frame->bytecode_copy == 0)
    return frame->code.address + heap.layout->code.bytecode;

  guint64 copies =
      tl_remote_word(heap.remote, frame->code.address + heap.layout->code.bytecode_copies);
  return tl_remote_word(heap.remote, copies + 8 + 8 * (guint64)frame->bytecode_copy);
}

/* Reads the frame's code, and finds the frame's place in it. */
static bool
locate(TlPythonChain *chain, TlPythonFrame *frame)
{
  if (!tl_python_codes_read(&chain->codes, &frame->code))
    return false;

  if (!has_data_stack(chain->frames.layout)) {
    frame->position = (gint32)frame->instruction;
    return frame->position >= -1;
  }
  frame->position = (gint64)(frame->instruction - find_bytecode(chain->codes.heap, frame)) / 2;
  return frame->position >= -1 && frame->position < frame->code.n_units;
}

/* Whether @frame is what remains of a direct call that is over. */
static bool
has_returned(const TlPythonFrame *frame, const TlPythonFrame *caller)
{
  if (frame->is_entry || frame->owner >= OWNED_BY_INTERPRETER ||
      caller->owner >= OWNED_BY_INTERPRETER)
    return false;
  if (caller->runs_itself || !frame->code.address)
    return true;
  return frame->owner == OWNED_BY_THREAD && caller->owner == OWNED_BY_THREAD &&
         frame->address != caller->address + caller->code.frame_size &&
         frame->address % CHUNK_ALIGNMENT != CHUNK_HEADER_BYTES;
}

static guint64
find_end_of_data_stack(const TlPythonChain *chain)
{
  for (guint i = chain->length; i-- > 0;) {
    if (chain->items[i].owner == OWNED_BY_THREAD)
      return chain->items[i].address + chain->items[i].code.frame_size;
  }
  return 0;
}

/* The frames were copied a moment after the innermost one was chosen. Dropping only the calls that
 * ended in between would favour callers, so this adds those that began. */
static void
add_new_calls(TlPythonChain *chain)
{
  guint64 address = find_end_of_data_stack(chain);

  for (guint length = chain->length; length < TL_PYTHON_MAX_DEPTH; length++) {
    const TlPythonFrame *caller = &chain->items[length - 1];
    TlPythonFrame *frame = &chain->items[length];

    if (caller->runs_itself || !read_frame(chain->frames, address, frame) ||
        frame->caller != caller->address || frame->owner != OWNED_BY_THREAD ||
        !locate(chain, frame))
      return;
    /* A frame that has returned looks as if it waited, so one further in must vouch for it. */
    if (!frame->waits_for_callee)
      chain->length = length + 1;
    address += frame->code.frame_size;
  }
}

static bool
is_shown(const TlPythonLayout *layout, const TlPythonFrame *frame)
{
  if (frame->owner >= OWNED_BY_INTERPRETER)
    return false;
  return !has_data_stack(layout) || frame->owner == OWNED_BY_GENERATOR ||
         frame->position >= frame->code.first_traceable;
}

bool
tl_python_chain_settle(TlPythonChain *chain, guint n_known)
{
  const TlPythonLayout *layout = chain->frames.layout;

  for (guint i = 0; i < chain->length; i++) {
    TlPythonFrame *frame = &chain->items[i];
    const TlPythonFrame *caller = i > 0 ? frame - 1 : NULL;

    if (caller && has_data_stack(layout) && has_returned(frame, caller))
      chain->length = i;
    else if (i >= n_known && frame->owner < OWNED_BY_INTERPRETER && !locate(chain, frame))
      return false;
  }
  if (has_data_stack(layout))
    add_new_calls(chain);

  for (guint i = 0; i < chain->length; i++)
    chain->items[i].is_shown = is_shown(layout, &chain->items[i]);
  return true;
}
