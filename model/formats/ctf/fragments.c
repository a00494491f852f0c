#include "formats/ctf/fragments.h"

#include "base/error.h"
#include "base/small-json.h"
#include "formats/ctf/fragment-types.h"

#include <glib/gi18n-lib.h>

/* A member of a structure lies three levels of JSON below it. */
#define MAX_JSON_DEPTH (3 * TL_CTF_MAX_DEPTH + 8)
/* json-glib takes up to 400 bytes for each. */
#define MAX_JSON_VALUES 500000

static void
read_preamble(TlFragmentParser *parser, JsonNode *fragment)
{
  TlCtfMetadata *metadata = parser->metadata;
  JsonNode *uuid = tl_fragment_property(fragment, "uuid");
  JsonNode *extensions = tl_fragment_property(fragment, "extensions");

  if (tl_fragment_number(parser, fragment, "version", 2) != 2)
    tl_fragment_fail(parser, _("only versions 1.8 and 2 of CTF are supported"));
  /* An extension can change how streams are decoded. */
  if (extensions && JSON_NODE_HOLDS_OBJECT(extensions) &&
      json_object_get_size(json_node_get_object(extensions)) > 0)
    tl_fragment_fail(parser, _("the trace needs an extension of CTF 2, and none is supported"));

  metadata->has_uuid = uuid;
  for (guint i = 0; uuid && i < 16; i++) {
    guint8 byte = tl_fragment_as_number(parser, tl_fragment_item(uuid, i));
    metadata->uuid[i / 8] = metadata->uuid[i / 8] << 8 | byte;
  }
}

static void
read_alias(TlFragmentParser *parser, JsonNode *fragment)
{
  const char *name = tl_fragment_as_text(parser, tl_fragment_property(fragment, "name"));

  g_hash_table_insert(parser->aliases, (gpointer)name,
                      (gpointer)tl_fragment_type(parser, fragment, "field-class"));
}

static void
read_environment_entry(JsonObject *environment, const char *name, JsonNode *value, gpointer data)
{
  TlFragmentParser *parser = data;

  if (json_node_get_value_type(value) == G_TYPE_STRING) {
    tl_ctf_metadata_set_environment(parser->metadata, name, json_node_get_string(value));
  } else if (json_node_get_value_type(value) == G_TYPE_INT64) {
    g_autofree char *number = json_to_string(value, FALSE);
    tl_ctf_metadata_set_environment(parser->metadata, name, number);
  }
}

static void
read_trace_class(TlFragmentParser *parser, JsonNode *fragment)
{
  JsonNode *environment = tl_fragment_property(fragment, "environment");

  if (environment && JSON_NODE_HOLDS_OBJECT(environment))
    json_object_foreach_member(json_node_get_object(environment), read_environment_entry, parser);
  parser->metadata->packet_header = tl_fragment_type(parser, fragment, "packet-header-field-class");
}

/* The property @name, or else the one that stood for it in drafts of the specification. */
static const char *
choose_name(JsonNode *fragment, const char *name, const char *draft_name)
{
  return tl_fragment_property(fragment, name) ? name : draft_name;
}

static void
read_clock_class(TlFragmentParser *parser, JsonNode *fragment)
{
  const char *id = tl_fragment_text(parser, fragment, choose_name(fragment, "id", "name"));
  JsonNode *offset =
      tl_fragment_property(fragment, choose_name(fragment, "offset-from-origin", "offset"));
  TlCtfClock clock = {
      .uuid = tl_fragment_text(parser, fragment, "uid"),
      .frequency = tl_fragment_number(parser, fragment, "frequency", 0),
      .offset_seconds = (gint64)tl_fragment_number(parser, offset, "seconds", 0),
      .offset_cycles = tl_fragment_number(parser, offset, "cycles", 0),
  };

  if (clock.frequency)
    tl_ctf_metadata_add_clock(parser->metadata, id ? id : "", &clock);
  else
    tl_fragment_fail(parser, _("a clock has no frequency"));
}

