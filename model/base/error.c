#include "base/error.h"

#include <errno.h>
#include <gio/gio.h>

GQuark
tl_error_quark(void)
{
  return g_quark_from_static_string("tl-error");
}

void
tl_set_error_from_errno(GError **error)
{
  int code = errno;
  g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(code), g_strerror(code));
}
