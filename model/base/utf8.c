#include "base/utf8.h"

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

void
tl_buffer_append_valid_utf8(TlBuffer *buffer, const char *text, gsize size)
{
  const char *end = text + size;

  for (const char *invalid; !g_utf8_validate_len(text, end - text, &invalid); text = invalid + 1) {
    tl_buffer_append(buffer, text, invalid - text);
    tl_buffer_append(buffer, REPLACEMENT_CHARACTER, strlen(REPLACEMENT_CHARACTER));
  }
  tl_buffer_append(buffer, text, end - text);
}
