#include "record/program.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define SIGNAL_STATUS 128

G_DEFINE_QUARK(tl_launch_error, tl_launch_error)

/* The gate brings the variables, each ending in a NUL, and then an empty one. It takes back the
 * errno of a failure, and closes on success. */
G_NORETURN static void
run_child(const char *const *command, int gate)
{
  FILE *variables = fdopen(gate, "r");
  char *variable = NULL;
  size_t capacity = 0;
  ssize_t size = 0;

  clearenv();
  while (variables && (size = getdelim(&variable, &capacity, '\0', variables)) > 1)
    putenv(strdup(variable));
  if (size == 1 && *variable == '\0') {
    execvp(command[0], (char **)command);
    send(gate, &(int){errno}, sizeof(int), MSG_NOSIGNAL);
  }
  _exit(EXIT_FAILURE);
}

static TlProgram *
fail_to_start(const char *name, GError **error)
{
  int cause = errno;

  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(cause), _("cannot run %s: %s"), name,
              g_strerror(cause));
  return NULL;
}

TlProgram *
tl_program_fork(const char *const *command, GError **error)
{
  int gates[2];

  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gates) != 0)
    return fail_to_start(command[0], error);

  int pid = fork();
  if (pid == 0) {
    close(gates[0]);
    run_child(command, gates[1]);
  }

  g_autoptr(TlProgram) program = g_new(TlProgram, 1);
  *program =
      (TlProgram){pid, pid > 0 ? (int)syscall(SYS_pidfd_open, pid, 0) : -1, command[0], gates[0]};
  if (program->descriptor < 0)
    fail_to_start(command[0], error);
  close(gates[1]);
  /* A parent that ignores this signal is never told an exit status. */
  signal(SIGCHLD, SIG_DFL);
  return program->descriptor < 0 ? NULL : g_steal_pointer(&program);
}

TlProgram *
tl_program_attach(int pid, GError **error)
{
  int descriptor = (int)syscall(SYS_pidfd_open, pid, 0);
  int cause = errno;

  if (descriptor >= 0)
    return g_memdup2(&(TlProgram){pid, descriptor, .gate = -1}, sizeof(TlProgram));

  /* The last two are the answers for a thread's id. */
  if (cause == ESRCH || cause == EINVAL || cause == ENOENT)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("there is no process %d"), pid);
  else
    g_set_error(error, G_IO_ERROR, g_io_error_from_errno(cause), _("cannot record process %d: %s"),
                pid, g_strerror(cause));
  return NULL;
}

void
tl_program_free(TlProgram *program)
{
  if (program->gate >= 0) {
    close(program->gate);
    if (program->pid > 0)
      tl_program_reap(program);
  }
  if (program->descriptor >= 0)
    close(program->descriptor);
  g_free(program);
}

/* execvp() also blames permission for a folder of the path that it cannot search. */
static bool
is_absent_from_path(const char *name)
{
  g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);

  for (char **folder = folders; *folder; folder++) {
    g_autofree char *path = g_build_filename(*folder, name, NULL);

    if (g_file_test(path, G_FILE_TEST_EXISTS))
      return false;
  }
  return !strchr(name, '/');
}

bool
tl_program_release(TlProgram *program, const char *const *environment, GError **error)
{
  int cause = 0;

  for (; *environment; environment++)
    if (**environment)
      send(program->gate, *environment, strlen(*environment) + 1, MSG_NOSIGNAL);
  send(program->gate, "", 1, MSG_NOSIGNAL);

  if (recv(program->gate, &cause, sizeof cause, MSG_WAITALL) == sizeof cause) {
    if (cause == EACCES && is_absent_from_path(program->name))
      cause = ENOENT;
    g_set_error(error, TL_LAUNCH_ERROR,
                cause == ENOENT ? TL_LAUNCH_ERROR_NOT_FOUND : TL_LAUNCH_ERROR_NOT_EXECUTABLE,
                _("cannot run %s: %s"), program->name, g_strerror(cause));
    return false;
  }
  close(g_steal_fd(&program->gate));
  return true;
}

int
tl_program_reap(TlProgram *program)
{
  int status = 0;

  waitpid(program->pid, &status, 0);
  return tl_shell_status(status);
}

int
tl_shell_status(int wait_status)
{
  return WIFSIGNALED(wait_status) ? SIGNAL_STATUS + WTERMSIG(wait_status)
                                  : WEXITSTATUS(wait_status);
}
