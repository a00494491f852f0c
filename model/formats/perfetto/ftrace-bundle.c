#include "formats/perfetto/ftrace-bundle.h"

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

typedef struct {
  enum {
    FIELD_UNNAMED,
    FIELD_PLAIN,
    FIELD_SYMBOL,
    FIELD_REPEATED,
  } kind;
  const char *key;
  gsize size;
} FieldName;

typedef struct {
  guint32 type;
  GStrv words;
  /* By field number. No field has 0, so that one stands for all that are past the end. */
  FieldName *fields;
  guint n_fields;
} Layout;

struct TlPfTranscriber {
  TlRecordStream *stream;
  TlArgsWriter *args;
  gint32 cpu;
  const TlPfClock *clock;
  const TlPfCatalog *catalog;
  /* Of Layout, by field number. */
  GHashTable *layouts;

  /* Of the bundle. */
  gint64 first_ts;
  guint32 symbol_generation;

  Compact compact[N_COMPACT_KINDS];
  TlBuffer arrays[COMPACT_LIMIT];
  /* The bundle's table, of TlWire. */
  TlBuffer names;
  TlBuffer items;
  GString *key;
};

static void
free_layout(gpointer data)
{
  Layout *layout = data;

  g_strfreev(layout->words);
  g_free(layout->fields);
  g_free(layout);
}

TlPfTranscriber *
tl_pf_transcriber_new(TlRecordStream *stream, gint32 cpu, const TlPfClock *clock,
                      const TlPfCatalog *catalog)
{
  TlPfTranscriber *self = g_new(TlPfTranscriber, 1);

  *self = (TlPfTranscriber){stream, tl_record_stream_args(stream), cpu, clock, catalog};
  self->layouts = g_hash_table_new_full(NULL, NULL, NULL, free_layout);
  self->key = g_string_new(NULL);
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
  g_hash_table_unref(self->layouts);
  tl_buffer_clear(&self->names);
  tl_buffer_clear(&self->items);
  g_string_free(self->key, TRUE);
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

static FieldName
read_field_name(const char *word)
{
  gsize size = strlen(word);

  if (g_str_has_suffix(word, "[]"))
    return (FieldName){FIELD_REPEATED, word, size - strlen("[]")};
  if (g_str_has_suffix(word, "()"))
    return (FieldName){FIELD_SYMBOL, word, size - strlen("()")};
  return (FieldName){g_str_equal(word, "-") ? FIELD_UNNAMED : FIELD_PLAIN, word, size};
}

static const Layout *
find_layout(TlPfTranscriber *self, guint number)
{
  Layout *layout = g_hash_table_lookup(self->layouts, GUINT_TO_POINTER(number));
  if (layout)
    return layout;

  const char *known = tl_pf_catalog_layout(self->catalog, number);
  g_autofree char *text = known ? g_strdup(known) : g_strdup_printf("event_%u", number);

  layout = g_new(Layout, 1);
  layout->words = g_strsplit(text, " ", -1);
  layout->type = tl_record_stream_type(self->stream, text, strcspn(text, " "));
  layout->n_fields = g_strv_length(layout->words);
  layout->fields = g_new0(FieldName, layout->n_fields);
  for (guint i = 1; i < layout->n_fields; i++)
    layout->fields[i] = read_field_name(layout->words[i]);
  g_hash_table_insert(self->layouts, GUINT_TO_POINTER(number), layout);
  return layout;
}

static void
add_argument(TlPfTranscriber *self, const char *key, gsize size, const TlField *value)
{
  if (value->type == TL_WIRE_BYTES)
    tl_args_add_string(self->args, key, size, tl_wire_text(value->bytes),
                       tl_wire_size(value->bytes));
  else
    tl_args_add_integer(self->args, key, size, TL_ARG_INT, value->integer);
}

/* Without a name the id is kept, which still tells one function from another. */
static void
add_symbol(TlPfTranscriber *self, const FieldName *name, const TlField *value)
{
  TlInterned symbol = tl_pf_catalog_symbol(self->catalog, self->symbol_generation, value->integer);

  if (symbol.bytes)
    tl_args_add_string(self->args, name->key, name->size, symbol.bytes, symbol.size);
  else
    add_argument(self, name->key, name->size, value);
}

static void
add_items(TlPfTranscriber *self, const FieldName *name, const TlField *value)
{
  gsize index = tl_buffer_count(&self->items, gint64);

  tl_wire_append_numbers(value, TL_WIRE_VARINT, &self->items);
  for (; index < tl_buffer_count(&self->items, gint64); index++) {
    g_string_printf(self->key, "%.*s[%zu]", (int)name->size, name->key, index);
    tl_args_add_integer(self->args, self->key->str, self->key->len, TL_ARG_INT,
                        tl_buffer_items(&self->items, gint64)[index]);
  }
}

static void
write_fields(TlPfTranscriber *self, const Layout *layout, TlWire payload)
{
  const FieldName *repeated = NULL;

  for (TlField field; tl_wire_next(&payload, &field);) {
    const FieldName *name = &layout->fields[field.number < layout->n_fields ? field.number : 0];

    switch (name->kind) {
    case FIELD_UNNAMED:
      g_string_printf(self->key, "field_%" G_GUINT64_FORMAT, field.number);
      add_argument(self, self->key->str, self->key->len, &field);
      break;
    case FIELD_PLAIN:
      add_argument(self, name->key, name->size, &field);
      break;
    case FIELD_SYMBOL:
      add_symbol(self, name, &field);
      break;
    case FIELD_REPEATED:
      if (repeated != name)
        self->items.size = 0;
      repeated = name;
      add_items(self, name, &field);
      break;
    }
  }
}

/* An event that the schema does not know names itself and its fields. Returns its type. */
static guint32
write_generic(TlPfTranscriber *self, TlWire payload)
{
  TlWire name = tl_wire_find(payload, GENERIC_NAME).bytes;

  for (TlField field; tl_wire_next(&payload, &field);) {
    TlField parts[GENERIC_FIELD_LIMIT];

    if (field.number != GENERIC_FIELDS)
      continue;
    tl_wire_read(field.bytes, parts, GENERIC_FIELD_LIMIT);

    TlWire key = parts[GENERIC_FIELD_NAME].bytes;
    for (guint value = GENERIC_FIELD_TEXT; value <= GENERIC_FIELD_UINT; value++)
      if (parts[value].number)
        add_argument(self, tl_wire_text(key), tl_wire_size(key), &parts[value]);
  }
  return tl_record_stream_type(self->stream, tl_wire_text(name), tl_wire_size(name));
}

static void
add_event(TlPfTranscriber *self, TlWire event)
{
  TlField timestamp = {0};
  TlField payload = {0};
  gint64 tid = TL_NO_ID;
  TlRecordContext context = TL_RECORD_IN_UNKNOWN;
  guint32 type;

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
  if (payload.number == EVENT_GENERIC) {
    type = write_generic(self, payload.bytes);
  } else {
    const Layout *layout = find_layout(self, payload.number);
    write_fields(self, layout, payload.bytes);
    type = layout->type;
  }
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
