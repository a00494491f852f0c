#include "formats/ctf/tsdl-types.h"

#include <glib/gi18n-lib.h>

/* Each can be a member or a label. */
#define MAX_WORDS 4000000

/* Names and values */

static void
check_size(TlTsdlParser *parser)
{
  if (parser->n_words > MAX_WORDS || parser->metadata->types->len > TL_CTF_MAX_TYPES)
    tl_tsdl_fail(&parser->lexer, _("there are too many types or names"));
}

void
tl_tsdl_open_scope(TlTsdlParser *parser)
{
  parser->scopes[parser->n_scopes++] = NULL;
}

void
tl_tsdl_close_scope(TlTsdlParser *parser)
{
  parser->n_scopes--;
  g_clear_pointer(&parser->scopes[parser->n_scopes], g_hash_table_unref);
}

static void
define(TlTsdlParser *parser, const char *name, const TlCtfType *type)
{
  GHashTable **scope = &parser->scopes[parser->n_scopes - 1];

  if (!*scope)
    *scope = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_hash_table_insert(*scope, g_strdup(name), (gpointer)type);
}

static const TlCtfType *
look_up(TlTsdlParser *parser, const char *name)
{
  for (guint i = parser->n_scopes; i-- > 0;) {
    const TlCtfType *type = parser->scopes[i] ? g_hash_table_lookup(parser->scopes[i], name) : NULL;
    if (type)
      return type;
  }
  tl_tsdl_fail(&parser->lexer, _("the type “%.80s” is not declared"), name);
  return tl_ctf_type_new(parser->metadata, TL_CTF_INTEGER);
}

static const char *
take_text(TlTsdlParser *parser)
{
  const char *text = tl_ctf_metadata_keep(parser->metadata, parser->lexer.text->str);

  parser->n_words++;
  check_size(parser);
  tl_tsdl_advance(&parser->lexer);
  return text;
}

static const char *
take_word(TlTsdlParser *parser)
{
  if (parser->lexer.token != TL_TSDL_WORD)
    tl_tsdl_fail_expecting(&parser->lexer, _("a name"));
  return take_text(parser);
}

static const char *
unescape(const char *name)
{
  return name[0] == '_' ? name + 1 : name;
}

const char *
tl_tsdl_parse_dotted(TlTsdlParser *parser)
{
  const char *first = take_word(parser);
  if (!tl_tsdl_is(&parser->lexer, "."))
    return first;

  g_autoptr(GString) words = g_string_new(first);
  while (tl_tsdl_accept(&parser->lexer, "."))
    g_string_append_printf(words, ".%s", take_word(parser));
  return tl_ctf_metadata_keep(parser->metadata, words->str);
}

const char *
tl_tsdl_parse_value(TlTsdlParser *parser)
{
  if (parser->lexer.token == TL_TSDL_STRING)
    return take_text(parser);
  if (parser->lexer.token == TL_TSDL_WORD)
    return tl_tsdl_parse_dotted(parser);

  __int128 number = tl_tsdl_take_number(&parser->lexer);
  char text[24];
  g_snprintf(text, sizeof text, "%s%" G_GUINT64_FORMAT, number < 0 ? "-" : "",
             (guint64)ABS(number));
  return tl_ctf_metadata_keep(parser->metadata, text);
}

#define is_one_of(text, ...) g_strv_contains((const char *const[]){__VA_ARGS__, NULL}, (text))

TlCtfByteOrder
tl_tsdl_parse_byte_order(TlTsdlParser *parser)
{
  const char *value = tl_tsdl_parse_value(parser);

  if (is_one_of(value, "be", "network"))
    return TL_CTF_BIG_ENDIAN;
  if (g_str_equal(value, "le"))
    return TL_CTF_LITTLE_ENDIAN;
  if (!g_str_equal(value, "native"))
    tl_tsdl_fail(&parser->lexer, _("the byte order is unknown"));
  return TL_CTF_TRACE_ORDER;
}

static guint64
parse_alignment(TlTsdlParser *parser)
{
  guint64 alignment = tl_tsdl_take_number(&parser->lexer);

  if (!tl_ctf_is_alignment(alignment))
    tl_tsdl_fail(&parser->lexer, _("an alignment is not a power of two below 2³²"));
  return alignment;
}

