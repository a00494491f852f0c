#include "formats/ctf/tsdl-lexer.h"

#include "base/error.h"

#include <errno.h>
#include <glib/gi18n-lib.h>

void
tl_tsdl_lexer_init(TlTsdlLexer *lexer, const char *source)
{
  *lexer = (TlTsdlLexer){.next = source, .line = 1, .text = g_string_new(NULL)};
  tl_tsdl_advance(lexer);
}

void
tl_tsdl_lexer_clear(TlTsdlLexer *lexer)
{
  g_string_free(lexer->text, TRUE);
  g_clear_error(&lexer->error);
}

void
tl_tsdl_fail(TlTsdlLexer *lexer, const char *format, ...)
{
  if (lexer->error)
    return;

  va_list arguments;
  va_start(arguments, format);
  lexer->error = g_error_new_valist(TL_ERROR, TL_ERROR_DAMAGED, format, arguments);
  va_end(arguments);
  g_prefix_error(&lexer->error, _("line %u: "), lexer->line);

  lexer->failed_at_end = !*lexer->next;
  lexer->next = "";
  lexer->token = TL_TSDL_END;
}

void
tl_tsdl_fail_expecting(TlTsdlLexer *lexer, const char *expected)
{
  if (lexer->token == TL_TSDL_END) {
    tl_tsdl_fail(lexer, _("expected %s, but the text ends"), expected);
    return;
  }

  g_autofree char *start = g_strndup(lexer->text->str, 40);
  g_autofree char *found = g_strescape(start, NULL);
  tl_tsdl_fail(lexer, _("expected %s, but found “%s”"), expected, found);
}

static void
move_to(TlTsdlLexer *lexer, const char *place)
{
  for (; lexer->next < place; lexer->next++)
    lexer->line += *lexer->next == '\n';
}

static void
skip_blanks(TlTsdlLexer *lexer)
{
  for (;;) {
    move_to(lexer, lexer->next + strspn(lexer->next, " \t\r\n\v\f"));

    const char *at = lexer->next;
    if (at[0] == '/' && at[1] == '/') {
      move_to(lexer, strchrnul(at, '\n'));
    } else if (at[0] == '/' && at[1] == '*') {
      const char *end = strstr(at + 2, "*/");
      move_to(lexer, end ? end + 2 : strchr(at, '\0'));
    } else {
      return;
    }
  }
}

static void
take_text(TlTsdlLexer *lexer, TlTsdlToken token, const char *end)
{
  lexer->token = token;
  g_string_append_len(lexer->text, lexer->next, end - lexer->next);
  lexer->next = end;
}

static void
read_number(TlTsdlLexer *lexer)
{
  char *end;
  bool is_binary = g_ascii_strncasecmp(lexer->next, "0b", 2) == 0;

  errno = 0;
  lexer->number = is_binary ? g_ascii_strtoull(lexer->next + 2, &end, 2)
                            : g_ascii_strtoull(lexer->next, &end, 0);
  bool overflowed = errno == ERANGE;
  take_text(lexer, TL_TSDL_NUMBER, end + strspn(end, "uUlL"));
  if (overflowed)
    tl_tsdl_fail(lexer, _("a number does not fit 64 bits"));
}

/* @at follows a backslash. Returns the place after the escape. */
static const char *
read_escape(const char *at, GString *text)
{
  static const char letters[] = "abfnrtv";
  static const char controls[] = "\a\b\f\n\r\t\v";
  guint base = *at == 'x' ? 16 : 8;
  const char *digits = base == 16 ? at + 1 : at;
  const char *end = digits;
  guint value = 0;

  while (end - digits < (base == 16 ? 2 : 3) && (guint)g_ascii_xdigit_value(*end) < base)
    value = value * base + g_ascii_xdigit_value(*end++);
  if (end > digits) {
    g_string_append_c(text, value);
    return end;
  }

  const char *letter = strchr(letters, *at);
  g_string_append_c(text, letter ? controls[letter - letters] : *at);
  return at + 1;
}

static void
read_string(TlTsdlLexer *lexer)
{
  const char *at = lexer->next + 1;

  while (*at && *at != *lexer->next) {
    if (at[0] == '\\' && at[1])
      at = read_escape(at + 1, lexer->text);
    else
      g_string_append_c(lexer->text, *at++);
  }
  lexer->token = TL_TSDL_STRING;
  move_to(lexer, *at ? at + 1 : at);
  if (!*at)
    tl_tsdl_fail(lexer, _("the text ends inside a string"));
}

void
tl_tsdl_advance(TlTsdlLexer *lexer)
{
  skip_blanks(lexer);
  g_string_truncate(lexer->text, 0);

  const char *at = lexer->next;
  if (!*at) {
    lexer->token = TL_TSDL_END;
  } else if (g_ascii_isdigit(*at)) {
    read_number(lexer);
  } else if (g_ascii_isalpha(*at) || *at == '_') {
    while (g_ascii_isalnum(*at) || *at == '_')
      at++;
    take_text(lexer, TL_TSDL_WORD, at);
  } else if (*at == '"' || *at == '\'') {
    read_string(lexer);
  } else {
    gsize size = strncmp(at, "...", 3) == 0 ? 3 : strncmp(at, ":=", 2) == 0 ? 2 : 1;
    take_text(lexer, TL_TSDL_PUNCTUATION, at + size);
  }
}

bool
tl_tsdl_is(const TlTsdlLexer *lexer, const char *text)
{
  return (lexer->token == TL_TSDL_WORD || lexer->token == TL_TSDL_PUNCTUATION) &&
         g_str_equal(lexer->text->str, text);
}

bool
tl_tsdl_accept(TlTsdlLexer *lexer, const char *text)
{
  if (!tl_tsdl_is(lexer, text))
    return false;
  tl_tsdl_advance(lexer);
  return true;
}

void
tl_tsdl_expect(TlTsdlLexer *lexer, const char *text)
{
  if (tl_tsdl_accept(lexer, text))
    return;

  g_autofree char *quoted = g_strdup_printf(_("“%s”"), text);
  tl_tsdl_fail_expecting(lexer, quoted);
}

bool
tl_tsdl_in_braces(TlTsdlLexer *lexer)
{
  if (lexer->token != TL_TSDL_END && !tl_tsdl_is(lexer, "}"))
    return true;
  tl_tsdl_expect(lexer, "}");
  return false;
}

__int128
tl_tsdl_take_number(TlTsdlLexer *lexer)
{
  bool negative = !tl_tsdl_accept(lexer, "+") && tl_tsdl_accept(lexer, "-");
  __int128 number = lexer->number;

  if (lexer->token != TL_TSDL_NUMBER) {
    tl_tsdl_fail_expecting(lexer, _("a number"));
    return 0;
  }
  tl_tsdl_advance(lexer);
  return negative ? -number : number;
}
