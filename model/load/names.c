#include "load/names.h"

#include <glib.h>

char *
tl_escape_unprintable(const char *text)
{
  GString *escaped = g_string_new(NULL);

  while (*text) {
    gunichar character = g_utf8_get_char_validated(text, -1);

    if (g_unichar_validate(character) && !g_unichar_iscntrl(character)) {
      g_string_append_unichar(escaped, character);
      text = g_utf8_next_char(text);
    } else {
      g_string_append_printf(escaped, "\\x%02x", (guint8)*text++);
    }
  }
  return g_string_free(escaped, FALSE);
}

char *
tl_quote_path(const char *path)
{
  g_autofree char *operand = g_strconcat(path[0] == '-' ? "./" : "", path, NULL);
  g_autofree char *printable = tl_escape_unprintable(operand);

  if (g_str_equal(printable, operand))
    return g_shell_quote(operand);

  g_autofree char *escaped = g_strescape(operand, NULL);
  g_autoptr(GString) word = g_string_new(escaped);
  g_string_replace(word, "'", "\\'", 0);
  return g_strdup_printf("$'%s'", word->str);
}
