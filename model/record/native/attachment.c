/* A thread that starts meanwhile may or may not inherit the events, and must not get them twice.
 * So it is watched only if the records up to the time that it was seen do not tell of it. */
#include "record/native/attachment.h"

#include "record/proc.h"

#include <glib/gi18n-lib.h>

typedef struct {
  int pid;
  int tid;
} Task;

typedef struct {
  const TlAttachment *attachment;
  int pid;
} Listing;

void
tl_attachment_clear(TlAttachment *self)
{
  tl_buffer_clear(&self->unwatched);
}

static void
list_unwatched(TlAttachment *self)
{
  g_autoptr(GArray) pids = g_array_new(FALSE, FALSE, sizeof(int));

  g_array_append_val(pids, self->pid);
  for (guint i = 0; i < pids->len; i++) {
    int pid = g_array_index(pids, int, i);

    /* The recorder can be a descendant of what it records, such as its shell. */
    if (pid == getpid())
      continue;

    g_autoptr(GArray) tids = tl_proc_list_threads(pid);
    g_autoptr(GArray) children = tl_proc_list_children(pid);
    for (guint j = 0; j < tids->len; j++)
      if (!tl_threads_contains(self->threads, g_array_index(tids, int, j)))
        *tl_buffer_push(&self->unwatched, Task) = (Task){pid, g_array_index(tids, int, j)};
    g_array_append_vals(pids, children->data, children->len);
  }
  self->listed_at = tl_recording_now();
}

static void
pass_mapping_on(const TlMapping *mapping, gpointer data)
{
  const Listing *listing = data;

  listing->attachment->take_mapping(listing->pid, mapping, listing->attachment->data);
}

static bool
put_up_with(TlAttachment *self, Task task, const GError *refusal, GError **error)
{
  if (g_error_matches(refusal, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    return true;
  if (task.pid == self->pid) {
    g_propagate_error(error, g_error_copy(refusal));
    return false;
  }
  tl_recording_count_problem(self->recording, "unrecorded_threads", 1,
                             _("Threads of child processes are missing, because the kernel "
                               "refused to sample them."));
  return true;
}

bool
tl_attachment_continue(TlAttachment *self, gint64 complete_until, GError **error)
{
  int last_pid = 0;

  if (complete_until < self->listed_at)
    return true;
  for (gsize i = 0; i < tl_buffer_count(&self->unwatched, Task); i++) {
    Task task = tl_buffer_items(&self->unwatched, Task)[i];
    g_autoptr(GError) refusal = NULL;

    if (tl_threads_contains(self->threads, task.tid))
      continue;
    if (!tl_events_watch(self->events, task.tid, &refusal)) {
      if (!put_up_with(self, task, refusal, error))
        return false;
      continue;
    }
    tl_threads_add_existing(self->threads, task.pid, task.tid, complete_until);
    /* By the thread, since a process whose first thread has ended lists no mappings. */
    if (task.pid != last_pid)
      tl_read_process_maps(task.tid, pass_mapping_on, &(Listing){self, task.pid}, NULL);
    last_pid = task.pid;
  }

  self->unwatched.size = 0;
  if (last_pid)
    list_unwatched(self);
  return true;
}

bool
tl_attachment_start(TlAttachment *self, int pid, GError **error)
{
  self->pid = pid;
  list_unwatched(self);
  return tl_attachment_continue(self, self->listed_at, error);
}
