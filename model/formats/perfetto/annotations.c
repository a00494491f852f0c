#include "formats/perfetto/annotations.h"

#include "formats/json/arguments.h"
#include "formats/perfetto/schema.h"

/* A key's limit bounds the depth too. */
#define MAX_KEY TL_JSON_MAX_KEY

enum {
  NESTED_KEYS = 2,
  NESTED_ENTRIES = 3,
  NESTED_ITEMS = 4,
  NESTED_INT = 5,
  NESTED_DOUBLE = 6,
  NESTED_BOOL = 7,
  NESTED_STRING = 8,
};

enum {
  LOCATION_FILE = 2,
  LOCATION_FUNCTION = 3,
  LOCATION_LINE = 4,
  LOCATION_LIMIT,
};

#define TASK_POSTED_FROM 1

enum {
  LOG_LOCATION = 1,
  LOG_BODY = 2,
};

struct TlPfAnnotations {
  TlPfImporter *importer;
  TlPfArgumentFunc visit;
  gpointer data;
  bool incomplete;
  char key[MAX_KEY];

  TlBuffer json;
  TlJsonScanner scanner;
  TlJsonArguments json_arguments;
};

TlPfAnnotations *
tl_pf_annotations_new(void)
{
  return g_new0(TlPfAnnotations, 1);
}

void
tl_pf_annotations_free(TlPfAnnotations *annotations)
{
  tl_buffer_clear(&annotations->json);
  tl_json_scanner_clear(&annotations->scanner);
  tl_json_arguments_clear(&annotations->json_arguments);
  g_free(annotations);
}

/* Keys. Each function is given the size of the key so far, which is 0 once it is too long. */

static gsize
extend_key(TlPfAnnotations *self, gsize size, const char *text, gsize text_size)
{
  if (size == 0 || text_size > MAX_KEY - size) {
    self->incomplete = true;
    return 0;
  }
  memcpy(self->key + size, text, text_size);
  return size + text_size;
}

static gsize
start_key(TlPfAnnotations *self, const char *text)
{
  return g_strlcpy(self->key, text, MAX_KEY);
}

static gsize
add_member(TlPfAnnotations *self, gsize size, TlWire name)
{
  return extend_key(self, extend_key(self, size, ".", 1), tl_wire_text(name), tl_wire_size(name));
}

static gsize
add_index(TlPfAnnotations *self, gsize size, guint index)
{
  char text[sizeof "[4294967295]"];

  return extend_key(self, size, text, g_snprintf(text, sizeof text, "[%u]", index));
}

/* Values */

static void
give(TlPfAnnotations *self, gsize key_size, TlArgInput argument)
{
  argument.key = self->key;
  argument.key_size = key_size;
  if (key_size)
    self->visit(&argument, self->data);
}

static void
give_number(TlPfAnnotations *self, gsize key_size, TlArgType type, const TlField *field)
{
  /* A real is passed as its bits. */
  give(self, key_size, (TlArgInput){.type = type, .integer = field->integer});
}

static void
give_text(TlPfAnnotations *self, gsize key_size, TlWire text)
{
  if (text.at)
    give(self, key_size,
         (TlArgInput){
             .type = TL_ARG_STRING, .text = tl_wire_text(text), .text_size = tl_wire_size(text)});
}

static void
scan_as_member(TlPfAnnotations *self, const char *name, TlWire value)
{
  self->json.size = 0;
  tl_buffer_append(&self->json, "{\"", 2);
  tl_buffer_append(&self->json, name, strlen(name));
  tl_buffer_append(&self->json, "\":", 2);
  tl_buffer_append(&self->json, tl_wire_text(value), tl_wire_size(value));
  tl_buffer_append(&self->json, "}", 1);
  tl_json_pad(&self->json);

  const char *start = (const char *)self->json.data;
  tl_json_scan_memory(&self->scanner, start, start + self->json.size);
}

