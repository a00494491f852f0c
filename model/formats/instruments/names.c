#include "formats/instruments/names.h"

#include "formats/instruments/labels.h"

static void
set_label(TlXctraceNames *names, TlMap *map, plist_t id, const char *label)
{
  if (label && *label)
    *tl_map_slot(map, tl_keyed_integer(id, TL_NO_ID)) = tl_builder_text(names->builder, label);
}

static void
add_thread(TlXctraceNames *names, TlKeyedArchive *form, plist_t tid, plist_t thread)
{
  /* Up to Instruments 11, a thread keeps its names in a dictionary. */
  plist_t details = tl_keyed_get(form, thread, "$4");

  set_label(names, &names->threads, tid, tl_keyed_get_text(form, details, "overrideName"));
  set_label(names, &names->threads, tid, tl_keyed_get_text(form, thread, "preferredName"));
  set_label(names, &names->processes, tl_keyed_get(form, details, "pid"),
            tl_keyed_get_text(form, details, "execName"));
}

static void
add_process(TlXctraceNames *names, TlKeyedArchive *form, plist_t process)
{
  plist_t pid = tl_keyed_get(form, process, "_pid");
  const char *path = tl_keyed_get_text(form, process, "_execname");
  const char *slash = path ? strrchr(path, '/') : NULL;

  set_label(names, &names->processes, pid, slash ? slash + 1 : path);
  set_label(names, &names->processes, pid, tl_keyed_get_text(form, process, "displayName"));
}

void
tl_xctrace_names_init(TlXctraceNames *names, TlKeyedArchive *form, plist_t run_data)
{
  g_autoptr(GPtrArray) threads = tl_keyed_pairs(form, tl_keyed_get(form, run_data, "threadsByTID"));
  g_autoptr(GPtrArray) processes =
      tl_keyed_items(form, tl_keyed_get(form, run_data, "processDatas"));

  *names = (TlXctraceNames){form->bundle->builder};
  for (guint i = 0; i < threads->len; i += 2)
    add_thread(names, form, tl_keyed_at(threads, i), tl_keyed_at(threads, i + 1));
  for (guint i = 0; i < processes->len; i++)
    add_process(names, form, tl_keyed_at(processes, i));
}

void
tl_xctrace_names_clear(TlXctraceNames *names)
{
  tl_map_clear(&names->threads);
  tl_map_clear(&names->processes);
}

static const char *
label_of(const TlXctraceNames *names, const TlMap *map, gint64 id)
{
  TlStringId label = tl_map_get(map, id);
  return label ? tl_builder_get_string(names->builder, label) : NULL;
}

TlUpid
tl_xctrace_names_process(const TlXctraceNames *names, gint64 pid)
{
  return tl_xctrace_process(names->builder, pid, label_of(names, &names->processes, pid));
}

TlUtid
tl_xctrace_names_thread(const TlXctraceNames *names, TlUpid upid, gint64 tid)
{
  return tl_xctrace_thread(names->builder, upid, tid, label_of(names, &names->threads, tid));
}
