/* The notes file, which docs/notes.md describes. Every released version must stay readable. */
#include "base/error.h"
#include "base/small-json.h"
#include "load/content.h"
#include "notes/notes.h"
#include "sql/value.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n-lib.h>

#define FORMAT "tracelane-notes"
#define VERSION 1
#define MAX_DEPTH 16
#define FINGERPRINT_LENGTH 64

static JsonObject *
append_object(JsonArray *array)
{
  JsonObject *object = json_object_new();

  json_array_add_object_element(array, object);
  return object;
}

static JsonArray *
add_array(JsonObject *object, const char *name)
{
  JsonArray *array = json_array_new();

  json_object_set_array_member(object, name, array);
  return array;
}

static void
write_trace(JsonObject *object, const TlNotedTrace *trace)
{
  json_object_set_string_member(object, "name", trace->name);
  json_object_set_string_member(object, "fingerprint", trace->fingerprint);
  if (trace->aligned)
    json_object_set_int_member(object, "shift", trace->shift);
}

static void
write_note(JsonObject *object, const TlNote *note)
{
  json_object_set_string_member(object, "id", note->id);
  json_object_set_string_member(object, "trace", note->trace);
  json_object_set_int_member(object, "ts", note->ts);
  json_object_set_int_member(object, "dur", note->dur);
  json_object_set_string_member(object, "text", note->text);
}

static JsonObject *
write_view(const TlSavedView *view)
{
  JsonObject *object = json_object_new();

  json_object_set_int_member(object, "start", view->start);
  json_object_set_int_member(object, "span", view->span);
  json_object_set_int_member(object, "scroll", view->scroll);

  JsonArray *tracks = add_array(object, "tracks");
  for (guint i = 0; i < view->tracks->len; i++) {
    const TlTrackChoice *choice = &g_array_index(view->tracks, TlTrackChoice, i);
    JsonObject *track = append_object(tracks);

    json_object_set_string_member(track, "track", choice->track);
    json_object_set_boolean_member(track, "folded", choice->folded);
    json_object_set_boolean_member(track, "pinned", choice->pinned);
    json_object_set_int_member(track, "height", (gint64)(choice->stretch * 100 + 0.5));
  }
  return object;
}

GBytes *
tl_notes_to_json(const TlNotes *notes)
{
  g_autoptr(JsonObject) object = json_object_new();

  json_object_set_string_member(object, "format", FORMAT);
  json_object_set_int_member(object, "version", VERSION);

  JsonArray *traces = add_array(object, "traces");
  for (guint i = 0; i < notes->traces->len; i++)
    write_trace(append_object(traces), &g_array_index(notes->traces, TlNotedTrace, i));

  JsonArray *all = add_array(object, "notes");
  for (guint i = 0; i < notes->notes->len; i++)
    write_note(append_object(all), notes->notes->pdata[i]);
  if (notes->view)
    json_object_set_object_member(object, "view", write_view(notes->view));

  g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), object);
  g_autofree char *json = json_to_string(root, TRUE);
  g_autofree char *valid = g_utf8_make_valid(json, -1);
  GString *text = g_string_new(NULL);

  /* json-glib leaves U+001F raw, which JSON forbids. */
  tl_append_printable_lines(text, valid);
  return g_string_free_to_bytes(g_string_append_c(text, '\n'));
}

/* Reading goes on with blanks after a fault, and the first member at fault is named at the end. */
typedef struct {
  TlNotes *notes;
  /* The fingerprints of its traces. */
  GHashTable *traces;
  const char *fault;
} Reader;

static bool
expect(Reader *reader, bool holds, const char *name)
{
  if (!holds && !reader->fault)
    reader->fault = name;
  return holds;
}

static JsonNode *
get(Reader *reader, JsonObject *object, const char *name, GType type)
{
  JsonNode *node = json_object_get_member(object, name);

  return expect(reader, node && json_node_get_value_type(node) == type, name) ? node : NULL;
}

static gint64
get_integer(Reader *reader, JsonObject *object, const char *name, gint64 least, gint64 most)
{
  JsonNode *node = get(reader, object, name, G_TYPE_INT64);
  gint64 value = node ? json_node_get_int(node) : least;

  return expect(reader, value >= least && value <= most, name) ? value : least;
}

static bool
get_boolean(Reader *reader, JsonObject *object, const char *name)
{
  JsonNode *node = get(reader, object, name, G_TYPE_BOOLEAN);

  return node && json_node_get_boolean(node);
}

static char *
get_text(Reader *reader, JsonObject *object, const char *name)
{
  JsonNode *node = get(reader, object, name, G_TYPE_STRING);

  return g_utf8_make_valid(node ? json_node_get_string(node) : "", -1);
}

/* It becomes the name of a file. */
static char *
get_fingerprint(Reader *reader, JsonObject *object, const char *name)
{
  char *text = get_text(reader, object, name);

  expect(reader,
         strlen(text) == FINGERPRINT_LENGTH &&
             strspn(text, "0123456789abcdef") == FINGERPRINT_LENGTH,
         name);
  return text;
}

