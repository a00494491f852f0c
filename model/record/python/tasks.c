#include "record/python/tasks.h"

#include "record/proc.h"

#include <fcntl.h>
#include <unistd.h>

/* Opening costs more than reading, but half of the usual 1,024 descriptors stay free. */
#define MAX_KEPT_DESCRIPTOR 512

/* The line lists the thread's id in each namespace, from ours to its own. */
static int
read_own_tid(int pid, int tid)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/status", pid, tid);
  g_autofree char *status = NULL;
  char *line = g_file_get_contents(path, &status, NULL, NULL) ? strstr(status, "\nNSpid:\t") : NULL;

  if (!line)
    return tid;
  *strchrnul(line + 1, '\n') = '\0';
  return g_ascii_strtoll(strrchr(line, '\t'), NULL, 10);
}

GHashTable *
tl_python_map_tids(int pid)
{
  GHashTable *tids = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) threads = tl_proc_list_threads(pid);
  bool is_contained = read_own_tid(pid, pid) != pid;

  for (guint i = 0; i < threads->len; i++) {
    int tid = g_array_index(threads, int, i);
    int own_tid = is_contained ? read_own_tid(pid, tid) : tid;
    g_hash_table_insert(tids, GINT_TO_POINTER(own_tid), GINT_TO_POINTER(tid));
  }
  return tids;
}

TlActivity
tl_python_task_read_activity(TlPythonTask *task)
{
  if (task->descriptor < 0) {
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/stat", task->pid, task->tid);
    task->descriptor = open(path, O_RDONLY | O_CLOEXEC);
  }

  /* "TID (NAME) STATE ...", where the name can hold anything. */
  char line[64];
  gssize size = pread(task->descriptor, line, sizeof line, 0);
  const char *name_end = size > 2 ? memrchr(line, ')', size - 2) : NULL;

  if (task->descriptor > MAX_KEPT_DESCRIPTOR)
    tl_python_task_clear(task);
  if (!name_end)
    return TL_ACTIVITY_UNKNOWN;
  return name_end[2] == 'R' ? TL_ACTIVITY_RUNNING : TL_ACTIVITY_IDLE;
}

void
tl_python_task_clear(TlPythonTask *task)
{
  if (task->descriptor >= 0)
    close(task->descriptor);
  task->descriptor = -1;
}
