#pragma once

#include "symbols/frame.h"

/* The frames as "FUNCTION:FILE:LINE" with spaces between, less what is unknown; or "?" for none. */
static inline void
describe_frames(GString *text, TlSourceFrames found)
{
  if (found.count == 0)
    g_string_append_c(text, '?');
  for (guint i = 0; i < found.count; i++) {
    g_string_append_printf(text, "%s%s", i ? " " : "", found.frames[i].function);
    if (found.frames[i].file)
      g_string_append_printf(text, ":%s", found.frames[i].file);
    if (found.frames[i].line)
      g_string_append_printf(text, ":%u", found.frames[i].line);
  }
}
