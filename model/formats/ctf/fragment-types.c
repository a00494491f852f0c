#include "formats/ctf/fragment-types.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>

/* Properties */

void
tl_fragment_fail(TlFragmentParser *parser, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  if (!parser->error)
    parser->error = g_error_new_valist(TL_ERROR, TL_ERROR_DAMAGED, format, arguments);
  va_end(arguments);
}

JsonNode *
tl_fragment_property(JsonNode *owner, const char *name)
{
  if (!owner || !JSON_NODE_HOLDS_OBJECT(owner))
    return NULL;

  JsonNode *node = json_object_get_member(json_node_get_object(owner), name);
  return node && !JSON_NODE_HOLDS_NULL(node) ? node : NULL;
}

JsonNode *
tl_fragment_item(JsonNode *array, guint index)
{
  if (!array || !JSON_NODE_HOLDS_ARRAY(array))
    return NULL;

  JsonArray *items = json_node_get_array(array);
  return index < json_array_get_length(items) ? json_array_get_element(items, index) : NULL;
}

guint64
tl_fragment_as_number(TlFragmentParser *parser, JsonNode *node)
{
  if (node && json_node_get_value_type(node) == G_TYPE_INT64)
    return json_node_get_int(node);
  tl_fragment_fail(parser, _("an integer is missing"));
  return 0;
}

const char *
tl_fragment_as_text(TlFragmentParser *parser, JsonNode *node)
{
  if (node && json_node_get_value_type(node) == G_TYPE_STRING)
    return tl_ctf_metadata_keep(parser->metadata, json_node_get_string(node));
  tl_fragment_fail(parser, _("a string is missing"));
  return "";
}

const char *
tl_fragment_text(TlFragmentParser *parser, JsonNode *owner, const char *name)
{
  JsonNode *node = tl_fragment_property(owner, name);
  return node ? tl_fragment_as_text(parser, node) : NULL;
}

guint64
tl_fragment_number(TlFragmentParser *parser, JsonNode *owner, const char *name, guint64 fallback)
{
  JsonNode *node = tl_fragment_property(owner, name);
  return node ? tl_fragment_as_number(parser, node) : fallback;
}

static JsonNode *
require(TlFragmentParser *parser, JsonNode *owner, const char *name)
{
  JsonNode *node = tl_fragment_property(owner, name);

  if (!node)
    tl_fragment_fail(parser, _("the property “%s” is missing"), name);
  return node;
}

static const TlCtfType *
require_type(TlFragmentParser *parser, JsonNode *owner, const char *name)
{
  return require(parser, owner, name) ? tl_fragment_type(parser, owner, name)
                                      : tl_ctf_type_new(parser->metadata, TL_CTF_STRUCT);
}

static guint64
read_alignment(TlFragmentParser *parser, JsonNode *class, const char *name)
{
  guint64 alignment = tl_fragment_number(parser, class, name, 1);

  if (!tl_ctf_is_alignment(alignment))
    tl_fragment_fail(parser, _("an alignment is not a power of two below 2³²"));
  return alignment;
}

static guint
read_roles(TlFragmentParser *parser, JsonNode *class)
{
  static const struct {
    const char *name;
    TlCtfRole role;
  } known[] = {
      {"packet-magic-number", TL_CTF_ROLE_MAGIC},
      {"metadata-stream-uuid", TL_CTF_ROLE_UUID},
      {"data-stream-class-id", TL_CTF_ROLE_STREAM_CLASS},
      {"data-stream-id", TL_CTF_ROLE_STREAM},
      {"packet-total-length", TL_CTF_ROLE_PACKET_SIZE},
      {"packet-content-length", TL_CTF_ROLE_CONTENT_SIZE},
      {"packet-sequence-number", TL_CTF_ROLE_SEQUENCE},
      {"discarded-event-record-counter-snapshot", TL_CTF_ROLE_DISCARDED},
      {"packet-end-default-clock-timestamp", TL_CTF_ROLE_END_TIME},
      {"default-clock-timestamp", TL_CTF_ROLE_TIME},
      {"event-record-class-id", TL_CTF_ROLE_EVENT_CLASS},
      /* Drafts of the specification. */
      {"packet-total-size", TL_CTF_ROLE_PACKET_SIZE},
      {"packet-content-size", TL_CTF_ROLE_CONTENT_SIZE},
      {"packet-beginning-default-clock-timestamp", TL_CTF_ROLE_TIME},
  };
  JsonNode *list = tl_fragment_property(class, "roles");
  guint roles = 0;

  for (guint i = 0; tl_fragment_item(list, i); i++) {
    const char *name = tl_fragment_as_text(parser, tl_fragment_item(list, i));
    for (gsize k = 0; k < G_N_ELEMENTS(known); k++)
      roles |= g_str_equal(name, known[k].name) << known[k].role;
  }
  return roles;
}

