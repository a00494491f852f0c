#include "build/kernel/fields.h"

#include "base/processor.h"
#include "base/sort.h"

/* Bytes of arguments. Those of the next records follow, but no pattern leads the processor there.
 */
#define FETCH_AHEAD 512

/* How to read one argument. One with no meaning goes to the place after the event's last. */
typedef struct {
  guint8 type;
  guint8 place;
} Step;

typedef struct {
  guint64 places;
  guint16 integers;
  guint16 texts;
  bool has_backtrace;
  guint8 n_values;
  gsize first_step;
  gsize n_steps;
} Layout;

void
tl_field_reader_clear(TlFieldReader *reader)
{
  tl_buffer_clear(&reader->args);
  tl_map_clear(&reader->layout_numbers);
  tl_buffer_clear(&reader->layouts);
  tl_buffer_clear(&reader->steps);
}

static guint
add_field(Layout *layout, TlEventField field, bool is_text)
{
  layout->integers |= !is_text << field;
  layout->texts |= is_text << field;
  layout->places |= (guint64)layout->n_values << 4 * field;
  return layout->n_values++;
}

static void
add_steps(TlFieldReader *reader, Layout *layout, const TlArg *args, gssize positions[TL_N_FIELDS])
{
  guint8 places[TL_N_FIELDS];

  for (TlEventField field = 0; field < TL_N_FIELDS; field++) {
    TlArgType type = positions[field] < 0 ? TL_ARG_NULL : args[positions[field]].type;

    /* What the record gives outside its fields wins. */
    if (layout->integers >> field & 1 ||
        (type != TL_ARG_INT && type != TL_ARG_HEX && type != TL_ARG_STRING)) {
      positions[field] = -1;
    } else {
      places[field] = add_field(layout, field, type == TL_ARG_STRING);
      layout->n_steps = MAX(layout->n_steps, (gsize)positions[field] + 1);
    }
  }

  Step *steps = tl_buffer_extend(&reader->steps, layout->n_steps * sizeof *steps);
  for (gsize i = 0; i < layout->n_steps; i++)
    steps[i] = (Step){args[i].type, layout->n_values};
  for (TlEventField field = 0; field < TL_N_FIELDS; field++)
    if (positions[field] >= 0)
      steps[positions[field]].place = places[field];
}

static void
add_layout(TlFieldReader *reader, TlMeaning meaning, TlArgsId set, bool has_tid, bool has_pid)
{
  gsize n_args = tl_args_read(reader->cursor.args, set, &reader->args);
  const TlArg *args = tl_buffer_items(&reader->args, TlArg);
  Layout *layout = tl_buffer_push(&reader->layouts, Layout);
  gssize positions[TL_N_FIELDS];

  *layout = (Layout){.first_step = tl_buffer_count(&reader->steps, Step)};
  if (has_tid)
    add_field(layout, TL_CONTEXT_TID, false);
  if (has_pid)
    add_field(layout, TL_CONTEXT_PID, false);
  tl_vocabulary_find_fields(meaning, args, n_args, positions);
  add_steps(reader, layout, args, positions);
  for (gsize i = 0; i < n_args && !layout->has_backtrace; i++)
    layout->has_backtrace = tl_vocabulary_backtrace_part(meaning, args[i].key) != TL_BACKTRACE_NONE;
}

G_ALWAYS_INLINE static inline const Layout *
find_layout(TlFieldReader *reader, TlMeaning meaning, const TlRecord *record, gconstpointer shape)
{
  bool has_tid = record->tid != TL_NO_ID;
  bool has_pid = record->pid != TL_NO_ID;
  guint64 kind = GPOINTER_TO_SIZE(shape) * (guint64)TL_N_MEANINGS + meaning;
  guint64 key = kind << 2 | has_tid << 1 | has_pid;
  TlMapEntry *recent = &reader->recent_layouts[record->type % TL_RECENT_LAYOUTS];

  if (G_UNLIKELY(recent->key != key || !recent->value)) {
    guint32 *number = tl_map_slot(&reader->layout_numbers, key);

    if (!*number) {
      add_layout(reader, meaning, record->args, has_tid, has_pid);
      *number = tl_buffer_count(&reader->layouts, Layout);
    }
    *recent = (TlMapEntry){key, *number};
  }
  return &tl_buffer_items(&reader->layouts, Layout)[recent->value - 1];
}

