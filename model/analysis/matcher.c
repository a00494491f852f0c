#include "analysis/matcher.h"

#include "base/hash.h"

static bool
consists_of(const char *text, const char *characters)
{
  return text[strspn(text, characters)] == '\0';
}

void
tl_matcher_init(TlMatcher *matcher, const char *text)
{
  char *folded = g_utf8_casefold(text, -1);

  *matcher = (TlMatcher){
      .folded = folded,
      .size = strlen(folded),
      .initials = {folded[0], g_ascii_toupper(folded[0])},
      .fits_integer = consists_of(folded, "-0123456789"),
      .fits_hex = consists_of(folded, "x0123456789abcdef"),
      .fits_real = consists_of(folded, "-.0123456789"),
  };
}

void
tl_matcher_clear(TlMatcher *matcher)
{
  g_clear_pointer(&matcher->folded, g_free);
}

bool
tl_matcher_test(const TlMatcher *matcher, const char *text)
{
  if (!text)
    return false;
  if (!g_str_is_ascii(text)) {
    g_autofree char *folded = g_utf8_casefold(text, -1);
    return strstr(folded, matcher->folded) != NULL;
  }
  /* strcasestr() follows the locale, and in a Turkish one "I" is not the capital of "i". */
  for (; (text = strpbrk(text, matcher->initials)); text++) {
    if (g_ascii_strncasecmp(text, matcher->folded, matcher->size) == 0)
      return true;
  }
  return false;
}

void
tl_match_memo_clear(TlMatchMemo *memo)
{
  tl_buffer_clear(&memo->items);
}

/* The store keeps repeated text once, so its address identifies it. */
static inline bool
test_stored_text(const TlMatcher *matcher, const char *text, TlMatchMemo *memo)
{
  gsize slot = tl_hash_mix(GPOINTER_TO_SIZE(text), 0) % TL_MATCH_MEMO_SIZE;

  if (memo->texts[slot] != text) {
    memo->texts[slot] = text;
    memo->verdicts[slot] = tl_matcher_test(matcher, text);
  }
  return memo->verdicts[slot];
}

/* printf() would take most of the time of a search through millions of numbers. */
static inline bool
test_digits(const TlMatcher *matcher, const char *prefix, guint64 value, guint base)
{
  char text[sizeof "-18446744073709551615"] = {0};
  char *first = text + sizeof text - 1;

  do {
    *--first = "0123456789abcdef"[value % base];
    value /= base;
  } while (value);
  for (gsize i = strlen(prefix); i > 0; i--)
    *--first = prefix[i - 1];
  return strstr(first, matcher->folded) != NULL;
}

static bool
test_value(const TlMatcher *matcher, const TlArg *arg, TlMatchMemo *memo)
{
  char real[G_ASCII_DTOSTR_BUF_SIZE];

  switch (arg->type) {
  case TL_ARG_STRING:
    return test_stored_text(matcher, arg->string, memo);
  case TL_ARG_BOOL:
    return test_stored_text(matcher, arg->integer ? "true" : "false", memo);
  case TL_ARG_INT:
    return matcher->fits_integer &&
           (arg->integer < 0 ? test_digits(matcher, "-", -(guint64)arg->integer, 10)
                             : test_digits(matcher, "", arg->integer, 10));
  case TL_ARG_HEX:
    return matcher->fits_hex && test_digits(matcher, "0x", arg->integer, 16);
  case TL_ARG_REAL:
    return matcher->fits_real &&
           strstr(g_ascii_formatd(real, sizeof real, "%.15g", arg->real), matcher->folded) != NULL;
  default:
    return false;
  }
}

bool
tl_matcher_test_args(const TlMatcher *matcher, const TlArgs *args, TlArgsId id, TlMatchMemo *memo)
{
  gsize count = tl_args_read(args, id, &memo->items);

  for (gsize i = 0; i < count; i++) {
    const TlArg *arg = &tl_buffer_items(&memo->items, TlArg)[i];
    if (test_stored_text(matcher, arg->key, memo) || test_value(matcher, arg, memo))
      return true;
  }
  return false;
}
