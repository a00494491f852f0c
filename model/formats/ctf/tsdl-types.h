/* TSDL's types and values. After a failure these still return something harmless, never NULL. */
#pragma once

#include "formats/ctf/metadata.h"
#include "formats/ctf/tsdl-lexer.h"

typedef struct {
  TlTsdlLexer lexer;
  TlCtfMetadata *metadata;
  /* For each open pair of braces, its table of named types or NULL. */
  GHashTable *scopes[TL_CTF_MAX_DEPTH + 2];
  guint n_scopes;
  guint depth;
  guint n_words;
} TlTsdlParser;

void tl_tsdl_open_scope(TlTsdlParser *parser);
void tl_tsdl_close_scope(TlTsdlParser *parser);

/* Words joined by dots. */
const char *tl_tsdl_parse_dotted(TlTsdlParser *parser);
/* A string, dotted words, or a number in decimal. */
const char *tl_tsdl_parse_value(TlTsdlParser *parser);
TlCtfByteOrder tl_tsdl_parse_byte_order(TlTsdlParser *parser);

bool tl_tsdl_at_compound_type(const TlTsdlParser *parser);
const TlCtfType *tl_tsdl_parse_type(TlTsdlParser *parser);
/* Takes a typedef, a typealias or an empty declaration up to its semicolon, if one is next. */
bool tl_tsdl_accept_alias(TlTsdlParser *parser);
