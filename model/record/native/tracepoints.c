#include "record/native/tracepoints.h"

#define FOLDER "/sys/kernel/tracing/events/sched/"

/* The first number after @label, or 0. */
static guint
number_after(const char *text, const char *label)
{
  const char *found = text ? strstr(text, label) : NULL;

  return found ? g_ascii_strtoull(found + strlen(label), NULL, 10) : 0;
}

/* A line reads "field:pid_t pid; offset:24; size:4; signed:1;". */
static bool
find_field(const char *format, const char *name, TlTracepointField *field)
{
  g_autofree char *label = g_strconcat(" ", name, ";", NULL);
  const char *line = strstr(format, label);

  *field = (TlTracepointField){number_after(line, "offset:"), number_after(line, "size:")};
  return field->size > 0 && field->size <= sizeof(gint64);
}

bool
tl_tracepoints_find(TlTracepoints *self)
{
  g_autofree char *switching = NULL;
  g_autofree char *waking = NULL;

  if (!g_file_get_contents(FOLDER "sched_switch/format", &switching, NULL, NULL) ||
      !g_file_get_contents(FOLDER "sched_waking/format", &waking, NULL, NULL))
    return false;

  self->switch_id = number_after(switching, "ID:");
  self->waking_id = number_after(waking, "ID:");
  return find_field(waking, "common_type", &self->type) &&
         find_field(waking, "common_flags", &self->flags) &&
         find_field(waking, "pid", &self->woken_tid) &&
         find_field(switching, "prev_pid", &self->former_tid) &&
         find_field(switching, "prev_state", &self->former_state);
}

gint64
tl_tracepoint_read(const TlPerfTracepoint *record, TlTracepointField field)
{
  gint64 value = 0;
  gsize padding = G_BYTE_ORDER == G_BIG_ENDIAN ? sizeof value - field.size : 0;

  if (field.offset + field.size <= record->size)
    memcpy((guint8 *)&value + padding, record->fields + field.offset, field.size);
  return value;
}
