#include "scripts.h"

#include "load/load.h"
#include "record/program.h"

#include <errno.h>
#include <sys/syscall.h>

#define PATIENCE (60 * G_TIME_SPAN_SECOND)

bool
may_open_event(const struct perf_event_attr *attributes)
{
  int event = (int)syscall(SYS_perf_event_open, attributes, 0, -1, -1, 0);

  return event >= 0 && close(event) == 0;
}

bool
skip_unless_sampling(void)
{
  if (may_open_event(&(struct perf_event_attr){
          PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CPU_CLOCK, .exclude_kernel = true}))
    return false;
  g_test_skip_printf("The kernel refuses perf_event_open: %s", g_strerror(errno));
  return true;
}

static void
reset_signals(gpointer unused)
{
  for (int number = 1; number < NSIG; number++)
    signal(number, SIG_DFL);
}

GSubprocess *
start_script(const char *script)
{
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                                G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autofree char *record = g_strconcat("tracelane-cli record -o ", OUTPUT_NAME, NULL);
  g_autofree char *programs = g_path_get_dirname(g_getenv("TRACELANE_CLI"));
  g_autofree char *path = g_strjoin(":", programs, g_getenv("PATH"), NULL);
  g_autofree char *built = g_test_build_filename(G_TEST_BUILT, "workload", NULL);
  g_autofree char *workload = g_canonicalize_filename(built, NULL);
  g_autoptr(GError) error = NULL;

  g_mkdir_with_parents(test_path("."), 0700);
  g_subprocess_launcher_set_cwd(launcher, test_path("."));
  g_subprocess_launcher_setenv(launcher, "PATH", path, TRUE);
  g_subprocess_launcher_setenv(launcher, "RECORD", record, TRUE);
  g_subprocess_launcher_setenv(launcher, "WORKLOAD", workload, TRUE);
  g_subprocess_launcher_set_child_setup(launcher, reset_signals, NULL, NULL);

  GSubprocess *shell = g_subprocess_launcher_spawn(launcher, &error, "sh", "-c", script, NULL);
  g_assert_no_error(error);
  return shell;
}

int
read_number(GSubprocess *script)
{
  int number = 0;
  char digit = 0;

  while (g_input_stream_read(g_subprocess_get_stdout_pipe(script), &digit, 1, NULL, NULL) == 1 &&
         digit != '\n')
    number = number * 10 + g_ascii_digit_value(digit);
  g_assert_cmpint(number, >, 0);
  return number;
}

static void
assert_matches(const char *text, const char *pattern)
{
  if (!g_pattern_match_simple(pattern, text))
    g_assert_cmpstr(text, ==, pattern);
}

void
finish_script(GSubprocess *script, int status, const char *output, const char *errors)
{
  g_autofree char *its_output = NULL;
  g_autofree char *its_errors = NULL;
  g_autoptr(GError) error = NULL;

  g_subprocess_communicate_utf8(script, "", NULL, &its_output, &its_errors, &error);
  g_assert_no_error(error);
  assert_matches(its_errors, errors);
  assert_matches(its_output, output);
  g_assert_cmpint(tl_shell_status(g_subprocess_get_status(script)), ==, status);
}

void
run_script(const char *script, int status, const char *output, const char *errors)
{
  g_autoptr(GSubprocess) shell = start_script(script);

  finish_script(shell, status, output, errors);
}

TlTrace *
load_recording(void)
{
  return test_load_path(test_path(OUTPUT_NAME));
}

gint64
query_number(TlTrace *trace, const char *sql)
{
  g_autofree char *text = test_query(trace, sql);

  return g_ascii_strtoll(text, NULL, 10);
}

void
wait_for_samples(void)
{
  TlLoadInput input = {.path = test_path(OUTPUT_NAME)};

  for (gint64 start = g_get_monotonic_time();; g_usleep(20 * G_TIME_SPAN_MILLISECOND)) {
    g_autoptr(TlTrace) trace = tl_load(&input, 1, &(TlLoadOptions){0}, NULL, NULL);

    if (trace && query_number(trace, "select count(*) from sample") > 0)
      return;
    g_assert_cmpint(g_get_monotonic_time() - start, <, PATIENCE);
  }
}
