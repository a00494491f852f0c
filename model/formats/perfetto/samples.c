#include "formats/perfetto/samples.h"

#include "formats/perfetto/callstacks.h"
#include "formats/perfetto/descriptors.h"
#include "formats/perfetto/rows.h"
#include "formats/perfetto/schema.h"

#define MAX_KEY_SIZE 4096

/* StackSampleDefaults */
enum {
  DEFAULT_COUNTER = 2,
  DEFAULT_FOLLOWERS = 3,
};

static TlSample
start_sample(TlPfImporter *importer, TlField cpu, TlField pid, TlField tid)
{
  TlSample sample = {
      .cpu = cpu.number && (guint64)cpu.integer <= G_MAXINT32 ? (gint32)cpu.integer : TL_NO_CPU,
      .weight = 1,
      .unit = tl_builder_text(importer->builder, "samples"),
  };

  if (tid.number || pid.number)
    sample.utid =
        tl_pf_system_thread(importer, pid.integer, tid.number ? tid.integer : pid.integer);
  return sample;
}

void
tl_pf_read_perf_sample(TlPfImporter *importer, TlWire message)
{
  TlField fields[SAMPLE_LIMIT];
  tl_wire_read(message, fields, SAMPLE_LIMIT);

  guint32 lost = MIN((guint64)fields[SAMPLE_RECORDS_LOST].integer, G_MAXUINT32);
  importer->tally.faults[TL_PF_LOST_SAMPLES] += lost;
  if (importer->damaged || lost || fields[SAMPLE_PRODUCER_EVENT].number)
    return;

  TlSample sample =
      start_sample(importer, fields[SAMPLE_CPU], fields[SAMPLE_PID], fields[SAMPLE_TID]);
  sample.stack = tl_pf_interned_callstack(importer, fields[SAMPLE_CALLSTACK].integer);
  tl_pf_add_row(importer, &(TlPfRow){TL_PF_ROW_SAMPLE, .sample = sample});
}

/* A message of a StackSample, which is either in @field or named by the field after it. */
static TlWire
given_message(TlPfImporter *importer, const TlField *field, TlPfTable table)
{
  return field->number ? field->bytes : tl_pf_interned_message(importer, table, field[1].integer);
}

static void
read_weight(TlPfImporter *importer, TlWire counter, guint64 weight, TlSample *sample)
{
  static const char *const units[] = {NULL, "ns", "cycles", "instructions", "bytes"};
  TlField fields[SAMPLE_COUNTER_LIMIT];
  tl_wire_read(counter, fields, SAMPLE_COUNTER_LIMIT);

  guint64 known = fields[SAMPLE_COUNTER_UNIT].integer;
  TlStringId unit =
      tl_builder_text(importer->builder, known < G_N_ELEMENTS(units) ? units[known] : NULL);
  if (!unit)
    unit = tl_pf_name(importer, fields[SAMPLE_COUNTER_UNIT_TEXT].bytes);
  if (!unit)
    unit = tl_pf_name(importer, fields[SAMPLE_COUNTER_NAME].bytes);

  TlWire description = fields[SAMPLE_COUNTER_DESCRIPTION].bytes;
  sample->triggered = tl_pf_text_is(description, TL_PF_OWN_TRIGGERED);
  sample->unit = unit ? unit : sample->unit;
  sample->weight =
      (double)weight * (double)MAX((guint64)fields[SAMPLE_COUNTER_MULTIPLIER].integer, 1);
}

static void
list_followers(TlWire message, guint number, TlBuffer *counters)
{
  for (TlField field; tl_wire_next(&message, &field);)
    if (field.number == number)
      *tl_buffer_push(counters, TlWire) = field.bytes;
}

/* The other counters that were read with a sample become its arguments. */
static TlArgsId
read_followers(TlPfImporter *importer, TlWire message, TlWire defaults)
{
  TlArgsWriter *writer = tl_builder_args_writer(importer->builder);
  TlBuffer *numbers = &importer->scratch;
  g_auto(TlBuffer) counters = {0};

  numbers->size = 0;
  tl_wire_collect_varints(message, STACK_SAMPLE_FOLLOWER_IIDS, numbers);
  for (gsize i = 0; i < tl_buffer_count(numbers, gint64); i++)
    *tl_buffer_push(&counters, TlWire) = tl_pf_interned_message(
        importer, TL_PF_SAMPLE_COUNTERS, tl_buffer_items(numbers, gint64)[i]);
  if (counters.size == 0)
    list_followers(message, STACK_SAMPLE_FOLLOWERS, &counters);
  if (counters.size == 0)
    list_followers(defaults, DEFAULT_FOLLOWERS, &counters);

  numbers->size = 0;
  tl_wire_collect_varints(message, STACK_SAMPLE_FOLLOWER_WEIGHTS, numbers);
  gsize count = MIN(tl_buffer_count(numbers, gint64), tl_buffer_count(&counters, TlWire));
  for (gsize i = 0; i < count; i++) {
    TlWire name = tl_wire_find(tl_buffer_items(&counters, TlWire)[i], SAMPLE_COUNTER_NAME).bytes;

    tl_args_add_integer(writer, tl_wire_text(name), MIN(tl_wire_size(name), MAX_KEY_SIZE),
                        TL_ARG_INT, tl_buffer_items(numbers, gint64)[i]);
  }
  return tl_args_end(writer);
}

void
tl_pf_read_stack_sample(TlPfImporter *importer, TlWire message)
{
  TlWire defaults =
      tl_wire_of_buffer(&importer->sequence->state.sample_defaults, &importer->damaged);
  TlField fields[STACK_SAMPLE_LIMIT];
  tl_wire_read(message, fields, STACK_SAMPLE_LIMIT);
  if (importer->damaged)
    return;

  TlWire task = given_message(importer, &fields[STACK_SAMPLE_TASK], TL_PF_SAMPLE_TASKS);
  TlWire place = given_message(importer, &fields[STACK_SAMPLE_PLACE], TL_PF_SAMPLE_PLACES);
  TlWire counter = given_message(importer, &fields[STACK_SAMPLE_COUNTER], TL_PF_SAMPLE_COUNTERS);
  TlSample sample =
      start_sample(importer, tl_wire_find(place, SAMPLE_PLACE_CPU),
                   tl_wire_find(task, SAMPLE_TASK_PID), tl_wire_find(task, SAMPLE_TASK_TID));

  const TlField *stack = &fields[STACK_SAMPLE_CALLSTACK];
  sample.stack = stack->number ? tl_pf_inline_callstack(importer, stack->bytes)
                               : tl_pf_interned_callstack(importer, stack[1].integer);
  if (fields[STACK_SAMPLE_WEIGHT].number)
    read_weight(importer, counter.at ? counter : tl_wire_find(defaults, DEFAULT_COUNTER).bytes,
                fields[STACK_SAMPLE_WEIGHT].integer, &sample);
  if (fields[STACK_SAMPLE_FOLLOWER_WEIGHTS].number)
    sample.args = read_followers(importer, message, defaults);
  tl_pf_add_row(importer, &(TlPfRow){TL_PF_ROW_SAMPLE, .sample = sample});
}
