#pragma once

#include "sql/value.h"
#include "store/args.h"

/* An argument's value as people expect it: an address in hexadecimal, a truth value as a word. Such
 * text is put in @room. */
static inline TlValue
tl_arg_value(const TlArg *arg, GString *room)
{
  switch (arg->type) {
  case TL_ARG_INT:
    return tl_value_integer(arg->integer);
  case TL_ARG_HEX:
    g_string_printf(room, "0x%" G_GINT64_MODIFIER "x", (guint64)arg->integer);
    return tl_value_text(room->str);
  case TL_ARG_BOOL:
    return tl_value_text(arg->integer ? "true" : "false");
  case TL_ARG_REAL:
    return tl_value_real(arg->real);
  case TL_ARG_STRING:
    return tl_value_text(arg->string);
  default:
    return tl_value_text("null");
  }
}
