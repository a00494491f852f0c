#include "formats/perfetto/ftrace-bundle.h"

#include "formats/perfetto/ftrace-payloads.h"
#include "formats/perfetto/schema.h"

enum {
  COMPACT_NAMES = 5,
  COMPACT_LIMIT = 13,
};

#define COMPACT_ARGS 4

/* A kind of record that comes as parallel arrays. */
typedef struct {
  const char *name;
  guint times;
  /* The arrays of its arguments. The first has places in the bundle's table of names. */
  guint arrays[COMPACT_ARGS];
  const char *keys[COMPACT_ARGS];
  /* The array of common_flags, which older recorders leave out; or 0. */
  guint flags;
} CompactKind;

static const CompactKind compact_kinds[] = {
    {"sched_switch", 1, {6, 2, 3, 4}, {"next_comm", "prev_state", "next_pid", "next_prio"}},
    {"sched_waking", 7, {11, 8, 10, 9}, {"comm", "pid", "prio", "target_cpu"}, 12},
};

#define N_COMPACT_KINDS G_N_ELEMENTS(compact_kinds)

typedef struct {
  const CompactKind *kind;
  guint32 type;
  TlArgInput inputs[COMPACT_ARGS];
  TlShapeMemo memo;

  gsize next;
  gsize count;
  guint64 ticks;
} Compact;

struct TlPfTranscriber {
  TlRecordStream *stream;
  TlArgsWriter *args;
  gint32 cpu;
  const TlPfClock *clock;
  TlPfPayloads *payloads;

  /* Of the bundle. */
  gint64 first_ts;
  guint32 symbol_generation;

  Compact compact[N_COMPACT_KINDS];
  TlBuffer arrays[COMPACT_LIMIT];
  /* The bundle's table, of TlWire. */
  TlBuffer names;
};

TlPfTranscriber *
tl_pf_transcriber_new(TlRecordStream *stream, gint32 cpu, const TlPfClock *clock,
                      const TlPfCatalog *catalog)
{
  TlPfTranscriber *self = g_new(TlPfTranscriber, 1);

  *self = (TlPfTranscriber){stream, tl_record_stream_args(stream), cpu, clock,
                            tl_pf_payloads_new(stream, catalog)};
  for (gsize i = 0; i < N_COMPACT_KINDS; i++) {
    const CompactKind *kind = &compact_kinds[i];

    self->compact[i] =
        (Compact){kind, tl_record_stream_type(stream, kind->name, strlen(kind->name))};
    for (gsize arg = 0; arg < COMPACT_ARGS; arg++)
      self->compact[i].inputs[arg] =
          (TlArgInput){kind->keys[arg], strlen(kind->keys[arg]), arg ? TL_ARG_INT : TL_ARG_STRING};
  }
  return self;
}

void
tl_pf_transcriber_free(TlPfTranscriber *self)
{
  for (gsize i = 0; i < COMPACT_LIMIT; i++)
    tl_buffer_clear(&self->arrays[i]);
  tl_pf_payloads_free(self->payloads);
  tl_buffer_clear(&self->names);
  g_free(self);
}

static inline void
add_record(TlPfTranscriber *self, guint64 ticks, guint32 type, gint64 tid, TlArgsId args,
           TlRecordContext context)
{
  gint64 ts = tl_pf_clock_convert(self->clock, (gint64)MIN(ticks, G_MAXINT64));

  if (self->first_ts == TL_NO_TIME)
    self->first_ts = ts;
  tl_record_stream_add(self->stream,
                       &(TlRecord){ts, type, self->cpu, tid, TL_NO_ID, args, context});
}

/* Compact records */

static gsize
array_size(const TlPfTranscriber *self, guint array)
{
  return tl_buffer_count(&self->arrays[array], gint64);
}

static inline gint64
array_item(const TlPfTranscriber *self, guint array, gsize index)
{
  return tl_buffer_items(&self->arrays[array], gint64)[index];
}

static void
start_compact(TlPfTranscriber *self, Compact *compact, bool *damaged)
{
  const CompactKind *kind = compact->kind;
  gsize n_times = array_size(self, kind->times);

  compact->next = 0;
  compact->count = n_times;
  for (gsize i = 0; i < COMPACT_ARGS; i++)
    compact->count = MIN(compact->count, array_size(self, kind->arrays[i]));
  for (gsize i = 0; i < compact->count; i++)
    if ((guint64)array_item(self, kind->arrays[0], i) >= tl_buffer_count(&self->names, TlWire))
      compact->count = i;
  compact->ticks = compact->count ? array_item(self, kind->times, 0) : 0;
  if (compact->count < n_times)
    *damaged = true;
}

