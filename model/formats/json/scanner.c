#include "formats/json/scanner.h"

#include <math.h>

/* A surrogate pair. */
#define LONGEST_ESCAPE 12
#define LONGEST_NUMBER 4096

/* Input */

void
tl_json_pad(TlBuffer *text)
{
  memset(tl_buffer_reserve(text, TL_JSON_PADDING), 0, TL_JSON_PADDING);
}

void
tl_json_scan_memory(TlJsonScanner *scanner, const char *start, const char *end)
{
  scanner->at = start;
  scanner->end = end;
  scanner->end_offset = end - start;
  scanner->stream = NULL;
  scanner->fault = TL_JSON_FAULT_NONE;
  scanner->n_not_finite = 0;
}

static void
scan_window(TlJsonScanner *scanner)
{
  tl_json_pad(&scanner->window);
  scanner->at = (const char *)scanner->window.data;
  scanner->end = scanner->at + scanner->window.size;
}

void
tl_json_scan_stream(TlJsonScanner *scanner, GInputStream *stream, GCancellable *cancellable)
{
  scanner->window.size = 0;
  scan_window(scanner);
  tl_json_scan_memory(scanner, scanner->at, scanner->end);
  scanner->stream = stream;
  scanner->cancellable = cancellable;
}

void
tl_json_scanner_clear(TlJsonScanner *scanner)
{
  tl_buffer_clear(&scanner->window);
  tl_buffer_clear(&scanner->decoded);
  g_clear_error(&scanner->error);
}

void
tl_json_fail(TlJsonScanner *scanner, TlJsonFault fault, guint64 offset)
{
  if (!scanner->fault) {
    scanner->fault = fault;
    scanner->fault_offset = offset;
  }
  scanner->at = scanner->end;
  scanner->stream = NULL;
}

void
tl_json_fail_here(TlJsonScanner *scanner)
{
  tl_json_fail(scanner, scanner->at == scanner->end ? TL_JSON_FAULT_CUT : TL_JSON_FAULT_SYNTAX,
               tl_json_offset(scanner));
}

/* Appends up to @size bytes of the stream to @text, and returns whether there were any. */
static bool
read_stream(TlJsonScanner *scanner, TlBuffer *text, gsize size)
{
  gsize n_read = 0;

  if (!g_input_stream_read_all(scanner->stream, tl_buffer_reserve(text, size + TL_JSON_PADDING),
                               size, &n_read, scanner->cancellable, &scanner->error)) {
    tl_json_fail(scanner, TL_JSON_FAULT_READ, scanner->end_offset);
    text->size = 0;
    return false;
  }
  if (n_read < size)
    scanner->stream = NULL;
  text->size += n_read;
  scanner->end_offset += n_read;
  return n_read > 0;
}

/* Reads on, keeping what is not scanned yet. Returns false if there is no more. */
static bool
refill(TlJsonScanner *scanner)
{
  if (!scanner->stream)
    return false;

  scanner->window.size = scanner->end - scanner->at;
  memmove(scanner->window.data, scanner->at, scanner->window.size);
  bool more = read_stream(scanner, &scanner->window, TL_JSON_WINDOW_SIZE);
  scan_window(scanner);
  return more;
}

void
tl_json_take_raw(TlJsonScanner *scanner, TlBuffer *text, gsize size)
{
  text->size = 0;
  tl_buffer_append(text, scanner->at, scanner->end - scanner->at);
  scanner->at = scanner->end;
  if (scanner->stream && text->size < size)
    read_stream(scanner, text, size - text->size);
  tl_json_pad(text);
}

void
tl_json_return_raw(TlJsonScanner *scanner, const char *bytes, gsize size)
{
  if (scanner->fault)
    return;
  scanner->window.size = 0;
  tl_buffer_append(&scanner->window, bytes, size);
  scan_window(scanner);
}

