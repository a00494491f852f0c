#include "formats/instruments/demangle.h"

#include "formats/text/span.h"

#include <setjmp.h>

/* A name can refer to its own earlier parts, so a short one can stand for any amount of text. */
#define MAX_NAME_SIZE 16384
#define RUST_HASH_SIZE 16

/* The C++ runtime's demangler. Unlike __cxa_demangle(), this form allocates nothing and hands over
 * its text in pieces, so it can be stopped. Returns 0 on success. */
int demangle_in_pieces(const char *symbol, void (*take)(const char *, size_t, void *),
                       void *data) __asm__("__gcclibcxx_demangle_callback");

typedef struct {
  GString *name;
  jmp_buf too_long;
} Output;

static void
take_piece(const char *piece, size_t size, void *data)
{
  Output *output = data;

  if (output->name->len + size > MAX_NAME_SIZE)
    longjmp(output->too_long, 1);
  g_string_append_len(output->name, piece, (gssize)size);
}

static bool
demangle(const char *symbol, GString *name)
{
  Output output = {name};

  if (setjmp(output.too_long))
    return false;
  return demangle_in_pieces(symbol, take_piece, &output) == 0;
}

/* Rust's older scheme is that of C++, with a hash at the end and with punctuation as "$CODE$". */

static bool
strip_rust_hash(TlSpan *name)
{
  TlSpan path;
  TlSpan digits;
  guint64 hash;

  if (!tl_span_split_last(*name, "::h", &path, &digits) || digits.size != RUST_HASH_SIZE ||
      !tl_span_to_hex(digits, &hash))
    return false;
  *name = path;
  return true;
}

/* Takes an escape from the start of @rest. Returns its character, or 0 if there is none. */
static char
take_rust_escape(TlSpan *rest)
{
  static const char *const escapes[] = {"$SP$", "$BP$", "$RF$", "$LT$",
                                        "$GT$", "$LP$", "$RP$", "$C$"};
  static const char characters[] = "@*&<>(),";
  guint64 code;

  for (gsize i = 0; i < G_N_ELEMENTS(escapes); i++) {
    if (tl_span_strip_prefix(rest, escapes[i]))
      return characters[i];
  }
  if (rest->size < strlen("$u00$") || !tl_span_has_prefix(*rest, "$u") || rest->text[4] != '$' ||
      !tl_span_to_hex((TlSpan){rest->text + 2, 2}, &code) || !g_ascii_isprint(code))
    return '\0';
  *rest = tl_span_after(*rest, strlen("$u00$"));
  return (char)code;
}

static TlStringId
rust_name(TlBuilder *builder, TlSpan rest)
{
  g_autoptr(GString) name = g_string_new(NULL);

  while (rest.size) {
    /* A part of the path cannot start with an escape, so it is given an underscore. */
    if (tl_span_has_prefix(rest, "_$") && (name->len == 0 || name->str[name->len - 1] == ':'))
      rest = tl_span_after(rest, 1);

    char escaped = take_rust_escape(&rest);
    if (escaped) {
      g_string_append_c(name, escaped);
    } else if (tl_span_strip_prefix(&rest, "..")) {
      g_string_append(name, "::");
    } else {
      g_string_append_c(name, rest.text[0]);
      rest = tl_span_after(rest, 1);
    }
  }
  return tl_builder_string(builder, name->str, name->len);
}

static TlStringId
tidy_name(TlBuilder *builder, TlSpan name)
{
  return strip_rust_hash(&name) && name.size ? rust_name(builder, name)
                                             : tl_builder_text(builder, name.text);
}

TlStringId
tl_xctrace_function_name(TlBuilder *builder, const char *symbol)
{
  if (!symbol || !*symbol)
    return 0;
  if (!g_str_has_prefix(symbol, "_Z"))
    return tidy_name(builder, tl_span(symbol));

  g_autoptr(GString) name = g_string_new(NULL);
  return tidy_name(builder, tl_span(demangle(symbol, name) ? name->str : symbol));
}
