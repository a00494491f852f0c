/* Times as users type them: a number with a unit, such as 1.5s, or a bare integer. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
  gint64 nanoseconds;
  bool has_unit;
} TlTime;

/* Fails with a G_OPTION_ERROR. */
bool tl_time_parse(const char *text, TlTime *time, GError **error);
/* Seconds with every digit, which tl_time_parse() reads back. */
char *tl_time_print(gint64 nanoseconds);