char
tl_json_peek_further(TlJsonScanner *scanner)
{
  do {
    while (tl_json_is_space(*scanner->at))
      scanner->at++;
  } while (scanner->at == scanner->end && refill(scanner));
  return *scanner->at;
}

/* Strings */

/* The UTF-16 unit of a \uXXXX escape, or -1. */
static gint32
parse_unit(const char *escape)
{
  gint32 unit = 0;

  if (escape[0] != '\\' || escape[1] != 'u')
    return -1;
  for (int i = 2; i < 6; i++) {
    if (!g_ascii_isxdigit(escape[i]))
      return -1;
    unit = unit << 4 | g_ascii_xdigit_value(escape[i]);
  }
  return unit;
}

/* Returns the end of the escape. */
static const char *
decode_unit(const char *escape, gunichar unit, TlBuffer *out)
{
  const char *end = escape + 6;

  if (unit >= 0xd800 && unit < 0xe000) {
    gint32 low = parse_unit(end);
    bool paired = unit < 0xdc00 && low >= 0xdc00 && low < 0xe000;

    unit = paired ? 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00) : 0xfffd;
    end += paired ? 6 : 0;
  }
  char *room = tl_buffer_reserve(out, 6);
  out->size += g_unichar_to_utf8(unit, room);
  return end;
}

static const char *
decode_escape(const char *escape, TlBuffer *out)
{
  static const char meanings[256] = {
      ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
      ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t',
  };
  char meaning = meanings[(guchar)escape[1]];
  if (meaning) {
    *tl_buffer_push(out, char) = meaning;
    return escape + 2;
  }

  gint32 unit = parse_unit(escape);
  if (unit >= 0)
    return decode_unit(escape, unit, out);
  *tl_buffer_push(out, char) = '\\';
  return escape + 1;
}

bool
tl_json_read_string_part(TlJsonScanner *scanner, TlBuffer *out)
{
  for (const char *at = scanner->at;;) {
    const char *stop = tl_json_find_special(at);

    tl_buffer_append(out, at, stop - at);
    if (*stop == '"') {
      scanner->at = stop + 1;
      return false;
    }
    if (stop == scanner->end || (scanner->stream && scanner->end - stop < LONGEST_ESCAPE)) {
      scanner->at = stop;
      if (!refill(scanner) && scanner->at == scanner->end)
        tl_json_fail_here(scanner);
      return !scanner->fault;
    }

    if (*stop == '\\') {
      at = decode_escape(stop, out);
    } else {
      *tl_buffer_push(out, char) = '\0';
      at = stop + 1;
    }
  }
}

static TlJsonText
finish_decoded(TlJsonScanner *scanner)
{
  tl_json_pad(&scanner->decoded);
  return (TlJsonText){(const char *)scanner->decoded.data, scanner->decoded.size};
}

TlJsonText
tl_json_decode_string(TlJsonScanner *scanner)
{
  guint64 start = tl_json_offset(scanner);

  scanner->at++;
  scanner->decoded.size = 0;
  while (tl_json_read_string_part(scanner, &scanner->decoded)) {
    if (scanner->decoded.size > TL_JSON_MAX_SIZE)
      tl_json_fail(scanner, TL_JSON_FAULT_TOO_LONG, start);
  }
  return finish_decoded(scanner);
}

bool
tl_json_read_colon(TlJsonScanner *scanner, TlJsonText *key)
{
  /* Looking for the colon can move the window from under the key. */
  if (scanner->stream && key->bytes != (const char *)scanner->decoded.data) {
    scanner->decoded.size = 0;
    tl_buffer_append(&scanner->decoded, key->bytes, key->size);
    *key = finish_decoded(scanner);
  }
  if (tl_json_peek(scanner) != ':') {
    tl_json_fail_here(scanner);
    return false;
  }
  scanner->at++;
  return true;
}

/* Values */

