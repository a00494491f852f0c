#include "base/error.h"

GQuark
tl_error_quark(void)
{
  return g_quark_from_static_string("tl-error");
}
