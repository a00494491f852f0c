#include "formats/instruments/xml-tokens.h"

#include "base/error.h"
#include "formats/instruments/xml-repair.h"

#include <glib/gi18n-lib.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>

#define READ_SIZE (64 * 1024)
/* Enough that handing a piece to another thread costs little beside parsing it. */
#define READS_PER_PIECE 8
#define MAX_TEXT_MIB 8
/* libxml2 compares each attribute of an element with all the others, looks through every namespace
 * for each element, and stops growing its table of names. */
#define MAX_ATTRIBUTES 100
#define MAX_NAMES 50000
/* In a tag that is not yet parsed, where some can be part of a value. */
#define MAX_EQUALS_SIGNS 10000

/* The whole input is parsed as the content of one element. That allows several documents in a
 * row, and rules out a DOCTYPE, without which there are no entities to expand or to fetch. */
static const char wrapper_start[] = "<exports>";
static const char wrapper_end[] = "</exports>";

struct TlXctraceTokenizer {
  GInputStream *stream;
  GCancellable *cancellable;
  xmlParserCtxt *parser;
  TlXctracePiece *piece;
  /* The number of open elements, with the wrapper. */
  guint depth;
  /* The depth of the open reference, whose content means nothing; or 0. */
  guint reference_depth;
  gsize text_size;
  gsize attributes_pending;
  guint64 n_replaced;
  bool ended;
  GError *error;
  gsize n_held;
  char input[TL_XCTRACE_REPAIR_LOOKAHEAD + READ_SIZE];
};

typedef struct {
  const char *name;
  const char *prefix;
  const char *uri;
  const char *value;
  const char *end;
} Attribute;

static void
fail(TlXctraceTokenizer *tokenizer, TlError code, const char *cause)
{
  int line = xmlSAX2GetLineNumber(tokenizer->parser);

  if (tokenizer->error)
    return;
  if (tokenizer->ended)
    g_set_error(&tokenizer->error, TL_ERROR, code, _("The export is cut short at line %d"), line);
  else
    g_set_error(&tokenizer->error, TL_ERROR, code, _("The XML cannot be read past line %d: %.*s"),
                line, (int)strcspn(cause, "\n"), cause);
}

static void G_GNUC_PRINTF(2, 3) pass_limit(TlXctraceTokenizer *tokenizer, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  g_autofree char *cause = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  fail(tokenizer, TL_ERROR_LIMIT, cause);
}

static void
pass_limit_on_attributes(TlXctraceTokenizer *tokenizer)
{
  pass_limit(tokenizer, _("an element has more than %d attributes"), MAX_ATTRIBUTES);
}

static inline bool
is_listening(const TlXctraceTokenizer *tokenizer)
{
  return !tokenizer->reference_depth && !tokenizer->error;
}

static inline void
emit(TlXctraceTokenizer *tokenizer, TlXctraceToken token)
{
  *tl_buffer_push(&tokenizer->piece->tokens, TlXctraceToken) = token;
}

static void
emit_text(TlXctraceTokenizer *tokenizer, TlXctraceTokenType type, const char *text, gsize size)
{
  emit(tokenizer, (TlXctraceToken){type, size, tokenizer->piece->text.size});
  tl_buffer_append(&tokenizer->piece->text, text, size);
}

/* Returns 0, which nothing has, for what is no id. */
static inline guint64
parse_id(const Attribute *attribute)
{
  guint64 id = 0;

  for (const char *at = attribute->value; at < attribute->end; at++) {
    guint digit = *at - '0';
    if (digit > 9 || id > G_MAXINT64 / 10)
      return 0;
    id = id * 10 + digit;
  }
  return id;
}

/* A call of strcmp() would take longer than names this short do. */
static inline bool
is_named(const Attribute *attribute, const char *name)
{
  for (gsize i = 0; attribute->name[i] == name[i]; i++) {
    if (!name[i])
      return true;
  }
  return false;
}

static void
emit_open(TlXctraceTokenizer *tokenizer, const char *tag, const Attribute *attributes, int count)
{
  guint64 id = 0;

  for (int i = 0; i < count; i++) {
    if (is_named(&attributes[i], "ref")) {
      emit(tokenizer, (TlXctraceToken){TL_TOKEN_REFERENCE, 0, parse_id(&attributes[i]), tag});
      tokenizer->reference_depth = tokenizer->depth;
      return;
    }
    if (is_named(&attributes[i], "id"))
      id = parse_id(&attributes[i]);
  }

  emit(tokenizer, (TlXctraceToken){TL_TOKEN_OPEN, 0, id, tag});
  for (const Attribute *at = attributes; at < attributes + count; at++) {
    if (is_named(at, "fmt") || is_named(at, "name") || is_named(at, "xpath"))
      emit_text(tokenizer, TL_TOKEN_LABEL, at->value, at->end - at->value);
    else if (is_named(at, "addr") || is_named(at, "line"))
      emit_text(tokenizer, TL_TOKEN_POSITION, at->value, at->end - at->value);
  }
}

static void
on_start(void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
         int n_namespaces, const xmlChar **namespaces, int n_attributes, int n_defaulted,
         const xmlChar **attributes)
{
  TlXctraceTokenizer *tokenizer = data;

  tokenizer->text_size = 0;
  if (++tokenizer->depth > TL_XCTRACE_MAX_DEPTH)
    pass_limit(tokenizer, _("elements nest more than %d deep"), TL_XCTRACE_MAX_DEPTH);
  if (n_attributes + n_namespaces > MAX_ATTRIBUTES)
    pass_limit_on_attributes(tokenizer);
  if (tokenizer->depth > 1 && is_listening(tokenizer))
    emit_open(tokenizer, (const char *)name, (const Attribute *)attributes, n_attributes);
}

