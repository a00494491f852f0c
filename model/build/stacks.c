/* Frames, and the tree of stacks. */
#include "build/builder-private.h"

/* Frames are interned as bytes. */
G_STATIC_ASSERT(sizeof(TlFrame) == 4 * sizeof(guint32) + sizeof(guint64));

TlFrameId
tl_builder_frame(TlBuilder *builder, const TlFrame *frame)
{
  TlFrame named = *frame;

  if (!named.name) {
    char address[sizeof "0x" + 16];
    g_snprintf(address, sizeof address, "0x%" G_GINT64_MODIFIER "x", frame->address);
    named.name = tl_builder_text(builder, address);
  }
  return tl_interner_add(&builder->frames, &named, sizeof named);
}

TlStackId
tl_builder_stack(TlBuilder *builder, TlStackId parent, TlFrameId frame)
{
  TlStackId *id = tl_map_slot(&builder->stack_ids, tl_map_pair(parent, frame));

  if (!*id) {
    guint32 depth = parent ? tl_buffer_items(&builder->stacks, TlStack)[parent].depth + 1 : 0;
    *id = tl_buffer_count(&builder->stacks, TlStack);
    *tl_buffer_push(&builder->stacks, TlStack) = (TlStack){parent, frame, depth};
  }
  return *id;
}

/* Returns the value that @key was first given. */
static guint32
first_with(TlMap *map, guint64 key, guint32 value)
{
  guint32 *first = tl_map_slot(map, key);

  if (!*first)
    *first = value;
  return *first;
}

static void
finish_frames(TlBuilder *builder)
{
  TlTrace *trace = builder->trace;
  guint32 limit = tl_interner_limit(&builder->frames);
  TlFrame *frames = tl_arena_alloc(trace->arena, limit * sizeof *frames);
  TlFrameId *functions = tl_arena_alloc(trace->arena, limit * sizeof *functions);
  g_auto(TlMap) seen = {0};

  for (TlFrameId id = 1; id < limit; id++) {
    TlFrame *frame = &frames[id];
    memcpy(frame, tl_interner_get(&builder->frames, id).bytes, sizeof *frame);
    /* Inlining gives one native function many files, while scripts have files and no modules. */
    TlStringId place = frame->module ? frame->module : frame->file;
    functions[id] = first_with(&seen, tl_map_pair(frame->name, place), id);
  }
  trace->frames = frames;
  trace->functions = functions;
  trace->frame_limit = limit;
}

void
tl_finish_stacks(TlBuilder *builder)
{
  TlTrace *trace = builder->trace;
  g_auto(TlMap) seen = {0};

  finish_frames(builder);
  tl_map_clear(&builder->stack_ids);

  TlStack *stacks = tl_builder_keep(builder, builder->stacks.data, builder->stacks.size);
  trace->stacks = stacks;
  trace->stack_limit = tl_buffer_count(&builder->stacks, TlStack);
  tl_buffer_clear(&builder->stacks);
  for (TlStackId id = 1; id < trace->stack_limit; id++) {
    guint64 path = tl_map_pair(stacks[stacks[id].parent].path, trace->functions[stacks[id].frame]);
    stacks[id].path = first_with(&seen, path, id);
  }
}
