#include "formats/text/lone-returns.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>

/* Compressed data can lack a NUL, but hardly all the control characters. */
static bool
is_text(const char *head, gsize size)
{
  for (gsize i = 0; i < size; i++) {
    if (g_ascii_iscntrl(head[i]) && !g_ascii_isspace(head[i]))
      return false;
  }
  return true;
}

static bool
recognise(const char *head, gsize size)
{
  const char *first = strchr(head, '\r');
  const char *newline = strchr(head, '\n');

  /* An editor can have added one newline at the very end. */
  return first && first[1] && (!newline || !newline[1]) && newline != first + 1 &&
         is_text(head, size);
}

static bool
refuse(TlImport *import, GInputStream *stream, GError **error)
{
  g_set_error_literal(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                      _("line 1 ends in a carriage return (CR) with no newline; convert the line "
                        "ends with: tr '\\r' '\\n'"));
  return false;
}

const TlFormat tl_format_lone_returns = {.recognise_stream = recognise, .import_stream = refuse};
