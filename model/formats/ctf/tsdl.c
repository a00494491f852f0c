#include "formats/ctf/tsdl.h"

#include "formats/ctf/tsdl-types.h"

#include <glib/gi18n-lib.h>

/* Each takes what follows the "=" or ":=" of a block's entry, or returns false if it has no use
 * for it. */
typedef bool (*EntryParser)(TlTsdlParser *parser, const char *name, gpointer block);

typedef struct {
  const char *name;
  TlCtfClock clock;
} NamedClock;

static void
parse_uuid(TlTsdlParser *parser)
{
  TlCtfMetadata *metadata = parser->metadata;
  const char *text = tl_tsdl_parse_value(parser);
  guint digits = 0;

  metadata->has_uuid = g_uuid_string_is_valid(text);
  for (; metadata->has_uuid && *text; text++) {
    if (*text != '-') {
      guint64 *half = &metadata->uuid[digits++ / 16];
      *half = *half << 4 | g_ascii_xdigit_value(*text);
    }
  }
}

static bool
parse_trace_entry(TlTsdlParser *parser, const char *name, gpointer block)
{
  if (g_str_equal(name, "byte_order"))
    parser->metadata->byte_order = tl_tsdl_parse_byte_order(parser);
  else if (g_str_equal(name, "uuid"))
    parse_uuid(parser);
  else if (g_str_equal(name, "packet.header"))
    parser->metadata->packet_header = tl_tsdl_parse_type(parser);
  else
    return false;
  return true;
}

static bool
parse_environment_entry(TlTsdlParser *parser, const char *name, gpointer block)
{
  tl_ctf_metadata_set_environment(parser->metadata, name, tl_tsdl_parse_value(parser));
  return true;
}

static bool
parse_clock_entry(TlTsdlParser *parser, const char *name, gpointer block)
{
  NamedClock *named = block;

  if (g_str_equal(name, "name"))
    named->name = tl_tsdl_parse_value(parser);
  else if (g_str_equal(name, "uuid"))
    named->clock.uuid = tl_tsdl_parse_value(parser);
  else if (g_str_equal(name, "freq"))
    named->clock.frequency = tl_tsdl_take_number(&parser->lexer);
  else if (g_str_equal(name, "offset_s"))
    named->clock.offset_seconds = tl_tsdl_take_number(&parser->lexer);
  else if (g_str_equal(name, "offset"))
    named->clock.offset_cycles = tl_tsdl_take_number(&parser->lexer);
  else
    return false;
  return true;
}

static bool
parse_stream_entry(TlTsdlParser *parser, const char *name, gpointer block)
{
  TlCtfStreamClass *stream = block;

  if (g_str_equal(name, "id"))
    stream->id = tl_tsdl_take_number(&parser->lexer);
  else if (g_str_equal(name, "packet.context"))
    stream->packet_context = tl_tsdl_parse_type(parser);
  else if (g_str_equal(name, "event.header"))
    stream->event_header = tl_tsdl_parse_type(parser);
  else if (g_str_equal(name, "event.context"))
    stream->common_context = tl_tsdl_parse_type(parser);
  else
    return false;
  return true;
}

static bool
parse_event_entry(TlTsdlParser *parser, const char *name, gpointer block)
{
  TlCtfEventClass *event = block;

  if (g_str_equal(name, "name"))
    event->name = tl_tsdl_parse_value(parser);
  else if (g_str_equal(name, "id"))
    event->id = tl_tsdl_take_number(&parser->lexer);
  else if (g_str_equal(name, "stream_id"))
    event->stream_class = tl_tsdl_take_number(&parser->lexer);
  else if (g_str_equal(name, "context"))
    event->specific_context = tl_tsdl_parse_type(parser);
  else if (g_str_equal(name, "fields"))
    event->payload = tl_tsdl_parse_type(parser);
  else
    return false;
  return true;
}

static bool
accept_declaration(TlTsdlParser *parser)
{
  if (!tl_tsdl_at_compound_type(parser))
    return tl_tsdl_accept_alias(parser);

  /* Early tracers leave out the semicolon between declarations. */
  while (tl_tsdl_at_compound_type(parser))
    tl_tsdl_parse_type(parser);
  return true;
}