static TlCtfLocation
locate(TlTsdlParser *parser, const char *dotted)
{
  static const char *const prefixes[TL_CTF_N_SCOPES] = {
      "trace.packet.header.",  "stream.packet.context.", "stream.event.header.",
      "stream.event.context.", "event.context.",         "event.fields.",
  };
  TlCtfLocation location = {0};

  for (TlCtfScope scope = 0; scope < TL_CTF_N_SCOPES && !location.is_absolute; scope++) {
    if (g_str_has_prefix(dotted, prefixes[scope])) {
      location = (TlCtfLocation){.is_absolute = true, .scope = scope};
      dotted += strlen(prefixes[scope]);
    }
  }

  g_auto(GStrv) names = g_strsplit(dotted, ".", -1);
  g_autoptr(GString) path = g_string_new(NULL);
  for (char **name = names; *name; name++)
    g_string_append_printf(path, "/%s", unescape(*name));
  location.path = tl_ctf_metadata_keep(parser->metadata, path->str);
  return location;
}

/* Numbers and strings */

static void
parse_attribute(TlTsdlParser *parser, TlCtfType *type)
{
  const char *name = take_word(parser);

  tl_tsdl_expect(&parser->lexer, "=");
  if (is_one_of(name, "size", "mant_dig")) {
    type->bits = tl_tsdl_take_number(&parser->lexer);
  } else if (g_str_equal(name, "exp_dig")) {
    type->exponent_bits = tl_tsdl_take_number(&parser->lexer);
  } else if (g_str_equal(name, "align")) {
    type->alignment = parse_alignment(parser);
  } else if (g_str_equal(name, "byte_order")) {
    type->byte_order = tl_tsdl_parse_byte_order(parser);
  } else {
    const char *value = tl_tsdl_parse_value(parser);

    if (g_str_equal(name, "signed"))
      type->is_signed = is_one_of(value, "1", "true", "TRUE");
    else if (g_str_equal(name, "encoding"))
      type->is_character = g_ascii_strcasecmp(value, "none") != 0;
    else if (g_str_equal(name, "base") &&
             is_one_of(value, "16", "hexadecimal", "hex", "x", "X", "p"))
      type->shown_as = TL_ARG_HEX;
    else if (g_str_equal(name, "map") && g_str_has_prefix(value, "clock.")) {
      g_auto(GStrv) words = g_strsplit(value, ".", 3);
      type->clock = tl_ctf_metadata_keep(parser->metadata, words[1]);
    }
  }
  tl_tsdl_expect(&parser->lexer, ";");
}

static const TlCtfType *
parse_scalar(TlTsdlParser *parser, TlCtfKind kind)
{
  TlCtfType *type = tl_ctf_type_new(parser->metadata, kind);

  type->alignment = 0;
  type->bits = 0;
  if (tl_tsdl_accept(&parser->lexer, "{")) {
    while (tl_tsdl_in_braces(&parser->lexer))
      parse_attribute(parser, type);
  }

  if (kind == TL_CTF_STRING)
    type->bits = type->alignment = 8;
  /* The mantissa's implied digit makes up for the sign bit. */
  if (kind == TL_CTF_REAL)
    type->bits += type->exponent_bits;
  if (!type->alignment)
    type->alignment = type->bits % 8 ? 1 : 8;
  if (!type->bits)
    tl_tsdl_fail(&parser->lexer, _("a number has no size"));
  return type;
}

/* Declarators */

static const TlCtfType *
parse_dimensions(TlTsdlParser *parser, const TlCtfType *element)
{
  TlTsdlLexer *lexer = &parser->lexer;
  g_autoptr(GPtrArray) arrays = NULL;

  while (tl_tsdl_accept(lexer, "[")) {
    TlCtfType *array = tl_ctf_type_new(parser->metadata, TL_CTF_ARRAY);
    const char *length = tl_tsdl_parse_value(parser);

    if (g_str_has_prefix(length, "env."))
      length = g_hash_table_lookup(parser->metadata->environment, length + strlen("env."));
    if (!length || length[0] == '-')
      tl_tsdl_fail(lexer, _("an array has no valid length"));
    else if (!g_ascii_string_to_unsigned(length, 10, 0, G_MAXUINT64, &array->length, NULL))
      array->location = locate(parser, length);
    check_size(parser);
    tl_tsdl_expect(lexer, "]");

    if (!arrays)
      arrays = g_ptr_array_new();
    g_ptr_array_add(arrays, array);
  }

  for (guint i = arrays ? arrays->len : 0; i-- > 0;) {
    TlCtfType *array = arrays->pdata[i];

    array->element = element;
    array->alignment = element->alignment;
    if (element->kind == TL_CTF_INTEGER && element->is_character && element->bits == 8 &&
        element->alignment <= 8) {
      array->kind = TL_CTF_SIZED_STRING;
      array->byte_order = element->byte_order;
    }
    element = array;
  }
  return element;
}