G_ALWAYS_INLINE static inline const TlKernelEvent *
read_record(TlFieldReader *reader, const TlRecordStream *stream, const TlRecord *record,
            TlBuffer *events)
{
  const TlRecordType *type = tl_record_stream_get_type(stream, record->type);
  TlArgSet set = {0};

  if (record->args) {
    set = tl_args_cursor_find(&reader->cursor, record->args);
    g_assert(set.shape);
    __builtin_prefetch((const void *)((guintptr)set.values + FETCH_AHEAD));
  }

  const Layout *layout = find_layout(reader, type->meaning, record, set.shape);
  TlKernelEvent *event =
      tl_buffer_reserve(events, sizeof *event + (TL_N_FIELDS + 1) * sizeof *event->values);
  const Step *steps = tl_buffer_items(&reader->steps, Step) + layout->first_step;

  events->size += sizeof *event + layout->n_values * sizeof *event->values;
  event->ts = record->ts;
  event->type = type;
  event->args = record->args;
  event->places = layout->places;
  event->cpu = record->cpu;
  event->context = record->context;
  event->integers = layout->integers;
  event->texts = layout->texts;
  event->has_backtrace = layout->has_backtrace;
  /* The fields take these places if the record has no use for them. */
  event->values[0].integer = record->tid;
  event->values[record->tid != TL_NO_ID].integer = record->pid;
  for (gsize i = 0, count = set.values ? layout->n_steps : 0; i < count; i++)
    event->values[steps[i].place] = tl_arg_set_next(&set, steps[i].type);
  if (layout->integers >> TL_CONTEXT_CPU & 1 &&
      (guint64)tl_event_integer(event, TL_CONTEXT_CPU) <= G_MAXINT32)
    event->cpu = tl_event_integer(event, TL_CONTEXT_CPU);
  return event;
}

const TlKernelEvent *
tl_field_reader_read(TlFieldReader *reader, const TlRecordStream *stream, const TlRecord *record,
                     TlBuffer *events)
{
  return read_record(reader, stream, record, events);
}

TL_FOR_EACH_PROCESSOR
void
tl_field_reader_read_rows(TlFieldReader *reader, TlRunRows rows, TlBuffer *events, TlBuffer *times)
{
  const TlTable *table = &rows.run->rows;
  TlSortPair *time = tl_buffer_extend(times, (rows.end - rows.begin) * sizeof *time);

  for (guint32 row = rows.begin; row < rows.end;) {
    guint32 end = MIN(rows.end, (row / TL_BLOCK_ROWS + 1) * TL_BLOCK_ROWS);
    TlCells cells[TL_N_STAGED_COLUMNS];

    tl_table_prefetch(table, row + TL_BLOCK_ROWS);
    for (guint column = 0; column < TL_N_STAGED_COLUMNS; column++)
      cells[column] = tl_table_cells(table, column, row);
    for (; row < end; row++) {
      TlRecord record = {
          .ts = tl_cells_get(cells[TL_STAGED_TS], row),
          .type = tl_cells_get(cells[TL_STAGED_TYPE], row),
          .cpu = tl_steady_cells_get(&cells[TL_STAGED_CPU], row),
          .tid = tl_steady_cells_get(&cells[TL_STAGED_TID], row),
          .pid = tl_steady_cells_get(&cells[TL_STAGED_PID], row),
          .args = tl_cells_get(cells[TL_STAGED_ARGS], row),
          .context = tl_steady_cells_get(&cells[TL_STAGED_CONTEXT], row),
      };

      *time++ = (TlSortPair){record.ts, events->size};
      read_record(reader, rows.run->stream, &record, events);
    }
  }
}
