#include "formats/ltt/eventdefs.h"

#include "formats/ltt/cursor.h"
#include "formats/ltt/tags.h"

#include <zlib.h>

/* References can make a short file describe a huge type. The largest stock facility weighs some
 * hundreds, for its names of system calls. */
#define HEAVIEST_TYPE 65536
#define DEEPEST_TYPE 32

typedef struct {
  TlLttSchema *schema;
  TlLttTags tags;
  /* From the names of <type> elements to their types. */
  GHashTable *named_types;
  guint nesting;
} Parser;

typedef struct {
  const char *element;
  /* The word that stands for it in a checksum. */
  const char *signature;
  TlLttType type;
} Element;

/* A number of fixed size that has no length here takes it from its size attribute. */
static const Element elements[] = {
    {"char", "signed char", {TL_LTT_SIGNED, .length = 1, .character = true}},
    {"uchar", "unsigned char", {TL_LTT_UNSIGNED, .length = 1, .character = true}},
    {"short", "short", {TL_LTT_SIGNED, .length = 2}},
    {"ushort", "unsigned short", {TL_LTT_UNSIGNED, .length = 2}},
    {"int", "int", {TL_LTT_SIGNED, TL_LTT_SIZE_INT}},
    {"uint", "uint", {TL_LTT_UNSIGNED, TL_LTT_SIZE_INT}},
    {"long", "long", {TL_LTT_SIGNED, TL_LTT_SIZE_LONG}},
    {"ulong", "unsigned long", {TL_LTT_UNSIGNED, TL_LTT_SIZE_LONG}},
    {"size_t", "size_t", {TL_LTT_UNSIGNED, TL_LTT_SIZE_SIZE_T}},
    {"ssize_t", "ssize_t", {TL_LTT_SIGNED, TL_LTT_SIZE_SIZE_T}},
    {"off_t", "off_t", {TL_LTT_SIGNED, TL_LTT_SIZE_SIZE_T}},
    {"pointer", "void *", {TL_LTT_UNSIGNED, TL_LTT_SIZE_POINTER, .hexadecimal = true}},
    {"int_fixed", "int", {TL_LTT_SIGNED}},
    {"uint_fixed", "uint", {TL_LTT_UNSIGNED}},
    {"float", "float", {TL_LTT_FLOAT}},
    {"enum", "enum", {TL_LTT_SIGNED, TL_LTT_SIZE_INT}},
    {"string", "string", {TL_LTT_STRING}},
    {"array", "array ", {TL_LTT_ARRAY}},
    {"sequence", "sequence ", {TL_LTT_SEQUENCE}},
    {"struct", "struct", {TL_LTT_STRUCT}},
    {"union", "union", {TL_LTT_UNION}},
};

static const TlLttType *parse_type(Parser *parser);

static bool
opens(const TlLttTag *tag, const char *element)
{
  return !tag->closing && tl_span_is(tag->element, element) && tag->name.size;
}

static bool
closes(const TlLttTag *tag, const TlLttTag *opening)
{
  return tag->closing && tl_span_equal(tag->element, opening->element);
}

static bool
expect_end(Parser *parser, const TlLttTag *opening)
{
  TlLttTag tag;
  return tl_ltt_tags_next(&parser->tags, &tag) && closes(&tag, opening);
}

/* Accounts for @part, which can be NULL after an error, as a part of @whole. */
static bool
add_part(TlLttType *whole, const TlLttType *part)
{
  if (!part)
    return false;
  tl_ltt_type_include(whole, part);
  whole->weight += part->weight + 1;
  whole->depth = MAX(whole->depth, part->depth + 1);
  return whole->weight <= HEAVIEST_TYPE && whole->depth <= DEEPEST_TYPE;
}

static bool
add_field(Parser *parser, TlLttType *owner, TlSpan name, const TlLttType *type)
{
  return add_part(owner, type) && tl_ltt_schema_add_member(parser->schema, owner, name, type);
}

/* The only child of a <field> or a <type>. */
static const TlLttType *
parse_wrapped_type(Parser *parser, const TlLttTag *opening)
{
  const TlLttType *type = parse_type(parser);
  return type && expect_end(parser, opening) ? type : NULL;
}

static bool
parse_field(Parser *parser, const TlLttTag *tag, TlLttType *owner)
{
  return opens(tag, "field") &&
         add_field(parser, owner, tag->name, parse_wrapped_type(parser, tag));
}

static bool
parse_label(Parser *parser, const TlLttTag *tag, TlLttType *owner)
{
  gint64 value = owner->last_member ? (gint64)((guint64)owner->last_member->value + 1) : 0;
  TlSpan text = tag->value;

  if (text.text && !(tl_span_has_prefix(text, "0x") ? tl_span_to_hex(text, (guint64 *)&value)
                                                    : tl_span_to_int(text, &value)))
    return false;
  if (!opens(tag, "label") || ++owner->weight > HEAVIEST_TYPE)
    return false;
  tl_ltt_schema_add_member(parser->schema, owner, tag->name, NULL)->value = value;
  return true;
}

static bool
parse_members(Parser *parser, const TlLttTag *opening, TlLttType *owner,
              bool (*parse_member)(Parser *, const TlLttTag *, TlLttType *))
{
  if (opening->empty)
    return true;
  for (TlLttTag tag; tl_ltt_tags_next(&parser->tags, &tag);) {
    if (closes(&tag, opening))
      return true;
    if (!parse_member(parser, &tag, owner))
      break;
  }
  return false;
}