static TlCtfMember
parse_declarator(TlTsdlParser *parser, const TlCtfType *type)
{
  const char *name = take_word(parser);

  if (type->kind == TL_CTF_INTEGER && tl_tsdl_accept(&parser->lexer, ":")) {
    TlCtfType *bit_field = tl_ctf_type_copy(parser->metadata, type);
    bit_field->bits = tl_tsdl_take_number(&parser->lexer);
    bit_field->alignment = 1;
    type = bit_field;
  }
  return (TlCtfMember){unescape(name), name, parse_dimensions(parser, type)};
}

/* One word, or several of C's such as "unsigned long", and any stars. */
static char *
parse_type_name(TlTsdlParser *parser)
{
  TlTsdlLexer *lexer = &parser->lexer;
  GString *name = g_string_new(NULL);

  while (!name->len || tl_tsdl_is(lexer, "*") ||
         (lexer->token == TL_TSDL_WORD &&
          is_one_of(lexer->text->str, "char", "const", "double", "float", "int", "long", "short",
                    "signed", "unsigned", "void", "_Bool", "_Complex", "_Imaginary"))) {
    if (tl_tsdl_accept(lexer, "const"))
      continue;
    if (lexer->token != TL_TSDL_WORD && !name->len) {
      tl_tsdl_fail_expecting(lexer, _("a type"));
      break;
    }
    if (name->len)
      g_string_append_c(name, ' ');
    g_string_append(name, lexer->text->str);
    tl_tsdl_advance(lexer);
  }
  return g_string_free(name, FALSE);
}

bool
tl_tsdl_accept_alias(TlTsdlParser *parser)
{
  TlTsdlLexer *lexer = &parser->lexer;

  if (tl_tsdl_is(lexer, ";"))
    return true;
  if (tl_tsdl_accept(lexer, "typealias")) {
    const TlCtfType *type = parse_dimensions(parser, tl_tsdl_parse_type(parser));
    tl_tsdl_expect(lexer, ":=");
    g_autofree char *name = parse_type_name(parser);
    define(parser, name, parse_dimensions(parser, type));
    return true;
  }
  if (!tl_tsdl_accept(lexer, "typedef"))
    return false;

  const TlCtfType *type = tl_tsdl_parse_type(parser);
  do {
    TlCtfMember declared = parse_declarator(parser, type);
    define(parser, declared.written_name, declared.type);
  } while (tl_tsdl_accept(lexer, ","));
  return true;
}

/* Structures, variants and enumerations */

static TlCtfType *
parse_members(TlTsdlParser *parser, TlCtfKind kind)
{
  TlTsdlLexer *lexer = &parser->lexer;
  TlCtfType *compound = tl_ctf_type_new(parser->metadata, kind);

  tl_tsdl_open_scope(parser);
  for (; tl_tsdl_in_braces(lexer); tl_tsdl_expect(lexer, ";")) {
    if (tl_tsdl_accept_alias(parser))
      continue;

    const TlCtfType *type = tl_tsdl_parse_type(parser);
    if (tl_tsdl_is(lexer, ";"))
      continue;
    do
      tl_ctf_type_add_member(compound, parse_declarator(parser, type));
    while (tl_tsdl_accept(lexer, ","));
  }
  tl_tsdl_close_scope(parser);
  return compound;
}

/* Each of these returns a new type, or the one called @name if no body follows. */

static const TlCtfType *
parse_struct(TlTsdlParser *parser, const char *name)
{
  TlTsdlLexer *lexer = &parser->lexer;
  bool has_body = tl_tsdl_accept(lexer, "{");
  TlCtfType *type = has_body ? parse_members(parser, TL_CTF_STRUCT)
                             : tl_ctf_type_copy(parser->metadata, look_up(parser, name));

  if (tl_tsdl_accept(lexer, "align")) {
    tl_tsdl_expect(lexer, "(");
    guint64 alignment = parse_alignment(parser);
    type->alignment = MAX(type->alignment, alignment);
    tl_tsdl_expect(lexer, ")");
  }
  if (has_body)
    define(parser, name, type);
  return type;
}