static void
read_each(Reader *reader, JsonObject *object, const char *name,
          void (*read)(Reader *reader, JsonObject *element))
{
  JsonNode *node = get(reader, object, name, JSON_TYPE_ARRAY);
  JsonArray *array = node ? json_node_get_array(node) : NULL;

  for (guint i = 0; array && i < json_array_get_length(array); i++) {
    JsonNode *element = json_array_get_element(array, i);

    if (expect(reader, JSON_NODE_HOLDS_OBJECT(element), name))
      read(reader, json_node_get_object(element));
  }
}

static void
read_trace(Reader *reader, JsonObject *object)
{
  TlNotedTrace trace = {.aligned = json_object_has_member(object, "shift")};

  trace.fingerprint = get_fingerprint(reader, object, "fingerprint");
  trace.name = get_text(reader, object, "name");
  if (trace.aligned)
    trace.shift = get_integer(reader, object, "shift", -TL_MAX_TIME, TL_MAX_TIME);
  g_hash_table_add(reader->traces, trace.fingerprint);
  g_array_append_val(reader->notes->traces, trace);
}

static void
read_note(Reader *reader, JsonObject *object)
{
  TlNote *note = g_new(TlNote, 1);

  note->id = get_text(reader, object, "id");
  note->trace = get_text(reader, object, "trace");
  expect(reader, g_hash_table_contains(reader->traces, note->trace), "trace");
  note->ts = get_integer(reader, object, "ts", -TL_MAX_TIME, TL_MAX_TIME);
  note->dur = get_integer(reader, object, "dur", 0, TL_MAX_TIME - note->ts);
  note->text = get_text(reader, object, "text");
  g_ptr_array_add(reader->notes->notes, note);
}

static void
read_choice(Reader *reader, JsonObject *object)
{
  TlTrackChoice choice;

  choice.track = get_text(reader, object, "track");
  choice.folded = get_boolean(reader, object, "folded");
  choice.pinned = get_boolean(reader, object, "pinned");
  choice.stretch = (double)get_integer(reader, object, "height", 0, G_MAXINT16) / 100;
  g_array_append_val(reader->notes->view->tracks, choice);
}

static void
read_view(Reader *reader, JsonObject *object)
{
  TlSavedView *view = reader->notes->view = tl_saved_view_new();

  view->start = get_integer(reader, object, "start", G_MININT64 / 4 * 3, TL_MAX_TIME);
  view->span = get_integer(reader, object, "span", 0, G_MAXINT64);
  view->scroll = get_integer(reader, object, "scroll", 0, G_MAXINT);
  read_each(reader, object, "tracks", read_choice);
}

static TlNotes *
read_root(JsonObject *root, GError **error)
{
  g_autoptr(TlNotes) notes = tl_notes_new();
  g_autoptr(GHashTable) traces = g_hash_table_new(g_str_hash, g_str_equal);
  Reader reader = {notes, traces};

  if (get_integer(&reader, root, "version", 1, G_MAXINT64) > VERSION) {
    g_set_error_literal(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                        _("these notes are from a newer Tracelane"));
    return NULL;
  }
  read_each(&reader, root, "traces", read_trace);
  expect(&reader, notes->traces->len > 0, "traces");
  read_each(&reader, root, "notes", read_note);
  if (json_object_has_member(root, "view") && get(&reader, root, "view", JSON_TYPE_OBJECT))
    read_view(&reader, json_object_get_object_member(root, "view"));

  if (!reader.fault)
    return g_steal_pointer(&notes);
  g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED, _("“%s” is missing or wrong in these notes"),
              reader.fault);
  return NULL;
}

TlNotes *
tl_notes_read(GInputStream *stream, GError **error)
{
  g_autoptr(TlMonitor) monitor = tl_monitor_new(&(TlLoadOptions){0}, NULL);
  g_autoptr(GError) failure = NULL;
  g_autoptr(TlContent) content = tl_content_open(stream, 0, monitor, &failure);

  if (failure && failure->domain != TL_ERROR) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
  }
  if (!content ||
      !g_regex_match_simple("\"format\"\\s*:\\s*\"" FORMAT "\"", content->head, G_REGEX_RAW, 0)) {
    g_set_error_literal(error, TL_ERROR, TL_ERROR_NOT_A_TRACE, _("not a file of Tracelane notes"));
    return NULL;
  }

  g_autoptr(GBytes) bytes = tl_content_load(content, TL_MAX_NOTES_SIZE, error);
  if (!bytes)
    return NULL;
  if (g_bytes_get_size(bytes) > TL_MAX_NOTES_SIZE) {
    g_set_error(error, TL_ERROR, TL_ERROR_LIMIT, _("notes cannot be larger than %d MiB"),
                TL_MAX_NOTES_SIZE >> 20);
    return NULL;
  }

  g_autoptr(JsonNode) root = tl_json_parse_object(g_bytes_get_data(bytes, NULL),
                                                  g_bytes_get_size(bytes), MAX_DEPTH, error);
  return root ? read_root(json_node_get_object(root), error) : NULL;
}

TlNotes *
tl_notes_read_file(const char *path, GError **error)
{
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    tl_set_error_from_errno(error);
    return NULL;
  }

  g_autoptr(GInputStream) stream = g_unix_input_stream_new(descriptor, TRUE);
  return tl_notes_read(stream, error);
}