/* Returns whether the block is whole. @parse_entry can be NULL. */
static bool
parse_block(TlTsdlParser *parser, EntryParser parse_entry, gpointer block)
{
  TlTsdlLexer *lexer = &parser->lexer;

  tl_tsdl_expect(lexer, "{");
  tl_tsdl_open_scope(parser);
  for (; tl_tsdl_in_braces(lexer); tl_tsdl_expect(lexer, ";")) {
    if (accept_declaration(parser))
      continue;

    const char *name = tl_tsdl_parse_dotted(parser);
    bool is_type = tl_tsdl_accept(lexer, ":=");
    if (!is_type)
      tl_tsdl_expect(lexer, "=");
    if (parse_entry && parse_entry(parser, name, block))
      continue;
    if (is_type)
      tl_tsdl_parse_type(parser);
    else
      tl_tsdl_parse_value(parser);
  }
  tl_tsdl_close_scope(parser);
  return !lexer->error;
}

static void
parse_clock(TlTsdlParser *parser)
{
  NamedClock named = {.name = "", .clock.frequency = TL_CTF_NANOSECONDS};

  if (!parse_block(parser, parse_clock_entry, &named))
    return;
  if (named.clock.frequency)
    tl_ctf_metadata_add_clock(parser->metadata, named.name, &named.clock);
  else
    tl_tsdl_fail(&parser->lexer, _("a clock has no frequency"));
}

static void
parse_statement(TlTsdlParser *parser)
{
  TlTsdlLexer *lexer = &parser->lexer;
  GArray *streams = parser->metadata->stream_classes;

  if (tl_tsdl_accept(lexer, "trace")) {
    parse_block(parser, parse_trace_entry, NULL);
  } else if (tl_tsdl_accept(lexer, "env")) {
    parse_block(parser, parse_environment_entry, NULL);
  } else if (tl_tsdl_accept(lexer, "callsite")) {
    parse_block(parser, NULL, NULL);
  } else if (tl_tsdl_accept(lexer, "clock")) {
    parse_clock(parser);
  } else if (tl_tsdl_accept(lexer, "stream")) {
    TlCtfStreamClass stream = {0};
    if (parse_block(parser, parse_stream_entry, &stream))
      g_array_append_val(streams, stream);
  } else if (tl_tsdl_accept(lexer, "event")) {
    /* An event need not name its stream if there is only one. */
    TlCtfEventClass event = {
        .stream_class = streams->len == 1 ? g_array_index(streams, TlCtfStreamClass, 0).id : 0,
    };
    if (parse_block(parser, parse_event_entry, &event))
      g_array_append_val(parser->metadata->event_classes, event);
  } else if (!accept_declaration(parser)) {
    tl_tsdl_fail_expecting(lexer, _("a declaration"));
  }
  tl_tsdl_expect(lexer, ";");
}

TlCtfMetadata *
tl_ctf_parse_tsdl(const char *text, GError **error)
{
  g_autoptr(TlCtfMetadata) metadata = tl_ctf_metadata_new(1);
  TlTsdlParser parser = {.metadata = metadata};
  TlTsdlLexer *lexer = &parser.lexer;

  tl_tsdl_lexer_init(lexer, text);
  tl_tsdl_open_scope(&parser);
  while (lexer->token != TL_TSDL_END)
    parse_statement(&parser);
  tl_tsdl_close_scope(&parser);

  bool has_trace = metadata->byte_order != TL_CTF_TRACE_ORDER;
  if (!has_trace)
    tl_tsdl_fail(lexer, _("no “trace” block gives the byte order"));
  metadata->is_cut = lexer->failed_at_end && has_trace && metadata->event_classes->len > 0;

  g_autoptr(GError) failure = g_steal_pointer(&lexer->error);
  tl_tsdl_lexer_clear(lexer);
  if (failure && !metadata->is_cut) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
  }
  return g_steal_pointer(&metadata);
}
