#include "build/kernel/fields.h"

typedef struct {
  guint16 integers;
  guint16 texts;
  bool has_backtrace;
  guint32 positions[TL_N_FIELDS];
} Layout;

void
tl_field_reader_clear(TlFieldReader *reader)
{
  tl_buffer_clear(&reader->values);
  tl_map_clear(&reader->layout_numbers);
  tl_buffer_clear(&reader->layouts);
}

static Layout
make_layout(TlMeaning meaning, const TlArg *args, gsize n_args)
{
  Layout layout = {0};
  gssize positions[TL_N_FIELDS];

  tl_vocabulary_find_fields(meaning, args, n_args, positions);
  for (TlField field = 0; field < TL_N_FIELDS; field++) {
    if (positions[field] < 0)
      continue;

    TlArgType type = args[positions[field]].type;
    layout.positions[field] = positions[field];
    layout.integers |= (type == TL_ARG_INT || type == TL_ARG_HEX) << field;
    layout.texts |= (type == TL_ARG_STRING) << field;
  }
  for (gsize i = 0; i < n_args && !layout.has_backtrace; i++)
    layout.has_backtrace = tl_vocabulary_backtrace_part(meaning, args[i].key) != TL_BACKTRACE_NONE;
  return layout;
}

static const Layout *
find_layout(TlFieldReader *reader, const TlKernelEvent *event)
{
  TlMeaning meaning = event->type->meaning;
  guint64 key = GPOINTER_TO_SIZE(event->shape) * (guint64)TL_N_MEANINGS + meaning;
  guint32 *number = tl_map_slot(&reader->layout_numbers, key);
  bool known = *number && event->shape;

  if (!*number) {
    tl_buffer_push(&reader->layouts, Layout);
    *number = tl_buffer_count(&reader->layouts, Layout);
  }

  Layout *layout = &tl_buffer_items(&reader->layouts, Layout)[*number - 1];
  if (!known) {
    gsize n_args = tl_args_read(reader->args, event->args, &reader->values);
    *layout = make_layout(meaning, tl_buffer_items(&reader->values, TlArg), n_args);
  }
  return layout;
}

static void
read_fields(TlFieldReader *reader, TlKernelEvent *event)
{
  const Layout *layout = find_layout(reader, event);
  /* What the record gives outside its fields wins. */
  guint wanted = (layout->integers | layout->texts) & ~event->integers;

  event->integers |= layout->integers;
  event->texts = layout->texts & wanted;
  event->has_backtrace = layout->has_backtrace;
  if (!wanted)
    return;

  tl_args_read(reader->args, event->args, &reader->values);
  const TlArg *args = tl_buffer_items(&reader->values, TlArg);
  for (; wanted; wanted &= wanted - 1) {
    TlField field = __builtin_ctz(wanted);
    memcpy(&event->fields[field], &args[layout->positions[field]].integer,
           sizeof event->fields[field]);
  }
  if ((guint64)tl_event_integer(event, TL_CONTEXT_CPU) <= G_MAXINT32)
    event->cpu = tl_event_integer(event, TL_CONTEXT_CPU);
}

void
tl_field_reader_read(TlFieldReader *reader, TlKernelEvent *events, gsize count)
{
  /* In a loop of its own, the cache misses of several events overlap. */
  for (gsize i = 0; i < count; i++)
    events[i].shape = tl_args_shape(reader->args, events[i].args);
  for (gsize i = 0; i < count; i++)
    if (events[i].args)
      read_fields(reader, &events[i]);
}
