/* The members and the events that all parts of Chrome's JSON are made of. */
#include "export/to-json.h"

#include "formats/json/arguments.h"
#include "sql/value.h"

#include <math.h>

#define NANOSECOND_DIGITS 3

void
tl_json_append_decimal(GString *text, gint64 value, guint places)
{
  char digits[sizeof "-9223372036854775.808"];
  char *end = digits + sizeof digits;
  char *at = end;
  guint64 size = value < 0 ? -(guint64)value : (guint64)value;

  for (; places > 0; places--, size /= 10)
    if (size % 10 || at != end)
      *--at = (char)('0' + size % 10);
  if (at != end)
    *--at = '.';
  do
    *--at = (char)('0' + size % 10);
  while (size /= 10);
  if (value < 0)
    *--at = '-';
  g_string_append_len(text, at, end - at);
}

static void
append_key(GString *text, const char *key)
{
  g_string_append_c(text, ',');
  g_string_append_c(text, '"');
  for (; *key; key++)
    g_string_append_c(text, *key);
  g_string_append_c(text, '"');
  g_string_append_c(text, ':');
}

void
tl_json_export_real(TlJsonExport *self, double real)
{
  self->export->changes[TL_CHANGE_UNDEFINED_NUMBERS] += isnan(real) != 0;
  tl_value_append_json(self->text, tl_value_real(real));
}

void
tl_json_export_item(TlJsonExport *self)
{
  g_string_append(self->text, self->has_items ? ",\n" : "\n");
  self->has_items = true;
}

void
tl_json_export_integer(TlJsonExport *self, const char *key, gint64 value)
{
  append_key(self->text, key);
  tl_json_append_decimal(self->text, value, 0);
}

void
tl_json_export_time(TlJsonExport *self, const char *key, gint64 nanoseconds)
{
  append_key(self->text, key);
  tl_json_append_decimal(self->text, nanoseconds, NANOSECOND_DIGITS);
}

void
tl_json_export_text(TlJsonExport *self, const char *key, const char *text)
{
  if (!text)
    return;
  append_key(self->text, key);
  tl_value_append_json(self->text, tl_value_text(text));
}

void
tl_json_export_stack(TlJsonExport *self, TlStackId stack)
{
  if (stack)
    tl_json_export_integer(self, "sf", stack);
  for (; stack && !self->used_stacks[stack]; stack = self->trace->stacks[stack].parent)
    self->used_stacks[stack] = true;
}

void
tl_json_export_arg_list(TlJsonExport *self, const TlArg *args, gsize count)
{
  for (const TlArg *arg = args; arg < args + count; arg++) {
    g_string_append(self->text, arg == args ? ",\"args\":{" : ",");
    tl_value_append_json(self->text, tl_value_text(arg->key));
    g_string_append_c(self->text, ':');
    if (arg->type == TL_ARG_STRING || arg->type == TL_ARG_NULL)
      tl_value_append_json(self->text,
                           tl_value_text(arg->type == TL_ARG_NULL ? NULL : arg->string));
    else if (arg->type == TL_ARG_REAL)
      tl_json_export_real(self, arg->real);
    else if (arg->type == TL_ARG_BOOL)
      g_string_append(self->text, arg->integer ? "true" : "false");
    else if (arg->type == TL_ARG_HEX)
      g_string_append_printf(self->text, "%" G_GUINT64_FORMAT, (guint64)arg->integer);
    else
      tl_json_append_decimal(self->text, arg->integer, 0);
  }
  if (count)
    g_string_append_c(self->text, '}');
}

void
tl_json_export_args(TlJsonExport *self, TlArgsId id)
{
  gsize count = tl_export_read_args(self->export, id, TL_JSON_ARGS_PREFIX);

  if (count)
    tl_json_export_arg_list(self, tl_buffer_items(&self->export->args, TlArg), count);
}

void
tl_json_export_place_and_time(TlJsonExport *self, TlJsonPlace place, gint64 ts)
{
  if (place.pid != TL_NO_ID)
    tl_json_export_integer(self, "pid", place.pid);
  if (place.tid != TL_NO_ID)
    tl_json_export_integer(self, "tid", place.tid);
  if (ts != TL_NO_TIME)
    tl_json_export_time(self, "ts", ts);
}

void
tl_json_export_begin(TlJsonExport *self, char phase, TlJsonPlace place, gint64 ts)
{
  tl_json_export_item(self);
  g_string_append(self->text, "{\"ph\":\"");
  g_string_append_c(self->text, phase);
  g_string_append_c(self->text, '"');
  tl_json_export_place_and_time(self, place, ts);
}
