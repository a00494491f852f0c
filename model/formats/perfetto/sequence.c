#include "formats/perfetto/sequence.h"

#include "formats/perfetto/schema.h"

/* How many places in the array of names each entry may pay for. */
#define MAX_SPARSENESS 32

enum {
  DEFAULTS_TRACK_EVENT = 11,
  DEFAULTS_CLOCK = 58,
  DEFAULTS_STACK_SAMPLE = 100,
};

enum {
  EVENT_DEFAULTS_TRACK = 11,
  EVENT_DEFAULTS_INTEGER_COUNTERS = 31,
  EVENT_DEFAULTS_REAL_COUNTERS = 45,
};

void
tl_pf_sequence_reset(TlPfSequence *sequence)
{
  TlPfState *state = &sequence->state;

  for (TlPfTable table = 0; table < TL_PF_N_TABLES; table++) {
    tl_map_clear(&state->tables[table]);
    tl_buffer_clear(&state->names[table]);
  }
  for (TlPfValueType type = 0; type < TL_PF_N_VALUE_TYPES; type++)
    tl_buffer_clear(&state->counter_uuids[type]);
  tl_buffer_clear(&state->entries);
  tl_buffer_clear(&state->messages);
  tl_buffer_clear(&state->sample_defaults);
  tl_map_clear(&state->counters);
  tl_buffer_clear(&state->counter_totals);
  *state = (TlPfState){0};
}

void
tl_pf_sequence_free(TlPfSequence *sequence)
{
  tl_pf_sequence_reset(sequence);
  g_free(sequence);
}

static void
add_entry(TlPfState *state, TlPfTable table, TlWire message)
{
  guint64 iid = tl_wire_find(message, ENTRY_IID).integer;

  *tl_buffer_push(&state->entries, TlPfEntry) =
      (TlPfEntry){state->messages.size, tl_wire_size(message)};
  *tl_map_slot(&state->tables[table], iid) = tl_buffer_count(&state->entries, TlPfEntry);
  tl_buffer_append(&state->messages, tl_wire_text(message), tl_wire_size(message));
  if (iid < tl_buffer_count(&state->names[table], TlStringId))
    tl_buffer_items(&state->names[table], TlStringId)[iid] = 0;
}

void
tl_pf_sequence_remember_name(TlPfSequence *sequence, TlPfTable table, guint64 iid, TlStringId name)
{
  TlBuffer *names = &sequence->state.names[table];

  if (iid >= sequence->state.tables[table].count * MAX_SPARSENESS)
    return;
  while (tl_buffer_count(names, TlStringId) <= iid)
    *tl_buffer_push(names, TlStringId) = 0;
  tl_buffer_items(names, TlStringId)[iid] = name;
}

void
tl_pf_sequence_intern(TlPfSequence *sequence, TlWire interned_data)
{
  for (TlField field; tl_wire_next(&interned_data, &field);)
    for (TlPfTable table = 0; table < TL_PF_N_TABLES; table++)
      if (field.number == tl_pf_table_fields[table])
        add_entry(&sequence->state, table, field.bytes);
}

void
tl_pf_sequence_set_defaults(TlPfSequence *sequence, TlPfClocks *clocks, TlWire defaults)
{
  TlPfState *state = &sequence->state;
  guint32 clock = tl_wire_find(defaults, DEFAULTS_CLOCK).integer;
  TlWire event = tl_wire_find(defaults, DEFAULTS_TRACK_EVENT).bytes;
  TlWire sample = tl_wire_find(defaults, DEFAULTS_STACK_SAMPLE).bytes;

  state->sample_defaults.size = 0;
  tl_buffer_append(&state->sample_defaults, tl_wire_text(sample), tl_wire_size(sample));
  state->clock = clock ? tl_pf_clocks_get(clocks, sequence->id, clock) : NULL;
  state->has_track_uuid = false;
  state->counter_uuids[TL_PF_INTEGERS].size = 0;
  state->counter_uuids[TL_PF_REALS].size = 0;

  for (TlField field; tl_wire_next(&event, &field);) {
    if (field.number == EVENT_DEFAULTS_TRACK) {
      state->has_track_uuid = true;
      state->track_uuid = field.integer;
    } else if (field.number == EVENT_DEFAULTS_INTEGER_COUNTERS) {
      tl_wire_append_numbers(&field, TL_WIRE_VARINT, &state->counter_uuids[TL_PF_INTEGERS]);
    } else if (field.number == EVENT_DEFAULTS_REAL_COUNTERS) {
      tl_wire_append_numbers(&field, TL_WIRE_VARINT, &state->counter_uuids[TL_PF_REALS]);
    }
  }
}

double
tl_pf_sequence_accumulate(TlPfSequence *sequence, guint64 uuid, double value)
{
  TlPfState *state = &sequence->state;
  guint32 *number = tl_map_slot(&state->counters, uuid);

  if (!*number) {
    *tl_buffer_push(&state->counter_totals, double) = 0;
    *number = tl_buffer_count(&state->counter_totals, double);
  }
  return tl_buffer_items(&state->counter_totals, double)[*number - 1] += value;
}