static bool
parse_content(Parser *parser, const TlLttTag *tag, TlLttType *type)
{
  if (type->kind == TL_LTT_STRUCT || type->kind == TL_LTT_UNION)
    return parse_members(parser, tag, type, parse_field);
  if (tl_span_is(tag->element, "enum"))
    return parse_members(parser, tag, type, parse_label);

  if (type->kind == TL_LTT_SEQUENCE) {
    type->count = parse_type(parser);
    if (!add_part(type, type->count) || type->count->kind > TL_LTT_SIGNED)
      return false;
  } else if (type->kind != TL_LTT_ARRAY) {
    return true;
  }
  type->element = parse_type(parser);
  return add_part(type, type->element) && expect_end(parser, tag);
}

/* Sets the length of a type that has a size attribute, and completes its signature with it. */
static bool
apply_size(TlLttType *type, TlSpan attribute, GString *signature)
{
  bool is_number = type->kind <= TL_LTT_FLOAT;
  guint64 size;

  if (is_number ? type->size != TL_LTT_SIZE_FIXED || type->length : type->kind != TL_LTT_ARRAY)
    return true;
  if (!tl_span_to_uint(attribute, &size) || size > G_MAXUINT32)
    return false;

  type->length = size;
  if (type->kind == TL_LTT_ARRAY)
    g_string_append_printf(signature, "%u", type->length);
  else if (type->kind != TL_LTT_FLOAT)
    g_string_append_printf(signature, "%u_t", type->length * 8);
  else if (size == 8)
    g_string_assign(signature, "double");
  else
    return size == 4;
  return !is_number || tl_ltt_is_number_size(size);
}

static bool
shows_hexadecimal(TlSpan format)
{
  return tl_span_has_suffix(format, "x") || tl_span_has_suffix(format, "X") ||
         tl_span_has_suffix(format, "p");
}

static TlLttType *
new_type(Parser *parser, const TlLttTag *tag)
{
  const Element *element = elements;

  while (!tl_span_is(tag->element, element->element)) {
    if (++element == elements + G_N_ELEMENTS(elements))
      return NULL;
  }

  TlLttType *type = tl_ltt_schema_new_type(parser->schema, &element->type);
  g_autoptr(GString) signature = g_string_new(element->signature);
  if (!apply_size(type, tag->size, signature))
    return NULL;
  if (tag->format.size)
    g_string_append_len(signature, tag->format.text, (gssize)tag->format.size);
  type->signature = tl_ltt_schema_copy(parser->schema, tl_span(signature->str));
  type->big_endian = tag->network_order;
  type->hexadecimal |= shows_hexadecimal(tag->format);
  return type;
}

static const TlLttType *
parse_type(Parser *parser)
{
  TlLttTag tag;

  if (parser->nesting == DEEPEST_TYPE || !tl_ltt_tags_next(&parser->tags, &tag) || tag.closing)
    return NULL;
  if (opens(&tag, "typeref")) {
    g_autofree char *name = g_strndup(tag.name.text, tag.name.size);
    return g_hash_table_lookup(parser->named_types, name);
  }

  TlLttType *type = new_type(parser, &tag);
  parser->nesting++;
  bool whole = type && parse_content(parser, &tag, type);
  parser->nesting--;
  return whole ? type : NULL;
}

static TlLttType *
new_struct(Parser *parser)
{
  return tl_ltt_schema_new_type(parser->schema, &(TlLttType){.kind = TL_LTT_STRUCT});
}

static bool
parse_declaration(Parser *parser, const TlLttTag *tag, TlLttType *events)
{
  if (opens(tag, "event")) {
    TlLttType *fields = new_struct(parser);
    return parse_members(parser, tag, fields, parse_field) &&
           add_field(parser, events, tag->name, fields);
  }

  const TlLttType *type = opens(tag, "type") ? parse_wrapped_type(parser, tag) : NULL;
  if (type)
    g_hash_table_insert(parser->named_types, g_strndup(tag->name.text, tag->name.size),
                        (gpointer)type);
  return type != NULL;
}

const TlLttType *
tl_ltt_parse_eventdefs(TlLttSchema *schema, TlSpan text, guint *bad_line)
{
  g_autoptr(GHashTable) named_types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Parser parser = {.schema = schema, .tags = {text}, .named_types = named_types};
  TlLttType *events = new_struct(&parser);
  TlLttTag tag;

  *bad_line = 0;
  tl_span_strip_prefix(&parser.tags.rest, "\xef\xbb\xbf");
  if (tl_ltt_tags_next(&parser.tags, &tag) && opens(&tag, "facility") &&
      parse_members(&parser, &tag, events, parse_declaration))
    return events;

  *bad_line = 1;
  for (const char *at = text.text; at < parser.tags.rest.text; at++)
    *bad_line += *at == '\n';
  return events;
}

/* zlib inverts the register before and after each piece, and the tracer does not. */
static guint32
sum_text(guint32 sum, TlSpan text)
{
  return text.size ? ~(guint32)crc32_z(~sum, (const guint8 *)text.text, text.size) : sum;
}

static guint32
sum_type(guint32 sum, const TlLttType *type)
{
  if (!type)
    return sum;
  sum = sum_text(sum, type->signature);
  sum = sum_type(sum_type(sum, type->count), type->element);
  for (const TlLttMember *member = type->members; member; member = member->next)
    sum = sum_type(sum_text(sum, member->name), member->type);
  return sum;
}

guint32
tl_ltt_facility_checksum(TlSpan name, const TlLttType *events)
{
  return sum_type(crc32_z(0, (const guint8 *)name.text, name.size), events);
}
