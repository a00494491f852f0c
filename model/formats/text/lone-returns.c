#include "formats/text/lone-returns.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>

static bool
recognise(const char *head, gsize size)
{
  const char *first = strchr(head, '\r');
  const char *newline = strchr(head, '\n');

  /* An editor can have added one newline at the very end. */
  return strlen(head) == size && first && first[1] && (!newline || !newline[1]) &&
         newline != first + 1;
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
