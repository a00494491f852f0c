#include "command.h"
#include "record/recorder.h"

#include <glib/gi18n-lib.h>
#include <sys/wait.h>

typedef struct {
  char *output;
  gboolean python;
  gboolean jit;
  guint rate;
  guint pid;
  GStrv symbol_folders;
  /* The command's name, then what is not an option. */
  GStrv words;
} Options;

static void
options_clear(Options *options)
{
  g_free(options->output);
  g_strfreev(options->symbol_folders);
  g_strfreev(options->words);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static gboolean
parse_number(const char *option, const char *value, gpointer data, GError **error)
{
  Options *options = data;
  bool is_rate = g_str_equal(option, "--rate");
  guint most = is_rate ? TL_MAX_RECORD_RATE : G_MAXINT;
  guint64 number;

  if (!g_ascii_string_to_unsigned(value, 10, 1, most, &number, NULL))
    return tl_usage_error(error, _("%s takes a number from 1 to %u, not “%s”"), option, most,
                          value);
  *(is_rate ? &options->rate : &options->pid) = number;
  return TRUE;
}

static bool
parse(Options *options, GError **error)
{
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
       N_("Write the trace to this file"), N_("OUT")},
      {"pid", 0, 0, G_OPTION_ARG_CALLBACK, parse_number,
       N_("Record a running process, until it ends or you press Ctrl+C"), "PID"},
      {"python", 0, 0, G_OPTION_ARG_NONE, &options->python, N_("Sample Python’s functions")},
      {"jit", 0, 0, G_OPTION_ARG_NONE, &options->jit,
       N_("Name code that is generated at run time")},
      {"rate", 0, 0, G_OPTION_ARG_CALLBACK, parse_number, N_("Take this many samples a second"),
       "HZ"},
      {"symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->symbol_folders,
       N_("Look for binaries and debugging information in this folder too"), N_("FOLDER")},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = g_option_context_new(_(tl_command_record.arguments));
  GOptionGroup *group = g_option_group_new("record", "", "", options, NULL);

  g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
  g_option_group_add_entries(group, entries);
  g_option_context_set_main_group(context, group);
  g_option_context_set_summary(context, _(tl_command_record.summary));
  /* What follows the program's name is the program's. */
  g_option_context_set_strict_posix(context, TRUE);
  return g_option_context_parse_strv(context, &options->words, error);
}

static bool
make_request(const Options *options, TlRecordRequest *request, GError **error)
{
  char **command = options->words + 1;

  command += g_strcmp0(*command, "--") == 0;
  *request = (TlRecordRequest){
      .output = options->output,
      .command = *command ? (const char *const *)command : NULL,
      .pid = (int)options->pid,
      .python = options->python,
      .jit = options->jit,
      .rate = options->rate,
      .symbol_folders = (const char *const *)options->symbol_folders,
  };
  if (!request->output || !request->command == !request->pid)
    return tl_usage_error(error, _("%s needs %s"), "record", _(tl_command_record.arguments));
  if (request->command && g_str_equal(request->output, "-"))
    return tl_usage_error(error, _("standard output is the program’s, so -o needs a file"));
  return true;
}

static bool
refuse_in_sandbox(const TlRecordRequest *request, GError **error)
{
  g_autofree char *command = tl_record_request_to_host_command(request);

  g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
              _("the Flatpak’s sandbox prevents recording; install Tracelane outside it, and run: "
                "%s"),
              command);
  return false;
}

static void
report_problems(TlRecording *recording)
{
  const GArray *problems = tl_recording_get_problems(recording);

  for (guint i = 0; i < problems->len; i++) {
    const TlRecordedProblem *problem = &g_array_index(problems, TlRecordedProblem, i);
    g_autofree char *count = g_strdup_printf("%" G_GUINT64_FORMAT, problem->count);

    tl_report(_("warning: %s (%s: %s)"), problem->message, problem->kind, count);
  }
}

/* Scripts get only what went wrong. */
static bool
run_and_report(TlRecorder *recorder, const TlRecordRequest *request, GError **error)
{
  TlRecording *recording = tl_recorder_get_recording(recorder);

  if (isatty(STDERR_FILENO) && request->pid)
    tl_report(_("recording process %d; Ctrl+C stops"), request->pid);
  if (!tl_recorder_run(recorder, error))
    return false;

  unsigned long n_samples = tl_recording_count_samples(recording);
  report_problems(recording);
  if (isatty(STDERR_FILENO))
    tl_report(
        g_dngettext(GETTEXT_PACKAGE, "%lu sample is in %s", "%lu samples are in %s", n_samples),
        n_samples, request->output);
  return true;
}

/* A shell goes on with its loop or script, unless its command dies of the Ctrl+C. */
static int
end_as_program(TlRecorder *recorder)
{
  int status = tl_recorder_wait(recorder);
  sigset_t interrupt;

  if (status == tl_shell_status(W_EXITCODE(0, SIGINT)) &&
      tl_recorder_has_seen_interrupt_key(recorder)) {
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_UNBLOCK, &interrupt, NULL);
    signal(SIGINT, SIG_DFL);
    raise(SIGINT);
  }
  return status;
}

/* An error is reported at once, since the program may run on for long. */
static int
record(const TlRecordRequest *request)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(TlRecorder) recorder = tl_recorder_start(request, &error);

  if (recorder && run_and_report(recorder, request, &error))
    return end_as_program(recorder);
  tl_report("%s", error->message);
  if (!recorder)
    return error->domain == TL_LAUNCH_ERROR ? error->code : EXIT_FAILURE;

  int status = end_as_program(recorder);
  return status ? status : EXIT_FAILURE;
}

static bool
run_record(char **arguments, int *status, GError **error)
{
  g_auto(Options) options = {.words = g_strdupv(arguments)};
  TlRecordRequest request;

  if (!parse(&options, error) || !make_request(&options, &request, error))
    return false;
  if (tl_record_is_sandboxed())
    return refuse_in_sandbox(&request, error);
  *status = record(&request);
  return true;
}

const TlCommand tl_command_record = {
    .name = "record",
    .arguments = N_("-o OUT (--pid PID | -- COMMAND…)"),
    .summary = N_("Record a program as a Perfetto trace"),
    .run_alone = run_record,
};
