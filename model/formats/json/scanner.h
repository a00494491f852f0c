/* Reads JSON one token at a time, from memory or from a stream, and builds no tree.
 *
 * It forgives what writers of traces get wrong: commas that are missing or extra, bare NaN and
 * Infinity, raw control characters and unknown escapes. After a fault every call finds nothing, so
 * a caller checks once, at the end. */
#pragma once

#include "base/memory.h"
#include "formats/json/number.h"

#include <gio/gio.h>

/* Text in memory is followed by this many zeros, which end every loop with no test of position. */
#define TL_JSON_PADDING 16
/* How much of a stream is read at a time. */
#define TL_JSON_WINDOW_SIZE ((gsize)256 * 1024)
/* The most bytes of one string, or of one event. At 128 MiB, its buffers would double again. */
#define TL_JSON_MAX_SIZE ((gsize)120 * 1024 * 1024)

typedef enum {
  TL_JSON_FAULT_NONE,
  /* The text ends inside a value. */
  TL_JSON_FAULT_CUT,
  TL_JSON_FAULT_SYNTAX,
  TL_JSON_FAULT_TOO_LONG,
  TL_JSON_FAULT_READ,
} TlJsonFault;

typedef struct {
  const char *at;
  const char *end;
  /* How many bytes of the input come before @end. */
  guint64 end_offset;
  /* NULL for text in memory, and once there is no more to read. */
  GInputStream *stream;
  GCancellable *cancellable;
  TlBuffer window;
  /* The last string that had an escape, or that lay across the end of the window. */
  TlBuffer decoded;
  /* How many NaNs and infinities were read as null. */
  guint64 n_not_finite;
  TlJsonFault fault;
  guint64 fault_offset;
  /* Of TL_JSON_FAULT_READ. */
  GError *error;
} TlJsonScanner;

/* Valid until the scanner's next call. It can be invalid UTF-8, and does not end in a NUL. */
typedef struct {
  const char *bytes;
  gsize size;
} TlJsonText;

typedef enum {
  /* An array or an object, which was skipped; or a fault. */
  TL_JSON_OTHER,
  TL_JSON_NULL,
  TL_JSON_FALSE,
  TL_JSON_TRUE,
  TL_JSON_NUMBER,
  TL_JSON_STRING,
} TlJsonType;

typedef struct {
  TlJsonType type;
  /* A string's content, or a number as it is written. */
  TlJsonText text;
  TlJsonNumber number;
} TlJsonValue;

/* Puts the zeros after the text, without counting them in its size. */
void tl_json_pad(TlBuffer *text);

/* These two start a scanner that is all zeros or was used before. Offsets count from the start. */
void tl_json_scan_memory(TlJsonScanner *scanner, const char *start, const char *end);
void tl_json_scan_stream(TlJsonScanner *scanner, GInputStream *stream, GCancellable *cancellable);
void tl_json_scanner_clear(TlJsonScanner *scanner);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlJsonScanner, tl_json_scanner_clear)

/* Moves the next bytes to @text unscanned: @size or more, unless the input ends first. */
void tl_json_take_raw(TlJsonScanner *scanner, TlBuffer *text, gsize size);
/* Gives back the last @size bytes that were taken. */
void tl_json_return_raw(TlJsonScanner *scanner, const char *bytes, gsize size);

/* Only the first fault is kept. */
void tl_json_fail(TlJsonScanner *scanner, TlJsonFault fault, guint64 offset);

void tl_json_skip(TlJsonScanner *scanner);
/* Appends some more of a string whose opening quote is read. Returns false after the last part. */
bool tl_json_read_string_part(TlJsonScanner *scanner, TlBuffer *out);

/* The uncommon halves of the inline functions. */
char tl_json_peek_further(TlJsonScanner *scanner);
void tl_json_fail_here(TlJsonScanner *scanner);
TlJsonText tl_json_decode_string(TlJsonScanner *scanner);
bool tl_json_read_colon(TlJsonScanner *scanner, TlJsonText *key);
void tl_json_read_other(TlJsonScanner *scanner, TlJsonValue *value);

static inline guint64
tl_json_offset(const TlJsonScanner *scanner)
{
  return scanner->end_offset - (scanner->end - scanner->at);
}