static TlCtfScope
find_origin(TlFragmentParser *parser, const char *name)
{
  static const char *const origins[TL_CTF_N_SCOPES] = {
      "packet-header",
      "packet-context",
      "event-record-header",
      "event-record-common-context",
      "event-record-specific-context",
      "event-record-payload",
  };

  for (TlCtfScope scope = 0; scope < TL_CTF_N_SCOPES; scope++) {
    if (g_str_equal(name, origins[scope]))
      return scope;
  }
  tl_fragment_fail(parser, _("a field location has an unknown origin"));
  return TL_CTF_PAYLOAD;
}

static TlCtfLocation
read_location(TlFragmentParser *parser, JsonNode *class, const char *name)
{
  JsonNode *node = require(parser, class, name);
  /* In drafts, a location is one array that starts with the origin. */
  bool is_draft = tl_fragment_item(node, 0);
  JsonNode *origin = is_draft ? tl_fragment_item(node, 0) : tl_fragment_property(node, "origin");
  JsonNode *steps = is_draft ? node : require(parser, node, "path");
  TlCtfLocation location = {.is_absolute = origin};
  g_autoptr(GString) path = g_string_new(NULL);

  if (origin)
    location.scope = find_origin(parser, tl_fragment_as_text(parser, origin));
  for (guint i = is_draft; tl_fragment_item(steps, i); i++) {
    JsonNode *step = tl_fragment_item(steps, i);
    const char *last = NULL;

    if (!JSON_NODE_HOLDS_NULL(step))
      g_string_append_printf(path, "/%s", tl_fragment_as_text(parser, step));
    else if ((last = memrchr(path->str, '/', path->len)))
      g_string_truncate(path, last - path->str);
    else
      location.levels_up++;
  }
  location.path = tl_ctf_metadata_keep(parser->metadata, path->str);
  return location;
}

/* Field classes */

static void
read_layout(TlFragmentParser *parser, JsonNode *class, TlCtfType *type)
{
  const char *byte_order = tl_fragment_as_text(parser, require(parser, class, "byte-order"));
  const char *bit_order = tl_fragment_text(parser, class, "bit-order");
  bool is_big = g_str_equal(byte_order, "big-endian");

  if (!is_big && !g_str_equal(byte_order, "little-endian"))
    tl_fragment_fail(parser, _("the byte order is unknown"));
  type->byte_order = is_big ? TL_CTF_BIG_ENDIAN : TL_CTF_LITTLE_ENDIAN;
  type->reverses_bits = g_strcmp0(bit_order, is_big ? "first-to-last" : "last-to-first") == 0;
  type->bits = tl_fragment_as_number(parser, require(parser, class, "length"));
  type->alignment = read_alignment(parser, class, "alignment");
}

/* Adds a copy of @range for each pair of ends. */
static void
read_ranges(TlFragmentParser *parser, JsonNode *ranges, TlCtfRange range, TlCtfType *type)
{
  for (guint i = 0; tl_fragment_item(ranges, i); i++) {
    JsonNode *ends = tl_fragment_item(ranges, i);

    range.low = tl_fragment_as_number(parser, tl_fragment_item(ends, 0));
    range.high = tl_fragment_as_number(parser, tl_fragment_item(ends, 1));
    tl_ctf_type_add_range(type, range);
  }
}

