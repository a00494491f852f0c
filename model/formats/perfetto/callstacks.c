#include "formats/perfetto/callstacks.h"

#include "build/symbols.h"
#include "formats/perfetto/schema.h"

#define MAX_PATH_SIZE 4096

#define INLINE_FRAMES 1

enum {
  INLINE_FUNCTION = 1,
  INLINE_FILE = 2,
  INLINE_LINE = 3,
  INLINE_LIMIT,
};

static guint32
build_module(TlPfImporter *importer, TlWire mapping)
{
  g_auto(TlBuffer) ids = {0};
  TlBuffer *path = &importer->scratch;

  tl_wire_collect_varints(mapping, MAPPING_PATH, &ids);
  path->size = 0;
  for (gsize i = 0; i < tl_buffer_count(&ids, gint64) && path->size < MAX_PATH_SIZE; i++) {
    TlWire part =
        tl_pf_interned_text(importer, TL_PF_MAPPING_PATHS, tl_buffer_items(&ids, gint64)[i]);

    if (!importer->is_own && (tl_wire_size(part) == 0 || *part.at != '/'))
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

/* The address is the one in the file plus the mapping's load bias, which most writers give. It is
 * then also the linker's, which is all that a debug file can go by. */
static TlSourceFrames
find_names(TlPfImporter *importer, guint64 mapping_iid, const TlFrame *frame)
{
  TlWire mapping = tl_pf_interned_message(importer, TL_PF_MAPPINGS, mapping_iid);
  guint64 id_iid = tl_wire_find(mapping, MAPPING_BUILD_ID).integer;
  guint64 bias = tl_wire_find(mapping, MAPPING_LOAD_BIAS).integer;
  if (!tl_pf_sequence_find(importer->sequence, TL_PF_BUILD_IDS, id_iid))
    return (TlSourceFrames){0};

  TlWire bytes = tl_pf_interned_text(importer, TL_PF_BUILD_IDS, id_iid);
  TlBuildId id = tl_build_id(bytes.at, tl_wire_size(bytes));
  const char *path = tl_builder_get_string(importer->builder, frame->module);
  TlBinary *binary = id.size ? tl_builder_find_device_binary(importer->builder, path, &id) : NULL;
  if (!binary)
    return (TlSourceFrames){0};

  guint64 address = frame->address;
  tl_binary_address_of_offset(binary, address - bias, &address);
  return tl_binary_resolve(binary, address);
}

/* Returns a TlPlaceId. */
static guint32
build_frame(TlPfImporter *importer, TlWire message)
{
  TlField fields[FRAME_LIMIT];
  tl_wire_read(message, fields, FRAME_LIMIT);

  TlFrame frame = {.line = fields[FRAME_LINE].integer, .address = fields[FRAME_ADDRESS].integer};
  frame.name = tl_pf_interned_name(importer, TL_PF_FUNCTION_NAMES, fields[FRAME_FUNCTION].integer);
  frame.module = resolve(importer, TL_PF_MAPPINGS, fields[FRAME_MAPPING].integer, build_module);
  frame.file = tl_pf_interned_name(importer, TL_PF_SOURCE_PATHS, fields[FRAME_FILE].integer);

  TlSourceFrames names = {0};
  if (!frame.name && frame.module)
    names = find_names(importer, fields[FRAME_MAPPING].integer, &frame);
  return tl_builder_place(importer->builder, &frame, names);
}

static guint32
build_stack(TlPfImporter *importer, TlWire callstack)
{
  g_auto(TlBuffer) ids = {0};
  TlStackId stack = 0;

  tl_wire_collect_varints(callstack, CALLSTACK_FRAMES, &ids);
  for (gsize i = 0; i < tl_buffer_count(&ids, gint64); i++) {
    TlPlaceId place =
        resolve(importer, TL_PF_FRAMES, tl_buffer_items(&ids, gint64)[i], build_frame);

    if (place)
      stack = tl_builder_place_stack(importer->builder, stack, place);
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
