#include "formats/ltt/markers.h"

#include "formats/ltt/marker-format.h"
#include "formats/ltt/reader.h"

enum {
  EVENT_MARKER_ID,
  EVENT_MARKER_FORMAT,
};

/* The fields of those two events. */
enum {
  FIELD_CHANNEL,
  FIELD_NAME,
  FIELD_ID,
  FIELD_FORMAT = FIELD_ID,
  FIELD_ABI,
};

/* Each of the two events gives half of it. */
typedef struct {
  guint32 id;
  const TlLttAbi *abi;
  const TlLttType *fields;
} Marker;

typedef struct {
  TlLttSchema *schema;
  TlInterner names;
  /* From a channel and a name to one more than the index in @markers. */
  TlMap numbers;
  TlBuffer markers;
} Loader;

static Marker *
find_marker(Loader *loader, guint32 channel, TlSpan name)
{
  guint32 name_id = tl_interner_add(&loader->names, name.text, name.size);
  guint32 *number = tl_map_slot(&loader->numbers, tl_map_pair(channel, name_id));

  if (!*number) {
    *tl_buffer_push(&loader->markers, Marker) = (Marker){0};
    *number = tl_buffer_count(&loader->markers, Marker);
  }
  return &tl_buffer_items(&loader->markers, Marker)[*number - 1];
}

static void
read_definition(const TlLttEvent *event, gpointer data)
{
  Loader *loader = data;
  TlLttSchema *schema = loader->schema;
  bool gives_id = event->id == EVENT_MARKER_ID;
  const TlLttValue *values =
      tl_ltt_event_values(event, gives_id ? FIELD_ABI + TL_LTT_N_ABI_VALUES : FIELD_FORMAT + 1);

  if (event->id > EVENT_MARKER_FORMAT || !values)
    return;

  TlSpan group = values[FIELD_CHANNEL].string;
  TlSpan name = values[FIELD_NAME].string;
  guint32 channel = tl_interner_add(&schema->channels, group.text, group.size);
  Marker *marker = find_marker(loader, channel, name);

  if (gives_id) {
    marker->id = values[FIELD_ID].integer;
    marker->abi = tl_ltt_read_abi(schema, &values[FIELD_ABI]);
  } else {
    marker->fields = tl_ltt_parse_marker_format(schema, values[FIELD_FORMAT].string.text);
  }
  if (marker->abi && marker->fields)
    tl_ltt_schema_define(schema, channel, marker->id, group, name, marker->fields, marker->abi);
}

static void
define_own_marker(TlLttSchema *schema, guint32 id, const char *name, const char *format)
{
  TlSpan group = tl_span("metadata");

  tl_ltt_schema_define(schema, tl_interner_add(&schema->channels, group.text, group.size), id,
                       group, tl_span(name), tl_ltt_parse_marker_format(schema, format), NULL);
}

bool
tl_ltt_load_markers(TlLttSchema *schema, const TlLttFiles *files, GError **error)
{
  Loader loader = {.schema = schema};

  define_own_marker(schema, EVENT_MARKER_ID, "core_marker_id",
                    "channel %s name %s event_id %hu "
                    "int %c long %c pointer %c size_t %c alignment %c");
  define_own_marker(schema, EVENT_MARKER_FORMAT, "core_marker_format",
                    "channel %s name %s format %s");

  tl_interner_init(&loader.names);
  bool read = tl_ltt_read_definitions(files, schema, read_definition, &loader, error);
  tl_interner_clear(&loader.names);
  tl_map_clear(&loader.numbers);
  tl_buffer_clear(&loader.markers);
  return read;
}