static void
read_mappings(TlFragmentParser *parser, JsonNode *mappings, TlCtfType *type)
{
  JsonObjectIter iter;
  const char *label;
  JsonNode *ranges;

  if (!mappings || !JSON_NODE_HOLDS_OBJECT(mappings))
    return;
  json_object_iter_init_ordered(&iter, json_node_get_object(mappings));
  while (json_object_iter_next_ordered(&iter, &label, &ranges))
    read_ranges(parser, ranges,
                (TlCtfRange){.label = tl_ctf_metadata_keep(parser->metadata, label)}, type);
}

static void
read_integer(TlFragmentParser *parser, JsonNode *class, const char *name, TlCtfType *type)
{
  type->alignment = 8;
  if (type->kind == TL_CTF_INTEGER)
    read_layout(parser, class, type);
  type->is_signed = strstr(name, "-signed-");
  read_mappings(parser, tl_fragment_property(class, "mappings"), type);
  if (g_str_has_suffix(name, "-boolean"))
    type->shown_as = TL_ARG_BOOL;
  else if (strstr(name, "-bit-") ||
           tl_fragment_number(parser, class, "preferred-display-base", 10) == 16)
    type->shown_as = TL_ARG_HEX;
}

static void
read_real(TlFragmentParser *parser, JsonNode *class, const char *name, TlCtfType *type)
{
  read_layout(parser, class, type);
  type->exponent_bits = type->bits == 16 ? 5 : type->bits == 32 ? 8 : 11;
}

static void
read_length(TlFragmentParser *parser, JsonNode *class, const char *name, TlCtfType *type)
{
  if (g_str_has_prefix(name, "static-"))
    type->length = tl_fragment_as_number(parser, require(parser, class, "length"));
  else if (g_str_has_prefix(name, "dynamic-"))
    type->location = read_location(parser, class, "length-field-location");
}

static void
read_string(TlFragmentParser *parser, JsonNode *class, const char *name, TlCtfType *type)
{
  static const char *const wide[] = {"utf-16be", "utf-16le", "utf-32be", "utf-32le", NULL};
  const char *encoding = tl_fragment_text(parser, class, "encoding");

  read_length(parser, class, name, type);
  type->alignment = 8;
  if (!encoding || g_str_equal(encoding, "utf-8"))
    return;
  if (!g_strv_contains(wide, encoding))
    tl_fragment_fail(parser, _("a string's encoding is unknown"));
  type->bits = strstr(encoding, "16") ? 16 : 32;
  type->byte_order = g_str_has_suffix(encoding, "be") ? TL_CTF_BIG_ENDIAN : TL_CTF_LITTLE_ENDIAN;
}

/* An array of bytes, which is how CTF 1.8 describes the same data. */
static void
read_blob(TlFragmentParser *parser, JsonNode *class, const char *name, TlCtfType *type)
{
  TlCtfType *byte = tl_ctf_type_new(parser->metadata, TL_CTF_INTEGER);

  byte->shown_as = TL_ARG_HEX;
  type->element = byte;
  type->alignment = 8;
  read_length(parser, class, name, type);
}

static void
read_array(TlFragmentParser *parser, JsonNode *class, const char *name, TlCtfType *type)
{
  guint64 alignment = read_alignment(parser, class, "minimum-alignment");

  type->element = require_type(parser, class, "element-field-class");
  type->alignment = MAX(alignment, type->element->alignment);
  read_length(parser, class, name, type);
}

static void
read_struct(TlFragmentParser *parser, JsonNode *class, const char *name, TlCtfType *type)
{
  JsonNode *members = tl_fragment_property(class, "member-classes");

  type->alignment = read_alignment(parser, class, "minimum-alignment");
  for (guint i = 0; tl_fragment_item(members, i); i++) {
    JsonNode *node = tl_fragment_item(members, i);
    TlCtfMember member = {.name = tl_fragment_as_text(parser, require(parser, node, "name"))};

    member.type = require_type(parser, node, "field-class");
    tl_ctf_type_add_member(type, member);
  }
}

static void
read_option(TlFragmentParser *parser, JsonNode *option, JsonNode *ranges, TlCtfType *type)
{
  read_ranges(parser, ranges, (TlCtfRange){.option = type->members->len}, type);
  tl_ctf_type_add_member(type, (TlCtfMember){.type = require_type(parser, option, "field-class")});
}