static void
read_compact(TlPfTranscriber *self, TlWire message, bool *damaged)
{
  self->names.size = 0;
  for (gsize i = 0; i < COMPACT_LIMIT; i++)
    self->arrays[i].size = 0;

  for (TlField field; tl_wire_next(&message, &field);) {
    if (field.number == COMPACT_NAMES)
      *tl_buffer_push(&self->names, TlWire) = field.bytes;
    else if (field.number < COMPACT_LIMIT)
      tl_wire_append_numbers(&field, TL_WIRE_VARINT, &self->arrays[field.number]);
  }
  for (gsize i = 0; i < N_COMPACT_KINDS; i++)
    start_compact(self, &self->compact[i], damaged);
}

static void
add_compact_record(TlPfTranscriber *self, Compact *compact)
{
  const CompactKind *kind = compact->kind;
  TlArgInput *inputs = compact->inputs;
  TlWire name =
      tl_buffer_items(&self->names, TlWire)[array_item(self, kind->arrays[0], compact->next)];
  TlRecordContext context = kind->flags && compact->next < array_size(self, kind->flags)
                                ? tl_record_context(array_item(self, kind->flags, compact->next))
                                : TL_RECORD_IN_UNKNOWN;

  inputs[0].text = tl_wire_text(name);
  inputs[0].text_size = tl_wire_size(name);
  for (gsize i = 1; i < COMPACT_ARGS; i++)
    inputs[i].integer = array_item(self, kind->arrays[i], compact->next);
  add_record(self, compact->ticks, compact->type, TL_NO_ID,
             tl_args_write(self->args, inputs, COMPACT_ARGS, &compact->memo), context);

  if (++compact->next < compact->count)
    compact->ticks += array_item(self, kind->times, compact->next);
}

/* Merging the bundle's three lists here keeps the stream in order, so that it needs no sorting. */
static void
add_compact_until(TlPfTranscriber *self, guint64 ticks)
{
  for (;;) {
    Compact *earliest = NULL;

    for (Compact *compact = self->compact; compact < self->compact + N_COMPACT_KINDS; compact++)
      if (compact->next < compact->count && (!earliest || compact->ticks < earliest->ticks))
        earliest = compact;
    if (!earliest || earliest->ticks > ticks)
      return;
    add_compact_record(self, earliest);
  }
}

/* Plain records */

static void
add_event(TlPfTranscriber *self, TlWire event)
{
  TlField timestamp = {0};
  TlField payload = {0};
  gint64 tid = TL_NO_ID;
  TlRecordContext context = TL_RECORD_IN_UNKNOWN;

  for (TlField field; tl_wire_next(&event, &field);) {
    if (field.number == EVENT_TIMESTAMP)
      timestamp = field;
    else if (field.number == EVENT_TID)
      tid = field.integer == EVENT_NO_TID ? TL_NO_ID : field.integer;
    else if (field.number == EVENT_FLAGS && field.type == TL_WIRE_VARINT)
      context = tl_record_context(field.integer);
    else if (field.type == TL_WIRE_BYTES)
      payload = field;
  }
  if (!timestamp.number || !payload.number || payload.number > G_MAXUINT) {
    *event.damaged = true;
    return;
  }

  add_compact_until(self, timestamp.integer);

  guint32 type = tl_pf_payloads_write(self->payloads, &payload, self->symbol_generation);
  add_record(self, timestamp.integer, type, tid, tl_args_end(self->args), context);
}

gint64
tl_pf_transcribe(TlPfTranscriber *self, TlWire bundle, guint32 symbol_generation)
{
  self->symbol_generation = symbol_generation;
  self->first_ts = TL_NO_TIME;
  read_compact(self, tl_wire_find(bundle, TL_PF_BUNDLE_COMPACT).bytes, bundle.damaged);
  for (TlField field; tl_wire_next(&bundle, &field);)
    if (field.number == TL_PF_BUNDLE_EVENTS)
      add_event(self, field.bytes);
  add_compact_until(self, G_MAXUINT64);
  return self->first_ts;
}