static void
read_stream_class(TlFragmentParser *parser, JsonNode *fragment)
{
  const char *clock = choose_name(fragment, "default-clock-class-id", "default-clock-class-name");
  TlCtfStreamClass stream = {
      .id = tl_fragment_number(parser, fragment, "id", 0),
      .clock = tl_fragment_text(parser, fragment, clock),
      .packet_context = tl_fragment_type(parser, fragment, "packet-context-field-class"),
      .event_header = tl_fragment_type(parser, fragment, "event-record-header-field-class"),
      .common_context =
          tl_fragment_type(parser, fragment, "event-record-common-context-field-class"),
  };

  g_array_append_val(parser->metadata->stream_classes, stream);
}

static void
read_event_class(TlFragmentParser *parser, JsonNode *fragment)
{
  TlCtfEventClass event = {
      .id = tl_fragment_number(parser, fragment, "id", 0),
      .stream_class = tl_fragment_number(parser, fragment, "data-stream-class-id", 0),
      .name = tl_fragment_text(parser, fragment, "name"),
      .specific_context = tl_fragment_type(parser, fragment, "specific-context-field-class"),
      .payload = tl_fragment_type(parser, fragment, "payload-field-class"),
  };

  g_array_append_val(parser->metadata->event_classes, event);
}

static void
read_fragment(TlFragmentParser *parser, JsonNode *fragment)
{
  static const struct {
    const char *type;
    void (*read)(TlFragmentParser *parser, JsonNode *fragment);
  } readers[] = {
      {"preamble", read_preamble},
      {"field-class-alias", read_alias},
      {"trace-class", read_trace_class},
      {"clock-class", read_clock_class},
      {"data-stream-class", read_stream_class},
      {"event-record-class", read_event_class},
  };
  const char *type = tl_fragment_text(parser, fragment, "type");

  for (gsize i = 0; i < G_N_ELEMENTS(readers); i++) {
    if (g_strcmp0(type, readers[i].type) == 0) {
      readers[i].read(parser, fragment);
      return;
    }
  }
  tl_fragment_fail(parser, _("the fragment's type is unknown"));
}

/* No fewer than there are. */
static gsize
estimate_values(const char *text, const char *end)
{
  gsize count = 0;

  for (; text < end; text++)
    count += *text == ',' || *text == '[' || *text == '{';
  return count;
}

static void
parse_fragment(TlFragmentParser *parser, const char *text, const char *end)
{
  if (estimate_values(text, end) > MAX_JSON_VALUES ||
      parser->metadata->types->len > TL_CTF_MAX_TYPES) {
    tl_fragment_fail(parser, _("there are too many types or names"));
    return;
  }

  g_autoptr(GError) error = NULL;
  g_autoptr(JsonNode) fragment = tl_json_parse_object(text, end - text, MAX_JSON_DEPTH, &error);
  if (fragment)
    read_fragment(parser, fragment);
  else if (error->code == TL_ERROR_DAMAGED && !*end && parser->metadata->event_classes->len > 0)
    parser->metadata->is_cut = true;
  else
    tl_fragment_fail(parser, "%s", error->message);
}

TlCtfMetadata *
tl_ctf_parse_fragments(const char *text, GError **error)
{
  g_autoptr(TlCtfMetadata) metadata = tl_ctf_metadata_new(2);
  g_autoptr(GHashTable) aliases = g_hash_table_new(g_str_hash, g_str_equal);
  TlFragmentParser parser = {.metadata = metadata, .aliases = aliases};
  const char *at = text;

  for (guint number = 1; *(at += strspn(at, " \t\r\n\x1E")); number++) {
    const char *end = strchrnul(at, TL_CTF_FRAGMENT_SEPARATOR);

    parse_fragment(&parser, at, end);
    if (parser.error) {
      g_propagate_prefixed_error(error, parser.error, _("fragment %u, at byte %td: "), number,
                                 at - text);
      return NULL;
    }
    at = end;
  }
  return g_steal_pointer(&metadata);
}