static void
read_variant(TlFragmentParser *parser, JsonNode *class, const char *name, TlCtfType *type)
{
  JsonNode *options = require(parser, class, "options");

  type->location = read_location(parser, class, "selector-field-location");
  for (guint i = 0; tl_fragment_item(options, i); i++) {
    JsonNode *option = tl_fragment_item(options, i);
    read_option(parser, option, require(parser, option, "selector-field-ranges"), type);
  }
}

static void
read_optional(TlFragmentParser *parser, JsonNode *class, const char *name, TlCtfType *type)
{
  JsonNode *ranges = tl_fragment_property(class, "selector-field-ranges");

  type->location = read_location(parser, class, "selector-field-location");
  /* Without ranges, the selector is a boolean. */
  if (!ranges)
    tl_ctf_type_add_range(type, (TlCtfRange){.low = 1, .high = G_MAXUINT64});
  read_option(parser, class, ranges, type);
}

static const struct {
  const char *name;
  TlCtfKind kind;
  void (*read)(TlFragmentParser *parser, JsonNode *class, const char *name, TlCtfType *type);
} field_classes[] = {
    {"fixed-length-unsigned-integer", TL_CTF_INTEGER, read_integer},
    {"fixed-length-signed-integer", TL_CTF_INTEGER, read_integer},
    {"fixed-length-bit-array", TL_CTF_INTEGER, read_integer},
    {"fixed-length-bit-map", TL_CTF_INTEGER, read_integer},
    {"fixed-length-boolean", TL_CTF_INTEGER, read_integer},
    {"fixed-length-floating-point-number", TL_CTF_REAL, read_real},
    {"variable-length-unsigned-integer", TL_CTF_VARINT, read_integer},
    {"variable-length-signed-integer", TL_CTF_VARINT, read_integer},
    {"null-terminated-string", TL_CTF_STRING, read_string},
    {"static-length-string", TL_CTF_SIZED_STRING, read_string},
    {"dynamic-length-string", TL_CTF_SIZED_STRING, read_string},
    {"static-length-blob", TL_CTF_ARRAY, read_blob},
    {"dynamic-length-blob", TL_CTF_ARRAY, read_blob},
    {"static-length-array", TL_CTF_ARRAY, read_array},
    {"dynamic-length-array", TL_CTF_ARRAY, read_array},
    {"structure", TL_CTF_STRUCT, read_struct},
    {"variant", TL_CTF_VARIANT, read_variant},
    {"optional", TL_CTF_OPTIONAL, read_optional},
    /* Drafts of the specification. */
    {"fixed-length-unsigned-enumeration", TL_CTF_INTEGER, read_integer},
    {"fixed-length-signed-enumeration", TL_CTF_INTEGER, read_integer},
    {"variable-length-unsigned-enumeration", TL_CTF_VARINT, read_integer},
    {"variable-length-signed-enumeration", TL_CTF_VARINT, read_integer},
    {"variable-length-bit-array", TL_CTF_VARINT, read_integer},
};

static const TlCtfType *
read_class(TlFragmentParser *parser, JsonNode *class, const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS(field_classes); i++) {
    if (g_str_equal(name, field_classes[i].name)) {
      TlCtfType *type = tl_ctf_type_new(parser->metadata, field_classes[i].kind);

      type->roles = read_roles(parser, class);
      field_classes[i].read(parser, class, name, type);
      return type;
    }
  }
  return NULL;
}

const TlCtfType *
tl_fragment_type(TlFragmentParser *parser, JsonNode *owner, const char *name)
{
  JsonNode *class = tl_fragment_property(owner, name);
  if (!class)
    return NULL;

  bool is_alias = !JSON_NODE_HOLDS_OBJECT(class);
  const char *type_name =
      tl_fragment_as_text(parser, is_alias ? class : require(parser, class, "type"));
  const TlCtfType *type = is_alias ? g_hash_table_lookup(parser->aliases, type_name)
                                   : read_class(parser, class, type_name);
  if (type)
    return type;

  g_autofree char *escaped = g_strescape(type_name, NULL);
  tl_fragment_fail(parser, _("the field class “%.80s” is unknown"), escaped);
  return tl_ctf_type_new(parser->metadata, TL_CTF_STRUCT);
}
