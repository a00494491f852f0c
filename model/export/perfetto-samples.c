/* Backtraces and samples. */
#include "export/perfetto-writer-private.h"

static guint32
intern_frame(TlPerfettoWriter *writer, const TlPerfettoFrame *frame)
{
  TlBuffer *entry = &writer->entry;

  /* Perfetto takes no address from a frame that has no mapping. */
  tl_proto_optional(entry, MAPPING_PATH,
                    tl_perfetto_intern_text(writer, TL_PF_MAPPING_PATHS, frame->module));
  if (frame->build_id_size) {
    tl_proto_number(
        entry, MAPPING_BUILD_ID,
        tl_perfetto_intern_bytes(writer, TL_PF_BUILD_IDS, frame->build_id, frame->build_id_size));
    tl_proto_optional(entry, MAPPING_LOAD_BIAS, frame->load_bias);
  }
  guint32 mapping = tl_perfetto_intern_message(writer, TL_PF_MAPPINGS, entry);

  tl_proto_optional(entry, FRAME_FUNCTION,
                    tl_perfetto_intern_text(writer, TL_PF_FUNCTION_NAMES, frame->function));
  tl_proto_number(entry, FRAME_MAPPING, mapping);
  tl_proto_optional(entry, FRAME_ADDRESS, frame->address);
  tl_proto_optional(entry, FRAME_FILE,
                    tl_perfetto_intern_text(writer, TL_PF_SOURCE_PATHS, frame->file));
  tl_proto_optional(entry, FRAME_LINE, frame->line);
  return tl_perfetto_intern_message(writer, TL_PF_FRAMES, entry);
}

guint32
tl_perfetto_intern_stack(TlPerfettoWriter *writer, const TlPerfettoStack *stack)
{
  guint32 iid = stack->key ? tl_map_get(&writer->stacks_by_key, stack->key) : 0;

  if (iid || stack->n_frames == 0)
    return iid;
  for (gsize i = 0; i < stack->n_frames; i++)
    tl_proto_number(&writer->callstack, CALLSTACK_FRAMES, intern_frame(writer, &stack->frames[i]));
  iid = tl_perfetto_intern_message(writer, TL_PF_CALLSTACKS, &writer->callstack);
  if (stack->key) {
    *tl_map_slot(&writer->stacks_by_key, stack->key) = iid;
    writer->tables_size += sizeof(TlMapEntry);
  }
  return iid;
}

bool
tl_perfetto_writer_knows_stack(const TlPerfettoWriter *writer, guint64 key)
{
  return tl_map_get(&writer->stacks_by_key, key);
}

static void
write_perf_sample(TlPerfettoWriter *writer, const TlPerfettoSample *sample)
{
  TlBuffer *out = &writer->out;
  gsize data = tl_perfetto_begin_packet(writer, sample->ts, PACKET_PERF_SAMPLE);

  tl_proto_id(out, SAMPLE_CPU, sample->cpu);
  tl_proto_id(out, SAMPLE_PID, sample->tid < 0 ? -1 : sample->pid);
  tl_proto_id(out, SAMPLE_TID, sample->tid);
  tl_proto_optional(out, SAMPLE_CALLSTACK, tl_perfetto_intern_stack(writer, &sample->stack));
  tl_perfetto_end_packet(writer, data);
}

static guint32
intern_counter(TlPerfettoWriter *writer, const char *name, const char *unit, bool triggered)
{
  tl_proto_text(&writer->entry, SAMPLE_COUNTER_NAME, name);
  tl_proto_text(&writer->entry, SAMPLE_COUNTER_UNIT_TEXT, unit);
  tl_proto_text(&writer->entry, SAMPLE_COUNTER_DESCRIPTION, triggered ? TL_PF_OWN_TRIGGERED : NULL);
  return tl_perfetto_intern_message(writer, TL_PF_SAMPLE_COUNTERS, &writer->entry);
}

static void
write_extras(TlPerfettoWriter *writer, const TlPerfettoSample *sample)
{
  TlBuffer *out = &writer->out;
  gsize packed = tl_proto_begin(out, STACK_SAMPLE_FOLLOWER_IIDS);

  for (gsize i = 0; i < sample->n_extras; i++)
    tl_proto_varint(out, intern_counter(writer, sample->extras[i].name, NULL, false));
  tl_proto_end(out, packed);

  packed = tl_proto_begin(out, STACK_SAMPLE_FOLLOWER_WEIGHTS);
  for (gsize i = 0; i < sample->n_extras; i++)
    tl_proto_varint(out, sample->extras[i].value);
  tl_proto_end(out, packed);
}

static void
write_stack_sample(TlPerfettoWriter *writer, const TlPerfettoSample *sample)
{
  TlBuffer *out = &writer->out;
  const char *unit = sample->unit ? sample->unit : "samples";
  gsize data = tl_perfetto_begin_packet(writer, sample->ts, PACKET_STACK_SAMPLE);

  if (sample->tid >= 0) {
    gsize task = tl_proto_begin(out, STACK_SAMPLE_TASK);
    tl_proto_optional(out, SAMPLE_TASK_PID, MAX(sample->pid, 0));
    tl_proto_number(out, SAMPLE_TASK_TID, sample->tid);
    tl_proto_end(out, task);
  }
  if (sample->cpu >= 0) {
    gsize place = tl_proto_begin(out, STACK_SAMPLE_PLACE);
    tl_proto_number(out, SAMPLE_PLACE_CPU, sample->cpu);
    tl_proto_end(out, place);
  }
  tl_proto_optional(out, STACK_SAMPLE_CALLSTACK + 1,
                    tl_perfetto_intern_stack(writer, &sample->stack));
  tl_proto_number(out, STACK_SAMPLE_COUNTER + 1,
                  intern_counter(writer, unit, unit, sample->unit && sample->triggered));
  tl_proto_number(out, STACK_SAMPLE_WEIGHT, sample->unit ? sample->weight : 1);
  if (sample->n_extras)
    write_extras(writer, sample);
  tl_perfetto_end_packet(writer, data);
}

void
tl_perfetto_writer_sample(TlPerfettoWriter *writer, const TlPerfettoSample *sample)
{
  if (sample->unit || sample->n_extras)
    write_stack_sample(writer, sample);
  else
    write_perf_sample(writer, sample);
}
