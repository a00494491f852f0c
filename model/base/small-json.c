#include "base/small-json.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>
#include <stdbool.h>

static const char *
skip_blanks(const char *text, const char *end)
{
  while (text < end && g_ascii_isspace(*text))
    text++;
  return text;
}

/* json-glib recurses without a limit, and loses all but one of several values. It also takes
 * comments and single quotes, which JSON lacks and which could hide brackets from this count. */
static bool
is_one_shallow_object(const char *text, const char *end, int max_depth)
{
  bool in_string = false;
  int depth = 1;

  text = skip_blanks(text, end);
  if (text == end || *text++ != '{')
    return false;
  for (; text < end && depth > 0; text++) {
    if (*text == '"')
      in_string = !in_string;
    else if (in_string)
      text += *text == '\\' && text + 1 < end;
    else if (*text == '}' || *text == ']')
      depth--;
    else if (strchr("'/#", *text) || ((*text == '{' || *text == '[') && ++depth > max_depth))
      return false;
  }
  return skip_blanks(text, end) == end;
}

JsonNode *
tl_json_parse_object(const char *text, gsize size, int max_depth, GError **error)
{
  g_autoptr(JsonParser) parser = json_parser_new_immutable();

  if (!is_one_shallow_object(text, text + size, max_depth)) {
    g_set_error_literal(error, TL_ERROR, TL_ERROR_LIMIT,
                        _("it is not one JSON object, or nests too deeply"));
    return NULL;
  }
  if (!json_parser_load_from_data(parser, text, (gssize)size, NULL)) {
    g_set_error_literal(error, TL_ERROR, TL_ERROR_DAMAGED, _("it is not valid JSON"));
    return NULL;
  }
  return json_parser_steal_root(parser);
}
