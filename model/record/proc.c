#include "record/proc.h"

#include "record/clock.h"
#include "symbols/regular-file.h"

#include <unistd.h>

/* Counted from the field after the name. */
#define START_TIME_FIELD 19

static char *
read_thread_file(int pid, int tid, const char *name, gsize *size)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/%s", pid, tid, name);
  char *text = NULL;

  return g_file_get_contents(path, &text, size, NULL) ? text : NULL;
}

static void
append_id(GArray *ids, const char *text)
{
  gint64 number = 0;

  if (g_ascii_string_to_signed(text, 10, 1, G_MAXINT, &number, NULL))
    g_array_append_vals(ids, &(int){(int)number}, 1);
}

static GArray *
list_ids(const char *path)
{
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  GArray *ids = g_array_new(FALSE, FALSE, sizeof(int));

  for (const char *name; folder && (name = g_dir_read_name(folder));)
    append_id(ids, name);
  return ids;
}

GArray *
tl_proc_list_processes(void)
{
  return list_ids("/proc");
}

GArray *
tl_proc_list_threads(int pid)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);

  return list_ids(path);
}

GArray *
tl_proc_list_children(int pid)
{
  g_autoptr(GArray) tids = tl_proc_list_threads(pid);
  GArray *children = g_array_new(FALSE, FALSE, sizeof(int));

  for (guint i = 0; i < tids->len; i++) {
    g_autofree char *text = read_thread_file(pid, g_array_index(tids, int, i), "children", NULL);
    g_auto(GStrv) words = g_strsplit(text ? text : "", " ", -1);

    for (char **word = words; *word; word++)
      append_id(children, *word);
  }
  return children;
}

/* Each has a line that starts like "cpu3". A chroot often lacks /sys, which lists them too. */
GArray *
tl_proc_list_cpus(GError **error)
{
  g_autofree char *text = NULL;
  if (!g_file_get_contents("/proc/stat", &text, NULL, error))
    return NULL;

  GArray *cpus = g_array_new(FALSE, FALSE, sizeof(int));
  for (const char *at = text; (at = strstr(at, "\ncpu"));) {
    at += strlen("\ncpu");
    g_array_append_vals(cpus, &(int){(int)g_ascii_strtoll(at, NULL, 10)}, 1);
  }
  return cpus;
}

char *
tl_proc_read_name(int pid, int tid)
{
  gsize size = 0;
  char *name = read_thread_file(pid, tid, "comm", &size);

  if (name && size > 0)
    name[size - 1] = '\0';
  return name;
}

char *
tl_proc_read_command(int pid)
{
  gsize size = 0;
  g_autofree char *command = read_thread_file(pid, pid, "cmdline", &size);

  if (!command || size == 0)
    return NULL;
  for (gsize i = 0; i + 1 < size; i++)
    if (command[i] == '\0')
      command[i] = ' ';
  return g_steal_pointer(&command);
}

/* The fields of /proc/PID/stat that follow the name, which can hold anything. */
static GStrv
read_status(int pid, int tid)
{
  g_autofree char *status = read_thread_file(pid, tid, "stat", NULL);
  const char *name_end = status ? g_strrstr(status, ") ") : NULL;

  return g_strsplit(name_end ? name_end + strlen(") ") : "", " ", -1);
}

char
tl_proc_read_state(int pid, int tid)
{
  g_auto(GStrv) fields = read_status(pid, tid);

  return *(fields[0] ? fields[0] : "");
}

gint64
tl_proc_read_start(int pid)
{
  g_auto(GStrv) fields = read_status(pid, pid);

  if (g_strv_length(fields) <= START_TIME_FIELD)
    return -1;
  return g_ascii_strtoll(fields[START_TIME_FIELD], NULL, 10) *
         (TL_NS_PER_SECOND / sysconf(_SC_CLK_TCK));
}

/* Only root may follow the last kind. */
static char *
spell_link(int pid, const TlMapping *mapping)
{
  g_autofree char *program = g_strdup_printf("/proc/%d/exe", pid);
  g_autofree char *target = g_file_read_link(program, NULL);

  if (g_strcmp0(target, mapping->path) == 0)
    return g_steal_pointer(&program);
  if (!g_str_has_suffix(mapping->path, " (deleted)"))
    return g_strdup_printf("/proc/%d/root%s", pid, mapping->path);
  return g_strdup_printf("/proc/%d/map_files/%" G_GINT64_MODIFIER "x-%" G_GINT64_MODIFIER "x", pid,
                         mapping->start, mapping->end);
}

char *
tl_proc_locate_file(int pid, const TlMapping *mapping)
{
  g_autofree char *link = spell_link(pid, mapping);
  struct stat theirs;
  struct stat ours;

  if (stat(link, &theirs) != 0 ||
      (stat(mapping->path, &ours) == 0 && tl_is_same_file(&ours, &theirs)))
    return g_strdup(mapping->path);
  return g_steal_pointer(&link);
}
