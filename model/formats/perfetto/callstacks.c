#include "formats/perfetto/callstacks.h"

#include "formats/perfetto/descriptors.h"
#include "formats/perfetto/rows.h"

#define CALLSTACK_FRAMES 2
#define MAPPING_PATH 7
#define MAX_PATH_SIZE 4096

enum {
  FRAME_FUNCTION = 2,
  FRAME_MAPPING = 3,
  FRAME_ADDRESS = 4,
  FRAME_FILE = 5,
  FRAME_LINE = 6,
  FRAME_LIMIT,
};

#define INLINE_FRAMES 1

enum {
  INLINE_FUNCTION = 1,
  INLINE_FILE = 2,
  INLINE_LINE = 3,
  INLINE_LIMIT,
};

enum {
  SAMPLE_CPU = 1,
  SAMPLE_PID = 2,
  SAMPLE_TID = 3,
  SAMPLE_CALLSTACK = 4,
  SAMPLE_RECORDS_LOST = 17,
  SAMPLE_PRODUCER_EVENT = 19,
  SAMPLE_LIMIT,
};

static void
read_ids(TlWire message, guint number, TlBuffer *ids)
{
  for (TlField field; tl_wire_next(&message, &field);)
    if (field.number == number)
      tl_wire_append_numbers(&field, TL_WIRE_VARINT, ids);
}

static guint32
build_module(TlPfImporter *importer, TlWire mapping)
{
  g_auto(TlBuffer) ids = {0};
  TlBuffer *path = &importer->scratch;

  read_ids(mapping, MAPPING_PATH, &ids);
  path->size = 0;
  for (gsize i = 0; i < tl_buffer_count(&ids, gint64) && path->size < MAX_PATH_SIZE; i++) {
    TlWire part =
        tl_pf_interned_text(importer, TL_PF_MAPPING_PATHS, tl_buffer_items(&ids, gint64)[i]);

    if (tl_wire_size(part) == 0 || *part.at != '/')
      tl_buffer_append(path, "/", 1);
    tl_buffer_append(path, tl_wire_text(part), tl_wire_size(part));
  }
  return tl_pf_name(importer, tl_wire_of_buffer(path, NULL));
}

static guint32
resolve(TlPfImporter *importer, TlPfTable table, guint64 iid,
        guint32 (*build)(TlPfImporter *importer, TlWire message))
{
  TlPfEntry *entry = tl_pf_find_entry(importer, table, iid);

  if (entry && !entry->built)
    entry->built = build(importer, tl_pf_entry_message(importer, entry));
  return entry ? entry->built : 0;
}

static guint32
build_frame(TlPfImporter *importer, TlWire message)
{
  TlField fields[FRAME_LIMIT];
  tl_wire_read(message, fields, FRAME_LIMIT);

  TlFrame frame = {.line = fields[FRAME_LINE].integer, .address = fields[FRAME_ADDRESS].integer};
  frame.name = tl_pf_interned_name(importer, TL_PF_FUNCTION_NAMES, fields[FRAME_FUNCTION].integer);
  frame.module = resolve(importer, TL_PF_MAPPINGS, fields[FRAME_MAPPING].integer, build_module);
  frame.file = tl_pf_interned_name(importer, TL_PF_SOURCE_PATHS, fields[FRAME_FILE].integer);
  return tl_builder_frame(importer->builder, &frame);
}

static guint32
build_stack(TlPfImporter *importer, TlWire callstack)
{
  g_auto(TlBuffer) ids = {0};
  TlStackId stack = 0;

  read_ids(callstack, CALLSTACK_FRAMES, &ids);
  for (gsize i = 0; i < tl_buffer_count(&ids, gint64); i++) {
    TlFrameId frame =
        resolve(importer, TL_PF_FRAMES, tl_buffer_items(&ids, gint64)[i], build_frame);

    if (frame)
      stack = tl_builder_stack(importer->builder, stack, frame);
  }
  return stack;
}

TlStackId
tl_pf_interned_callstack(TlPfImporter *importer, guint64 iid)
{
  return resolve(importer, TL_PF_CALLSTACKS, iid, build_stack);
}

TlStackId
tl_pf_inline_callstack(TlPfImporter *importer, TlWire callstack)
{
  TlStackId stack = 0;

  for (TlField field; tl_wire_next(&callstack, &field);) {
    TlField fields[INLINE_LIMIT];

    if (field.number != INLINE_FRAMES)
      continue;
    tl_wire_read(field.bytes, fields, INLINE_LIMIT);

    TlFrame frame = {.line = fields[INLINE_LINE].integer};
    frame.name = tl_pf_name(importer, fields[INLINE_FUNCTION].bytes);
    frame.file = tl_pf_name(importer, fields[INLINE_FILE].bytes);
    stack = tl_builder_stack(importer->builder, stack, tl_builder_frame(importer->builder, &frame));
  }
  return stack;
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

  guint64 cpu = fields[SAMPLE_CPU].integer;
  TlSample sample = {
      .cpu = fields[SAMPLE_CPU].number && cpu <= G_MAXINT32 ? (gint32)cpu : TL_NO_CPU,
      .weight = 1,
      .unit = tl_builder_text(importer->builder, "samples"),
  };
  sample.utid =
      tl_pf_system_thread(importer, fields[SAMPLE_PID].integer, fields[SAMPLE_TID].integer);
  sample.stack = tl_pf_interned_callstack(importer, fields[SAMPLE_CALLSTACK].integer);
  tl_pf_add_row(importer, &(TlPfRow){TL_PF_ROW_SAMPLE, .sample = sample});
}
