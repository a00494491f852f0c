#include "formats/instruments/labels.h"

gsize
tl_xctrace_split_process_label(const char *label, gint64 *pid)
{
  const char *open = g_strrstr(label, " (");
  char *end = NULL;

  if (open && g_ascii_isdigit(open[2])) {
    *pid = g_ascii_strtoll(open + 2, &end, 10);
    if (g_str_equal(end, ")"))
      return open - label;
  }
  *pid = TL_NO_ID;
  return strlen(label);
}

/* Whether the "0x" at @hex is the label's thread id, which @tid then holds. */
static bool
is_thread_id(const char *label, const char *hex, gint64 *tid)
{
  bool bracketed = hex > label && hex[-1] == '(';
  const char *start = hex - bracketed;
  if ((start > label && start[-1] != ' ') || !g_ascii_isxdigit(hex[2]))
    return false;

  char *end = NULL;
  gint64 number = (gint64)g_ascii_strtoull(hex, &end, 16);
  if (bracketed && *end++ != ')')
    return false;
  if (*end ? number != *tid || strncmp(end, " (", 2) != 0 : *tid != TL_NO_ID && number != *tid)
    return false;
  *tid = number;
  return true;
}

gsize
tl_xctrace_split_thread_label(const char *label, gint64 *tid)
{
  gsize size = strlen(label);

  for (gsize at = size; at-- > 0;) {
    if (label[at] != '0' || label[at + 1] != 'x' || !is_thread_id(label, label + at, tid))
      continue;
    size = at > 0 && label[at - 1] == '(' ? at - 1 : at;
    while (size > 0 && label[size - 1] == ' ')
      size--;
    break;
  }
  return size;
}

TlUpid
tl_xctrace_process(TlBuilder *builder, gint64 pid, const char *label)
{
  TlUpid upid = tl_builder_process(builder, pid);
  if (!label)
    return upid;

  gint64 labelled_pid;
  gsize size = tl_xctrace_split_process_label(label, &labelled_pid);
  if (labelled_pid != pid)
    size = strlen(label);
  if (size > 0)
    tl_builder_name_process(builder, upid, tl_builder_string(builder, label, size), TL_NAME_LISTED);
  return upid;
}

TlUtid
tl_xctrace_thread(TlBuilder *builder, TlUpid upid, gint64 tid, const char *label)
{
  TlUtid utid = tl_builder_thread(builder, tid);
  gsize size = label ? tl_xctrace_split_thread_label(label, &tid) : 0;

  if (upid)
    tl_builder_set_thread_process(builder, utid, upid);
  if (size > 0)
    tl_builder_name_thread(builder, utid, tl_builder_string(builder, label, size), TL_NAME_LISTED);
  return utid;
}