TlJsonScanner *
tl_pf_scan_json_argument(TlPfImporter *importer, TlWire event, const char *name)
{
  for (TlField field; tl_wire_next(&event, &field);) {
    if (field.number != TL_PF_EVENT_ANNOTATIONS)
      continue;

    TlWire json = tl_wire_find(field.bytes, ANNOTATION_JSON).bytes;
    if (json.at) {
      scan_as_member(importer->annotations, name, json);
      return &importer->annotations->scanner;
    }
  }
  return NULL;
}

static void
read_json(TlPfAnnotations *self, gsize key_size, TlWire text)
{
  const gsize prefix = strlen(TL_JSON_ARGS_PREFIX);
  TlJsonArguments *arguments = &self->json_arguments;

  /* As the member with no name, any value gets keys that go on from the prefix. */
  scan_as_member(self, "", text);
  tl_json_arguments_read(arguments, &self->scanner);
  if (self->scanner.fault) {
    give_text(self, key_size, text);
    return;
  }

  self->incomplete |= arguments->incomplete;
  for (gsize i = 0; i < tl_json_arguments_count(arguments); i++) {
    TlArgInput argument = tl_json_arguments_input(arguments, i);
    give(self, extend_key(self, key_size, argument.key + prefix, argument.key_size - prefix),
         argument);
  }
}

static TlWire
next_nested_key(TlWire *keys)
{
  for (TlField field; tl_wire_next(keys, &field);)
    if (field.number == NESTED_KEYS)
      return field.bytes;
  keys->at = keys->end;
  return (TlWire){0};
}

static void
read_nested(TlPfAnnotations *self, gsize key_size, TlWire value)
{
  TlWire keys = value;
  guint n_items = 0;

  for (TlField field; key_size && tl_wire_next(&value, &field);) {
    switch (field.number) {
    case NESTED_ENTRIES:
      read_nested(self, add_member(self, key_size, next_nested_key(&keys)), field.bytes);
      break;
    case NESTED_ITEMS:
      read_nested(self, add_index(self, key_size, n_items++), field.bytes);
      break;
    case NESTED_INT:
      give_number(self, key_size, TL_ARG_INT, &field);
      break;
    case NESTED_DOUBLE:
      give_number(self, key_size, TL_ARG_REAL, &field);
      break;
    case NESTED_BOOL:
      give_number(self, key_size, TL_ARG_BOOL, &field);
      break;
    case NESTED_STRING:
      give_text(self, key_size, field.bytes);
      break;
    default:
      break;
    }
  }
}

static void read_member(TlPfAnnotations *self, gsize key_size, TlWire annotation);

static void
read_value(TlPfAnnotations *self, gsize key_size, TlWire annotation)
{
  guint n_items = 0;

  for (TlField field; key_size && tl_wire_next(&annotation, &field);) {
    switch (field.number) {
    case ANNOTATION_BOOL:
      give_number(self, key_size, TL_ARG_BOOL, &field);
      break;
    case ANNOTATION_UINT:
      give_number(self, key_size, field.integer < 0 ? TL_ARG_HEX : TL_ARG_INT, &field);
      break;
    case ANNOTATION_INT:
      give_number(self, key_size, TL_ARG_INT, &field);
      break;
    case ANNOTATION_POINTER:
      give_number(self, key_size, TL_ARG_HEX, &field);
      break;
    case ANNOTATION_DOUBLE:
      give_number(self, key_size, TL_ARG_REAL, &field);
      break;
    case ANNOTATION_STRING:
      give_text(self, key_size, field.bytes);
      break;
    case ANNOTATION_STRING_IID:
      give_text(self, key_size,
                tl_pf_interned_text(self->importer, TL_PF_ANNOTATION_STRINGS, field.integer));
      break;
    case ANNOTATION_JSON:
      read_json(self, key_size, field.bytes);
      break;
    case ANNOTATION_NESTED:
      read_nested(self, key_size, field.bytes);
      break;
    case ANNOTATION_ENTRIES:
      read_member(self, key_size, field.bytes);
      break;
    case ANNOTATION_ITEMS:
      read_value(self, add_index(self, key_size, n_items++), field.bytes);
      break;
    case ANNOTATION_PROTO:
      tl_pf_count(self->importer, TL_PF_TYPED_ARGUMENTS);
      break;
    default:
      break;
    }
  }
}

