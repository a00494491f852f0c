#pragma once

#include <glib.h>

/* A message is one translated line that gives the cause and the place. The loader puts the file's
 * name in front. */
#define TL_ERROR (tl_error_quark())

typedef enum {
  TL_ERROR_NOT_A_TRACE,
  TL_ERROR_UNSUPPORTED,
  TL_ERROR_DAMAGED,
  TL_ERROR_LIMIT,
  TL_ERROR_QUERY,
} TlError;

GQuark tl_error_quark(void);

/* A G_IO_ERROR that describes errno. */
void tl_set_error_from_errno(GError **error);