static bool
is_not_finite(TlJsonText word)
{
  static const char *const names[] = {"nan", "inf", "infinity"};
  bool negative = *word.bytes == '-';
  gsize size = word.size - negative;

  for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
    if (size == strlen(names[i]) && g_ascii_strncasecmp(word.bytes + negative, names[i], size) == 0)
      return true;
  }
  return false;
}

static TlJsonType
classify_word(TlJsonScanner *scanner, TlJsonText word)
{
  if (tl_json_text_is(word, "true"))
    return TL_JSON_TRUE;
  if (tl_json_text_is(word, "false"))
    return TL_JSON_FALSE;
  if (tl_json_text_is(word, "null"))
    return TL_JSON_NULL;
  if (!is_not_finite(word))
    return TL_JSON_OTHER;
  scanner->n_not_finite++;
  return TL_JSON_NULL;
}

/* A number or a word. One that touches the end of the text may be only the start of another. */
static void
read_bare(TlJsonScanner *scanner, TlJsonValue *value)
{
  const char *stop;
  bool is_number;

  for (;;) {
    stop = tl_json_number_parse(scanner->at, &value->number);
    is_number = stop != scanner->at;
    while (!is_number && (*stop == '-' || g_ascii_isalpha(*stop)))
      stop++;
    if (stop != scanner->end || stop - scanner->at > LONGEST_NUMBER)
      break;
    if (!refill(scanner)) {
      tl_json_fail(scanner, TL_JSON_FAULT_CUT, scanner->end_offset);
      return;
    }
  }

  value->text = (TlJsonText){scanner->at, stop - scanner->at};
  if (stop != scanner->end)
    value->type = is_number ? TL_JSON_NUMBER : classify_word(scanner, value->text);
  if (value->type == TL_JSON_OTHER)
    tl_json_fail_here(scanner);
  else
    scanner->at = stop;
}

void
tl_json_read_other(TlJsonScanner *scanner, TlJsonValue *value)
{
  *value = (TlJsonValue){TL_JSON_OTHER};
  if (*scanner->at == '{' || *scanner->at == '[')
    tl_json_skip(scanner);
  else
    read_bare(scanner, value);
}

static void
skip_string(TlJsonScanner *scanner)
{
  scanner->at = tl_json_find_special(scanner->at + 1);
  if (*scanner->at == '"') {
    scanner->at++;
    return;
  }
  do
    scanner->decoded.size = 0;
  while (tl_json_read_string_part(scanner, &scanner->decoded));
}

/* Brackets are only counted, so any depth takes no memory. */
void
tl_json_skip(TlJsonScanner *scanner)
{
  guint64 n_not_finite = scanner->n_not_finite;
  guint64 depth = 0;

  do {
    char next = tl_json_peek(scanner);

    if (next == '"') {
      skip_string(scanner);
    } else if (next == '{' || next == '[') {
      depth++;
      scanner->at++;
    } else if (depth > 0 && (next == ',' || next == ':' || next == '}' || next == ']')) {
      depth -= next == '}' || next == ']';
      scanner->at++;
    } else {
      TlJsonValue ignored = {TL_JSON_OTHER};
      read_bare(scanner, &ignored);
    }
  } while (depth > 0 && !scanner->fault);
  scanner->n_not_finite = n_not_finite;
}

bool
tl_json_read_integer(TlJsonScanner *scanner, gint64 *integer)
{
  TlJsonValue value;

  tl_json_read(scanner, &value);
  if (!tl_json_is_integer(&value))
    return false;
  *integer = tl_json_number_bits(&value.number);
  return true;
}

bool
tl_json_get_real(TlJsonValue *value, double *real)
{
  if (!tl_json_is_numeric(value))
    return false;

  double nearest = tl_json_number_real(&value->number, value->text.bytes);
  if (!isfinite(nearest))
    return false;
  *real = nearest;
  return true;
}

bool
tl_json_read_real(TlJsonScanner *scanner, double *real)
{
  TlJsonValue value;

  tl_json_read(scanner, &value);
  return tl_json_get_real(&value, real);
}