static void
read_member(TlPfAnnotations *self, gsize key_size, TlWire annotation)
{
  TlWire rest = annotation;
  TlWire name = {0};

  for (TlField field; !name.at && tl_wire_next(&rest, &field);) {
    if (field.number == ANNOTATION_NAME)
      name = field.bytes;
    else if (field.number == ANNOTATION_NAME_IID)
      name = tl_pf_interned_text(self->importer, TL_PF_ANNOTATION_NAMES, field.integer);
  }
  read_value(self, add_member(self, key_size, name), annotation);
}

/* The typed arguments that any program can write */

static void
read_location(TlPfAnnotations *self, const char *prefix, TlWire location)
{
  static const char *const names[LOCATION_LIMIT] = {
      [LOCATION_FILE] = ".file_name",
      [LOCATION_FUNCTION] = ".function_name",
      [LOCATION_LINE] = ".line_number",
  };

  for (TlField field; tl_wire_next(&location, &field);) {
    const char *name = field.number < LOCATION_LIMIT ? names[field.number] : NULL;
    if (!name)
      continue;

    gsize key_size = extend_key(self, start_key(self, prefix), name, strlen(name));
    if (field.number == LOCATION_LINE)
      give_number(self, key_size, TL_ARG_INT, &field);
    else
      give_text(self, key_size, field.bytes);
  }
}

static void
read_interned_location(TlPfAnnotations *self, const char *prefix, guint64 iid)
{
  read_location(self, prefix, tl_pf_interned_message(self->importer, TL_PF_SOURCE_LOCATIONS, iid));
}

static void
read_log_message(TlPfAnnotations *self, TlWire message)
{
  guint64 body = tl_wire_find(message, LOG_BODY).integer;

  give_text(self, start_key(self, "track_event.log_message.message"),
            tl_pf_interned_text(self->importer, TL_PF_LOG_BODIES, body));
  read_interned_location(self, "track_event.log_message",
                         tl_wire_find(message, LOG_LOCATION).integer);
}

void
tl_pf_visit_arguments(TlPfImporter *importer, TlWire event, TlPfArgumentFunc visit, gpointer data)
{
  TlPfAnnotations *self = importer->annotations;

  self->importer = importer;
  self->visit = visit;
  self->data = data;
  self->incomplete = false;
  for (TlField field; tl_wire_next(&event, &field);) {
    if (field.number == TL_PF_EVENT_ANNOTATIONS)
      read_member(self, start_key(self, TL_PF_ANNOTATION_PREFIX) - 1, field.bytes);
    else if (field.number == TL_PF_EVENT_LOCATION)
      read_location(self, "source", field.bytes);
    else if (field.number == TL_PF_EVENT_LOCATION_IID)
      read_interned_location(self, "source", field.integer);
    else if (field.number == TL_PF_EVENT_TASK)
      read_interned_location(self, "task.posted_from",
                             tl_wire_find(field.bytes, TASK_POSTED_FROM).integer);
    else if (field.number == TL_PF_EVENT_LOG)
      read_log_message(self, field.bytes);
  }
  importer->tally.faults[TL_PF_LONG_ARGUMENTS] += self->incomplete;
}

static void
write_argument(const TlArgInput *argument, gpointer writer)
{
  tl_args_add(writer, argument);
}

TlArgsId
tl_pf_write_arguments(TlPfImporter *importer, TlWire event)
{
  TlArgsWriter *writer = tl_builder_args_writer(importer->builder);

  tl_pf_visit_arguments(importer, event, write_argument, writer);
  return tl_args_end(writer);
}
