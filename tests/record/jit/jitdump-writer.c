#include "jitdump-writer.h"

#define APPEND(dump, Type, ...)                                                                    \
  g_string_append_len((dump), (const char *)(Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}))

GString *
dump_new(guint64 flags)
{
  GString *dump = g_string_new(NULL);

  APPEND(dump, guint32, 0x4A695444, 1, 40, 0, 0xDEADBEEF, 0);
  return APPEND(dump, guint64, G_MAXINT64, flags);
}

static void
append_text(GString *body, const char *text)
{
  g_string_append_len(body, text, (gssize)strlen(text) + 1);
}

static void
append_record(GString *dump, guint32 type, gint64 time, const GString *body)
{
  APPEND(dump, guint32, type, 16 + body->len);
  APPEND(dump, gint64, time);
  g_string_append_len(dump, body->str, (gssize)body->len);
}

void
dump_load(GString *dump, gint64 time, guint64 address, guint64 size, const char *name)
{
  g_autoptr(GString) body = g_string_new(NULL);

  APPEND(body, guint64, 0, address, address, size, 0);
  append_text(body, name);
  g_string_append_printf(body, "%*s", (int)size, "");
  append_record(dump, 0, time, body);
}

void
dump_move(GString *dump, gint64 time, guint64 old_address, guint64 address, guint64 size)
{
  g_autoptr(GString) body = g_string_new(NULL);

  APPEND(body, guint64, 0, address, old_address, address, size, 0);
  append_record(dump, 1, time, body);
}

void
dump_lines(GString *dump, gint64 time, guint64 address, const DumpLine *lines)
{
  g_autoptr(GString) body = g_string_new(NULL);
  guint64 count = 0;

  while (lines[count].file)
    count++;
  APPEND(body, guint64, address, count);
  for (; lines->file; lines++) {
    APPEND(body, guint64, address + lines->start);
    APPEND(body, guint32, lines->line, 0);
    append_text(body, lines->file);
  }
  append_record(dump, 2, time, body);
}
