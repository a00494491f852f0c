#include "record/processes.h"

#include "record/proc.h"
#include "telling.h"

#include <glib/gstdio.h>
#include <stdbool.h>

#define MAX_COMMAND_LENGTH 300

static bool
is_recordable(int pid)
{
  g_autofree char *path = g_strdup_printf("/proc/%d", pid);
  GStatBuf status;

  return pid != getpid() && g_stat(path, &status) == 0 &&
         (status.st_uid == geteuid() || geteuid() == 0);
}

gpointer
tl_list_processes(gpointer input, GCancellable *cancellable, GError **error)
{
  g_autoptr(GArray) pids = tl_proc_list_processes();
  g_autoptr(GStrvBuilder) lines = g_strv_builder_new();

  for (guint i = pids->len; i > 0; i--) {
    int pid = g_array_index(pids, int, i - 1);
    g_autofree char *command = is_recordable(pid) ? tl_proc_read_command(pid) : NULL;

    if (command) {
      g_autofree char *line = g_strdup_printf("%7d  %.*s", pid, MAX_COMMAND_LENGTH, command);
      g_autofree char *shown = tl_line_of(line);

      g_strv_builder_add(lines, shown);
    }
  }
  return g_strv_builder_end(lines);
}