static void
on_end(void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
  TlXctraceTokenizer *tokenizer = data;

  if (tokenizer->depth > 1 && is_listening(tokenizer))
    emit(tokenizer, (TlXctraceToken){TL_TOKEN_CLOSE});
  if (tokenizer->depth-- == tokenizer->reference_depth)
    tokenizer->reference_depth = 0;
}

static void
on_text(void *data, const xmlChar *text, int size)
{
  TlXctraceTokenizer *tokenizer = data;

  tokenizer->text_size += size;
  if (tokenizer->text_size > MAX_TEXT_MIB << 20)
    pass_limit(tokenizer, _("a text is longer than %d MiB"), MAX_TEXT_MIB);
  if (tokenizer->depth > 1 && is_listening(tokenizer))
    emit_text(tokenizer, TL_TOKEN_TEXT, (const char *)text, size);
}

static void
on_error(void *data, const xmlError *error)
{
  if (error->level == XML_ERR_FATAL || error->code == XML_ERR_NO_MEMORY)
    fail(data, TL_ERROR_DAMAGED, error->message ? error->message : "");
}

TlXctraceTokenizer *
tl_xctrace_tokenizer_new(GInputStream *stream, GCancellable *cancellable)
{
  TlXctraceTokenizer *tokenizer = g_new0(TlXctraceTokenizer, 1);
  xmlSAXHandler handler = {
      .initialized = XML_SAX2_MAGIC,
      .startElementNs = on_start,
      .endElementNs = on_end,
      .characters = on_text,
      .ignorableWhitespace = on_text,
      /* The error became const in libxml2 2.12. */
      .serror = (xmlStructuredErrorFunc)on_error,
  };

  xmlInitParser();
  tokenizer->stream = stream;
  tokenizer->cancellable = cancellable;
  tokenizer->parser = xmlCreatePushParserCtxt(&handler, tokenizer, NULL, 0, NULL);
  if (!tokenizer->parser)
    g_error("cannot allocate an XML parser");
  /* Without XML_PARSE_NOENT, "&amp;" in an attribute would arrive as "&#38;". */
  xmlCtxtUseOptions(tokenizer->parser, XML_PARSE_NONET | XML_PARSE_NOENT);
  xmlParseChunk(tokenizer->parser, wrapper_start, strlen(wrapper_start), false);
  return tokenizer;
}

void
tl_xctrace_tokenizer_free(TlXctraceTokenizer *tokenizer)
{
  xmlFreeParserCtxt(tokenizer->parser);
  g_clear_error(&tokenizer->error);
  g_free(tokenizer);
}

/* Input that gave no tokens is all inside one tag or comment, which the parser has yet to look at.
 */
static void
check_open_tag(TlXctraceTokenizer *tokenizer, gsize size, bool gave_tokens)
{
  if (gave_tokens) {
    tokenizer->attributes_pending = 0;
    return;
  }
  for (gsize i = 0; i < size; i++)
    tokenizer->attributes_pending += tokenizer->input[i] == '=';
  if (tokenizer->attributes_pending > MAX_EQUALS_SIGNS)
    pass_limit_on_attributes(tokenizer);
}

static void
parse(TlXctraceTokenizer *tokenizer, const char *bytes, gsize size)
{
  /* A DOCTYPE stops the parser, in some versions with no call to on_error(). */
  if (xmlParseChunk(tokenizer->parser, bytes, (int)size, tokenizer->ended) != 0 &&
      !tokenizer->parser->wellFormed)
    fail(tokenizer, TL_ERROR_DAMAGED, _("the markup is not that of an export"));
  if (xmlDictSize(tokenizer->parser->dict) > MAX_NAMES)
    pass_limit(tokenizer, _("there are more than %d different names"), MAX_NAMES);
}

static bool
parse_more(TlXctraceTokenizer *tokenizer)
{
  gsize n_read = 0;

  if (tokenizer->ended || tokenizer->error ||
      !g_input_stream_read_all(tokenizer->stream, tokenizer->input + tokenizer->n_held, READ_SIZE,
                               &n_read, tokenizer->cancellable, &tokenizer->error))
    return false;

  bool last = n_read < READ_SIZE;
  gsize size = tokenizer->n_held + n_read;
  gsize done = tl_xctrace_repair(tokenizer->input, size, last, &tokenizer->n_replaced);
  gsize tokens_before = tokenizer->piece->tokens.size;

  tokenizer->piece->n_bytes += done;
  parse(tokenizer, tokenizer->input, done);
  check_open_tag(tokenizer, done, tokenizer->piece->tokens.size > tokens_before);
  tokenizer->n_held = size - done;
  memmove(tokenizer->input, tokenizer->input + done, tokenizer->n_held);

  if (last && !tokenizer->error) {
    tokenizer->ended = true;
    parse(tokenizer, wrapper_end, strlen(wrapper_end));
  }
  return true;
}

bool
tl_xctrace_tokenizer_next(TlXctraceTokenizer *tokenizer, TlXctracePiece *piece)
{
  guint n_reads = 0;

  tokenizer->piece = piece;
  piece->tokens.size = piece->text.size = piece->n_bytes = 0;
  while (n_reads < READS_PER_PIECE && parse_more(tokenizer))
    n_reads++;
  return n_reads > 0;
}

const GError *
tl_xctrace_tokenizer_error(const TlXctraceTokenizer *tokenizer)
{
  return tokenizer->error;
}

bool
tl_xctrace_tokenizer_was_cut(const TlXctraceTokenizer *tokenizer)
{
  return tokenizer->ended && tokenizer->error;
}

guint64
tl_xctrace_tokenizer_replaced(const TlXctraceTokenizer *tokenizer)
{
  return tokenizer->n_replaced;
}
