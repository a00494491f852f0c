#include "record/jit/collector-folder.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

/* A collector can add a file while the others are being removed. */
#define REMOVAL "read line; for try in 1 2 3; do command -p rm -rf -- \"$0\" && break; done"

/* So that a signal to the recorder's whole job spares it. */
static void
leave_session(gpointer unused)
{
  setsid();
}

bool
tl_collector_folder_make(TlCollectorFolder *folder, GError **error)
{
  g_autofree char *made = g_dir_make_tmp("tracelane-jit-XXXXXX", error);
  if (!made)
    return false;

  g_autofree char *path = g_canonicalize_filename(made, NULL);
  const char *command[] = {"/bin/sh", "-c", REMOVAL, path, NULL};
  GSpawnFlags flags =
      G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;

  if (!g_spawn_async_with_pipes("/", (char **)command, (char *[]){NULL}, flags, leave_session, NULL,
                                &folder->remover, &folder->pipe, NULL, NULL, error)) {
    g_rmdir(path);
    return false;
  }
  folder->path = g_steal_pointer(&path);
  return true;
}

void
tl_collector_folder_remove(TlCollectorFolder *folder)
{
  close(folder->pipe);
  waitpid(folder->remover, NULL, 0);
  g_free(folder->path);
}
