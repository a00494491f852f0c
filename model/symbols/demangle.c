#include "symbols/demangle.h"

#include <setjmp.h>
#include <stdbool.h>

/* Without this, libiberty declares a basename() that conflicts with the C library's. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

/* A name can refer to its own earlier parts, so a short one can stand for any amount of text. */
#define MAX_NAME_SIZE 16384

typedef int Demangler(const char *symbol, int options, demangle_callbackref take, void *data);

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

/* These demanglers hand over their text in pieces, so they can be stopped. */
static bool
run(Demangler *demangler, const char *symbol, GString *name)
{
  Output output = {g_string_truncate(name, 0)};

  if (setjmp(output.too_long))
    return false;
  return demangler(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP, take_piece, &output) &&
         name->len;
}

char *
tl_demangle(const char *symbol)
{
  if (!g_str_has_prefix(symbol, "_Z") && !g_str_has_prefix(symbol, "_R"))
    return NULL;

  /* Rust goes first, because a name in its legacy scheme is also one of C++. */
  GString *name = g_string_new(NULL);
  bool is_mangled =
      run(rust_demangle_callback, symbol, name) || run(cplus_demangle_v3_callback, symbol, name);
  return g_string_free(name, !is_mangled);
}
