/* The tokens of TSDL, the language of CTF 1.8 metadata.
 *
 * After the first failure every token is the end, so a parser runs out by itself and checks for
 * an error once. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
  TL_TSDL_END,
  TL_TSDL_WORD,
  TL_TSDL_NUMBER,
  /* Also a character constant. */
  TL_TSDL_STRING,
  TL_TSDL_PUNCTUATION,
} TlTsdlToken;

typedef struct {
  const char *next;
  guint line;
  TlTsdlToken token;
  /* The token as written, or a string's content. */
  GString *text;
  guint64 number;
  GError *error;
  bool failed_at_end;
} TlTsdlLexer;

void tl_tsdl_lexer_init(TlTsdlLexer *lexer, const char *source);
void tl_tsdl_lexer_clear(TlTsdlLexer *lexer);

void tl_tsdl_advance(TlTsdlLexer *lexer);
void tl_tsdl_fail(TlTsdlLexer *lexer, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Fails because the token is not what @expected describes. */
void tl_tsdl_fail_expecting(TlTsdlLexer *lexer, const char *expected);

/* @text is a word or punctuation. */
bool tl_tsdl_is(const TlTsdlLexer *lexer, const char *text);
bool tl_tsdl_accept(TlTsdlLexer *lexer, const char *text);
void tl_tsdl_expect(TlTsdlLexer *lexer, const char *text);
/* Whether a list in braces goes on. Otherwise it takes the closing brace. */
bool tl_tsdl_in_braces(TlTsdlLexer *lexer);

/* Takes a number with an optional sign. */
__int128 tl_tsdl_take_number(TlTsdlLexer *lexer);
