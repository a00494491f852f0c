#include "record/run.h"

#include "record/proc.h"
#include "record/program.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib-unix.h>
#include <glib/gstdio.h>
#include <sys/ioctl.h>

#define PROGRAM "tracelane-cli"
/* About what the dialog shows. */
#define ROWS 16
#define COLUMNS 60
/* Output is shown at this interval, and of a flood only the end. */
#define SHOW_INTERVAL_MS 100
#define MAX_PENDING_SIZE 16384
#define MAX_LAST_READS 64
#define UNPRINTABLE "\\e\\[[0-?]*[ -/]*[@-~]|\\e\\][^\\a\\e\\n]*\\a?|[^\\P{Cc}\\n\\t]"

struct TlRecordRun {
  const TlRecordRunCallbacks *callbacks;
  gpointer owner;
  char *path;

  GSubprocess *recorder;
  GCancellable *waiting;
  int terminal;
  guint reader;
  guint timer;
  GString *pending;
};

/* Output */

static bool
read_output(TlRecordRun *self)
{
  char bytes[4096];
  gssize size = read(self->terminal, bytes, sizeof bytes);

  if (size <= 0)
    return false;
  g_string_append_len(self->pending, bytes, size);
  if (self->pending->len > MAX_PENDING_SIZE)
    g_string_erase(self->pending, 0, (gssize)self->pending->len - MAX_PENDING_SIZE);
  return true;
}

static gboolean
on_readable(int terminal, GIOCondition condition, gpointer data)
{
  TlRecordRun *self = data;

  if (read_output(self) || errno == EAGAIN)
    return G_SOURCE_CONTINUE;
  self->reader = 0;
  return G_SOURCE_REMOVE;
}

static gboolean
show_output(gpointer data)
{
  TlRecordRun *self = data;
  if (self->pending->len == 0)
    return G_SOURCE_CONTINUE;

  g_autoptr(GRegex) unprintable = g_regex_new(UNPRINTABLE, 0, 0, NULL);
  g_autofree char *valid = g_utf8_make_valid(self->pending->str, (gssize)self->pending->len);
  g_autofree char *text = g_regex_replace_literal(unprintable, valid, -1, 0, "", 0, NULL);

  g_string_truncate(self->pending, 0);
  self->callbacks->output(self->owner, text);
  return G_SOURCE_CONTINUE;
}

/* Starting and ending */

static bool
remove_if_empty(const char *path)
{
  GStatBuf file;

  return g_stat(path, &file) != 0 || (file.st_size == 0 && g_unlink(path) == 0);
}

static void
on_ended(GObject *recorder, GAsyncResult *result, gpointer data)
{
  if (!g_subprocess_wait_finish(G_SUBPROCESS(recorder), result, NULL))
    return;

  TlRecordRun *self = data;
  g_autofree char *path = g_steal_pointer(&self->path);

  for (int i = 0; i < MAX_LAST_READS && read_output(self); i++)
    continue;
  show_output(self);
  self->callbacks->ended(self->owner, remove_if_empty(path) ? NULL : path,
                         tl_shell_status(g_subprocess_get_status(self->recorder)));
}

static char *
find_recorder(void)
{
  g_autofree char *window = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *sibling = window ? g_canonicalize_filename("../" PROGRAM, window) : NULL;

  return g_strdup(sibling && g_file_test(sibling, G_FILE_TEST_IS_EXECUTABLE) ? sibling : PROGRAM);
}

/* The desktop may have started this program with signals ignored, which Stop would then be. */
static void
enter_terminal(gpointer unused)
{
  signal(SIGINT, SIG_DFL);
  signal(SIGHUP, SIG_DFL);
  setsid();
  ioctl(STDOUT_FILENO, TIOCSCTTY, 0);
}

static bool
spawn(TlRecordRun *self, const TlRecordPlan *plan, GError **error)
{
  self->terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);

  int other_end = self->terminal >= 0 && unlockpt(self->terminal) == 0
                      ? ioctl(self->terminal, TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC)
                      : -1;
  if (other_end < 0) {
    g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(errno), g_strerror(errno));
    return false;
  }

  ioctl(self->terminal, TIOCSWINSZ, &(struct winsize){.ws_row = ROWS, .ws_col = COLUMNS});

  g_autofree char *program = find_recorder();
  TlRecordRequest request = tl_record_plan_to_request(plan, self->path);
  g_auto(GStrv) arguments = tl_record_request_to_arguments(&request, program);
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDERR_MERGE);

  g_subprocess_launcher_take_stdout_fd(launcher, other_end);
  g_subprocess_launcher_set_child_setup(launcher, enter_terminal, NULL, NULL);
  g_subprocess_launcher_set_cwd(launcher, plan->folder);
  g_subprocess_launcher_setenv(launcher, "TERM", "dumb", TRUE);
  g_subprocess_launcher_setenv(launcher, "PAGER", "cat", TRUE);
  self->recorder = g_subprocess_launcher_spawnv(launcher, (const char *const *)arguments, error);
  return self->recorder != NULL;
}

TlRecordRun *
tl_record_run_start(const TlRecordPlan *plan, const TlRecordRunCallbacks *callbacks, gpointer owner,
                    GError **error)
{
  char *path = tl_record_plan_reserve_output(plan, error);
  if (!path)
    return NULL;

  TlRecordRun *self = g_new(TlRecordRun, 1);
  *self = (TlRecordRun){callbacks, owner, path, .waiting = g_cancellable_new(),
                        .pending = g_string_new(NULL)};
  if (!spawn(self, plan, error)) {
    remove_if_empty(path);
    tl_record_run_free(self);
    return NULL;
  }
  /* At a low priority, so that a flood of output leaves time to draw. */
  self->reader =
      g_unix_fd_add_full(G_PRIORITY_DEFAULT_IDLE, self->terminal, G_IO_IN, on_readable, self, NULL);
  self->timer = g_timeout_add(SHOW_INTERVAL_MS, show_output, self);
  g_subprocess_wait_async(self->recorder, self->waiting, on_ended, self);
  return self;
}

void
tl_record_run_free(TlRecordRun *self)
{
  g_cancellable_cancel(self->waiting);
  g_clear_handle_id(&self->reader, g_source_remove);
  g_clear_handle_id(&self->timer, g_source_remove);
  if (self->terminal >= 0)
    close(self->terminal);
  g_object_unref(self->waiting);
  g_clear_object(&self->recorder);
  g_string_free(self->pending, TRUE);
  g_free(self->path);
  g_free(self);
}

void
tl_record_run_interrupt(TlRecordRun *self)
{
  ioctl(self->terminal, TIOCSIG, SIGINT);
}

void
tl_record_run_kill(TlRecordRun *self)
{
  const char *pid = g_subprocess_get_identifier(self->recorder);
  if (!pid)
    return;

  g_autoptr(GArray) children = tl_proc_list_children((int)g_ascii_strtoll(pid, NULL, 10));
  for (guint i = 0; i < children->len; i++)
    kill(g_array_index(children, int, i), SIGKILL);
}
