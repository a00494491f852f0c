/* A stretch of someone else's text. It need not end in a NUL. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
  const char *text;
  gsize size;
} TlSpan;

static inline TlSpan
tl_span(const char *string)
{
  return (TlSpan){string, strlen(string)};
}

static inline TlSpan
tl_span_between(const char *start, const char *end)
{
  return (TlSpan){start, end - start};
}

static inline const char *
tl_span_end(TlSpan span)
{
  return span.text + span.size;
}

/* All but the first @count bytes, which must exist. */
static inline TlSpan
tl_span_after(TlSpan span, gsize count)
{
  return (TlSpan){span.text + count, span.size - count};
}

static inline bool
tl_span_equal(TlSpan a, TlSpan b)
{
  return a.size == b.size && (a.size == 0 || memcmp(a.text, b.text, a.size) == 0);
}

static inline bool
tl_span_is(TlSpan span, const char *string)
{
  return tl_span_equal(span, tl_span(string));
}

static inline bool
tl_span_has_prefix(TlSpan span, const char *prefix)
{
  gsize size = strlen(prefix);
  return span.size >= size && tl_span_is((TlSpan){span.text, size}, prefix);
}

static inline bool
tl_span_has_suffix(TlSpan span, const char *suffix)
{
  gsize size = strlen(suffix);
  return span.size >= size && tl_span_is(tl_span_after(span, span.size - size), suffix);
}

/* Every function below that returns false leaves its arguments as they were. */

static inline bool
tl_span_strip_prefix(TlSpan *span, const char *prefix)
{
  if (!tl_span_has_prefix(*span, prefix))
    return false;
  *span = tl_span_after(*span, strlen(prefix));
  return true;
}

static inline bool
tl_span_strip_suffix(TlSpan *span, const char *suffix)
{
  if (!tl_span_has_suffix(*span, suffix))
    return false;
  span->size -= strlen(suffix);
  return true;
}

static inline bool
tl_is_blank(char character)
{
  return character == ' ' || character == '\t';
}

static inline TlSpan
tl_span_trim_start(TlSpan span)
{
  while (span.size && tl_is_blank(span.text[0]))
    span = tl_span_after(span, 1);
  return span;
}

static inline TlSpan
tl_span_trim_end(TlSpan span)
{
  while (span.size && tl_is_blank(span.text[span.size - 1]))
    span.size--;
  return span;
}

static inline TlSpan
tl_span_trim(TlSpan span)
{
  return tl_span_trim_end(tl_span_trim_start(span));
}

/* The first and the last place of @string, which is not empty, or NULL. */
static inline const char *
tl_span_find(TlSpan span, const char *string)
{
  gsize size = strlen(string);

  if (span.size < size)
    return NULL;
  return size == 1 ? memchr(span.text, string[0], span.size)
                   : memmem(span.text, span.size, string, size);
}

static inline const char *
tl_span_find_last(TlSpan span, const char *string)
{
  gsize size = strlen(string);

  for (gsize starts = span.size < size ? 0 : span.size - size + 1; starts;) {
    const char *found = memrchr(span.text, string[0], starts);
    if (!found || memcmp(found, string, size) == 0)
      return found;
    starts = found - span.text;
  }
  return NULL;
}

static inline bool
tl_span_split_at(TlSpan span, const char *found, gsize size, TlSpan *before, TlSpan *after)
{
  if (!found)
    return false;
  *before = tl_span_between(span.text, found);
  *after = tl_span_between(found + size, tl_span_end(span));
  return true;
}

/* The two sides of the first, or the last, @separator. */
static inline bool
tl_span_split(TlSpan span, const char *separator, TlSpan *before, TlSpan *after)
{
  return tl_span_split_at(span, tl_span_find(span, separator), strlen(separator), before, after);
}

static inline bool
tl_span_split_last(TlSpan span, const char *separator, TlSpan *before, TlSpan *after)
{
  const char *found = tl_span_find_last(span, separator);
  return tl_span_split_at(span, found, strlen(separator), before, after);
}

/* Takes from @rest all before the next @separator. A separator at the very end adds no field. */
static inline bool
tl_span_next_field(TlSpan *rest, const char *separator, TlSpan *field)
{
  if (rest->size == 0)
    return false;
  if (!tl_span_split(*rest, separator, field, rest)) {
    *field = *rest;
    *rest = tl_span_after(*rest, rest->size);
  }
  return true;
}

/* Takes from @rest its first, or its last, run of characters that are not blank. */
static inline bool
tl_span_next_word(TlSpan *rest, TlSpan *word)
{
  TlSpan span = tl_span_trim_start(*rest);
  gsize size = 0;

  while (size < span.size && !tl_is_blank(span.text[size]))
    size++;
  if (size == 0)
    return false;
  *word = (TlSpan){span.text, size};
  *rest = tl_span_after(span, size);
  return true;
}

static inline bool
tl_span_last_word(TlSpan *rest, TlSpan *word)
{
  TlSpan span = tl_span_trim_end(*rest);
  gsize start = span.size;

  while (start && !tl_is_blank(span.text[start - 1]))
    start--;
  if (start == span.size)
    return false;
  *word = tl_span_after(span, start);
  *rest = (TlSpan){span.text, start};
  return true;
}

/* Numbers fill the whole span, with no blanks, and must fit their type. */

static inline bool
tl_span_to_uint(TlSpan span, guint64 *value)
{
  guint64 sum = 0;

  for (gsize i = 0; i < span.size; i++) {
    guint digit = (guchar)span.text[i] - (guint)'0';
    if (digit > 9 || __builtin_mul_overflow(sum, 10, &sum) ||
        __builtin_add_overflow(sum, digit, &sum))
      return false;
  }
  if (span.size == 0)
    return false;
  *value = sum;
  return true;
}

static inline bool
tl_span_to_int(TlSpan span, gint64 *value)
{
  bool negative = tl_span_strip_prefix(&span, "-");
  guint64 magnitude;

  if (!tl_span_to_uint(span, &magnitude) || magnitude > (guint64)G_MAXINT64 + negative)
    return false;
  *value = (gint64)(negative ? -magnitude : magnitude);
  return true;
}

/* With or without "0x". */
bool tl_span_to_hex(TlSpan span, guint64 *value);
/* A finite decimal number, which can have a fraction and an exponent. */
bool tl_span_to_double(TlSpan span, double *value);
/* Decimal seconds, such as "12.000345" or "-3", exactly. Digits after the ninth are dropped. */
bool tl_span_to_nanoseconds(TlSpan span, gint64 *value);