static inline bool
tl_json_is_space(char byte)
{
  return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

/* Skips white space, and returns the next byte, which is 0 at the end. */
static inline char
tl_json_peek(TlJsonScanner *scanner)
{
  const char *at = scanner->at;

  while ((guchar)*at <= ' ') {
    if (G_UNLIKELY(!tl_json_is_space(*at))) {
      scanner->at = at;
      return tl_json_peek_further(scanner);
    }
    at++;
  }
  scanner->at = at;
  return *at;
}

/* The same, but it skips commas too. */
static inline char
tl_json_peek_item(TlJsonScanner *scanner)
{
  char next;

  scanner->at += *scanner->at == ',';
  while (G_UNLIKELY((next = tl_json_peek(scanner)) == ','))
    scanner->at++;
  return next;
}

/* The first quote, backslash or NUL. */
static inline const char *
tl_json_find_special(const char *at)
{
  typedef guint8 Bytes __attribute__((vector_size(16)));
  typedef guint64 Halves __attribute__((vector_size(16)));

  for (;; at += sizeof(Bytes)) {
    Bytes bytes;
    memcpy(&bytes, at, sizeof bytes);

    Halves found = (Halves)((bytes == '"') | (bytes == '\\') | (bytes == 0));
    if (found[0])
      return at + __builtin_ctzll(GUINT64_FROM_LE(found[0])) / 8;
    if (found[1])
      return at + 8 + __builtin_ctzll(GUINT64_FROM_LE(found[1])) / 8;
  }
}

/* The scanner is at the opening quote. */
G_ALWAYS_INLINE static inline TlJsonText
tl_json_read_string(TlJsonScanner *scanner)
{
  const char *start = scanner->at + 1;
  const char *stop = start;

  /* Most keys are this short. A processor guesses these branches and runs ahead, where it would
   * have to wait for the result of the search. */
#pragma GCC unroll 5
  for (; stop < start + 5; stop++) {
    if (*stop == '"') {
      scanner->at = stop + 1;
      return (TlJsonText){start, stop - start};
    }
    if (G_UNLIKELY(*stop == '\\'))
      break;
  }
  stop = tl_json_find_special(start);
  if (G_UNLIKELY(*stop != '"'))
    return tl_json_decode_string(scanner);
  scanner->at = stop + 1;
  return (TlJsonText){start, stop - start};
}

G_ALWAYS_INLINE static inline void
tl_json_read(TlJsonScanner *scanner, TlJsonValue *value)
{
  if (tl_json_peek(scanner) == '"') {
    value->text = tl_json_read_string(scanner);
    value->type = scanner->fault ? TL_JSON_OTHER : TL_JSON_STRING;
    return;
  }

  const char *start = scanner->at;
  const char *stop = tl_json_number_parse(start, &value->number);
  if (G_UNLIKELY(stop == start || stop == scanner->end)) {
    tl_json_read_other(scanner, value);
    return;
  }
  value->type = TL_JSON_NUMBER;
  value->text = (TlJsonText){start, stop - start};
  scanner->at = stop;
}

/* Steps into the next value if it starts with @bracket, and otherwise skips it. */
static inline bool
tl_json_enter(TlJsonScanner *scanner, char bracket)
{
  if (tl_json_peek(scanner) != bracket) {
    tl_json_skip(scanner);
    return false;
  }
  scanner->at++;
  return true;
}

/* Returns true if an array has another item, which must then be read or skipped. */
static inline bool
tl_json_next_item(TlJsonScanner *scanner)
{
  char next = tl_json_peek_item(scanner);

  if (next == ']')
    scanner->at++;
  else if (next == '\0')
    tl_json_fail_here(scanner);
  return next != ']' && next != '\0';
}

/* Returns true if an object has another key, whose value must then be read or skipped. */
G_ALWAYS_INLINE static inline bool
tl_json_next_key(TlJsonScanner *scanner, TlJsonText *key)
{
  char next = tl_json_peek_item(scanner);

  if (next != '"') {
    if (next == '}')
      scanner->at++;
    else
      tl_json_fail_here(scanner);
    return false;
  }

  *key = tl_json_read_string(scanner);
  if (G_UNLIKELY(*scanner->at != ':'))
    return tl_json_read_colon(scanner, key);
  scanner->at++;
  return true;
}

G_ALWAYS_INLINE static inline bool
tl_json_text_is(TlJsonText text, const char *word)
{
  return text.size == strlen(word) && memcmp(text.bytes, word, strlen(word)) == 0;
}

/* Whether the value has text. */
static inline bool
tl_json_has_text(const TlJsonValue *value)
{
  return value->type == TL_JSON_STRING || value->type == TL_JSON_NUMBER;
}

/* Whether the value is a number or a string that holds one. If so, it then has its number. */
static inline bool
tl_json_is_numeric(TlJsonValue *value)
{
  TlJsonText text = value->text;

  return G_LIKELY(value->type == TL_JSON_NUMBER) ||
         (value->type == TL_JSON_STRING && text.size > 0 &&
          tl_json_number_parse(text.bytes, &value->number) == text.bytes + text.size);
}

/* Whether the value is numeric and whole. Tools that have only doubles write 7 as 7.0. */
static inline bool
tl_json_is_integer(TlJsonValue *value)
{
  return tl_json_is_numeric(value) &&
         (G_LIKELY(value->number.integer) || tl_json_number_make_integer(&value->number));
}

/* Each of these reads one value of any type. If it is not numeric, or not of the kind asked for,
 * they return false and leave the result alone. */
bool tl_json_read_integer(TlJsonScanner *scanner, gint64 *integer);
bool tl_json_read_real(TlJsonScanner *scanner, double *real);

G_ALWAYS_INLINE static inline bool
tl_json_read_microseconds(TlJsonScanner *scanner, gint64 *nanoseconds)
{
  TlJsonValue value;

  tl_json_read(scanner, &value);
  if (!tl_json_is_numeric(&value))
    return false;
  *nanoseconds = tl_json_number_scale(&value.number, 3);
  return true;
}

/* Whether the value is numeric and fits in a double. */
bool tl_json_get_real(TlJsonValue *value, double *real);
