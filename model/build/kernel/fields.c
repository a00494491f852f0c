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
find_layout(TlFieldReader *reader, TlMeaning meaning, TlArgsId id)
{
  gconstpointer shape = tl_args_shape(reader->args, id);
  guint32 *number = tl_map_slot(&reader->layout_numbers,
                                GPOINTER_TO_SIZE(shape) * (guint64)TL_N_MEANINGS + meaning);
  bool known = *number && shape;

  if (!*number) {
    tl_buffer_push(&reader->layouts, Layout);
    *number = tl_buffer_count(&reader->layouts, Layout);
  }

  Layout *layout = &tl_buffer_items(&reader->layouts, Layout)[*number - 1];
  if (!known) {
    gsize n_args = tl_args_read(reader->args, id, &reader->values);
    *layout = make_layout(meaning, tl_buffer_items(&reader->values, TlArg), n_args);
  }
  return layout;
}

static void
read_fields(TlFieldReader *reader, TlKernelEvent *event)
{
  const Layout *layout = find_layout(reader, event->type->meaning, event->args);
  guint wanted = layout->integers | layout->texts;

  event->integers = layout->integers;
  event->texts = layout->texts;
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
}

static void
set_context(TlKernelEvent *event, TlField field, gint64 id)
{
  if (id == TL_NO_ID)
    return;
  event->integers |= 1U << field;
  event->texts &= ~(1U << field);
  event->fields[field].integer = id;
}

void
tl_field_reader_read(TlFieldReader *reader, const TlRecordStream *stream, const TlRecord *record,
                     TlKernelEvent *event)
{
  event->ts = record->ts;
  event->type = tl_record_stream_get_type(stream, record->type);
  event->args = record->args;
  event->cpu = record->cpu;
  event->integers = event->texts = 0;
  event->has_backtrace = false;
  if (record->args)
    read_fields(reader, event);

  set_context(event, TL_CONTEXT_TID, record->tid);
  set_context(event, TL_CONTEXT_PID, record->pid);
  if ((guint64)tl_event_integer(event, TL_CONTEXT_CPU) <= G_MAXINT32)
    event->cpu = tl_event_integer(event, TL_CONTEXT_CPU);
}