static const TlCtfType *
parse_variant(TlTsdlParser *parser, const char *name)
{
  TlTsdlLexer *lexer = &parser->lexer;
  const char *selector = NULL;
  TlCtfType *type;

  if (tl_tsdl_accept(lexer, "<")) {
    selector = tl_tsdl_parse_dotted(parser);
    tl_tsdl_expect(lexer, ">");
  }
  if (tl_tsdl_accept(lexer, "{")) {
    type = parse_members(parser, TL_CTF_VARIANT);
    define(parser, name, type);
  } else {
    type = tl_ctf_type_copy(parser->metadata, look_up(parser, name));
  }
  if (selector)
    type->location = locate(parser, selector);
  return type;
}

static const TlCtfType *
parse_enum(TlTsdlParser *parser, const char *name)
{
  TlTsdlLexer *lexer = &parser->lexer;
  bool has_container = tl_tsdl_accept(lexer, ":");

  if (!has_container && !tl_tsdl_is(lexer, "{"))
    return look_up(parser, name);

  TlCtfType *type = tl_ctf_type_copy(parser->metadata, has_container ? tl_tsdl_parse_type(parser)
                                                                     : look_up(parser, "int"));
  if (type->kind != TL_CTF_INTEGER)
    tl_tsdl_fail(lexer, _("an enumeration is not stored in an integer"));
  g_array_unref(type->ranges);
  type->ranges = g_array_new(FALSE, FALSE, sizeof(TlCtfRange));

  tl_tsdl_expect(lexer, "{");
  for (guint64 next = 0; tl_tsdl_in_braces(lexer);) {
    TlCtfRange range = {next, next};

    range.label = lexer->token == TL_TSDL_STRING ? take_text(parser) : take_word(parser);
    if (tl_tsdl_accept(lexer, "=")) {
      range.low = tl_tsdl_take_number(lexer);
      range.high = tl_tsdl_accept(lexer, "...") ? (guint64)tl_tsdl_take_number(lexer) : range.low;
    }
    tl_ctf_type_add_range(type, range);
    next = range.high + 1;
    if (!tl_tsdl_is(lexer, "}"))
      tl_tsdl_expect(lexer, ",");
  }
  define(parser, name, type);
  return type;
}

bool
tl_tsdl_at_compound_type(const TlTsdlParser *parser)
{
  const TlTsdlLexer *lexer = &parser->lexer;
  return tl_tsdl_is(lexer, "struct") || tl_tsdl_is(lexer, "variant") || tl_tsdl_is(lexer, "enum");
}

static const TlCtfType *
parse_compound(TlTsdlParser *parser)
{
  const char *keyword = take_word(parser);
  const char *tag = parser->lexer.token == TL_TSDL_WORD ? take_word(parser) : "";
  g_autofree char *name = g_strconcat(keyword, " ", tag, NULL);

  if (g_str_equal(keyword, "struct"))
    return parse_struct(parser, name);
  return g_str_equal(keyword, "enum") ? parse_enum(parser, name) : parse_variant(parser, name);
}

const TlCtfType *
tl_tsdl_parse_type(TlTsdlParser *parser)
{
  TlTsdlLexer *lexer = &parser->lexer;

  if (parser->depth == TL_CTF_MAX_DEPTH)
    tl_tsdl_fail(lexer, _("types nest more than %d deep"), TL_CTF_MAX_DEPTH);
  check_size(parser);

  tl_tsdl_accept(lexer, "const");
  if (tl_tsdl_accept(lexer, "integer"))
    return parse_scalar(parser, TL_CTF_INTEGER);
  if (tl_tsdl_accept(lexer, "floating_point"))
    return parse_scalar(parser, TL_CTF_REAL);
  if (tl_tsdl_accept(lexer, "string"))
    return parse_scalar(parser, TL_CTF_STRING);
  if (tl_tsdl_at_compound_type(parser)) {
    parser->depth++;
    const TlCtfType *type = parse_compound(parser);
    parser->depth--;
    return type;
  }

  g_autofree char *name = parse_type_name(parser);
  return look_up(parser, name);
}
