#include "command.h"
#include "config.h"
#include "out-of-memory.h"
#include "places.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

#define EXIT_USAGE 2
#define EXIT_THRESHOLD 3

static const TlCommand *const commands[] = {
    &tl_command_diff,   &tl_command_export, &tl_command_info, &tl_command_query,
    &tl_command_record, &tl_command_render, &tl_command_top,  &tl_command_why,
};

static void
print_help(void)
{
  printf(_("Usage: %s COMMAND [OPTION…] TRACE…\n\nCommands:\n"), g_get_prgname());
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
    printf("  %-8s %s\n", commands[i]->name, _(commands[i]->summary));
  printf(_("\nA TRACE is a file, a folder, an archive, or - for standard input. Several traces\n"
           "are merged on one time axis.\n\n"
           "“%s COMMAND --help” lists a command’s options, and --version prints the version.\n"),
         g_get_prgname());
}

/* Help then shows the command in its place, and a wrong usage leads to that help. */
static bool
run_command(const TlCommand *command, char **arguments, int *status, GError **error)
{
  g_autofree char *name = g_strjoin(" ", TL_PROGRAM, command->name, NULL);

  g_set_prgname(name);
  return command->run_alone ? command->run_alone(arguments, status, error)
                            : tl_command_run(command, arguments, error);
}

static bool
run(char **arguments, int *status, GError **error)
{
  const char *name = arguments[0];

  if (!name)
    return tl_usage_error(error, _("no command was given"));
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
    if (g_str_equal(name, commands[i]->name))
      return run_command(commands[i], arguments, status, error);

  if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, name))
    print_help();
  else if (g_str_equal(name, "--version"))
    printf("%s %s\n", g_get_prgname(), TL_VERSION);
  else
    return tl_usage_error(error, _("there is no command “%s”"), name);
  return true;
}

/* GLib prints a command's help and exits, whether or not that could be written. */
static void
check_help_was_written(void)
{
  if (fflush(stdout) != 0 || ferror(stdout)) {
    tl_report("%s: %s", _("standard output"), g_strerror(errno));
    _exit(EXIT_FAILURE);
  }
}

int
main(int argc, char **argv)
{
  g_autoptr(GError) error = NULL;
  int status = EXIT_SUCCESS;

  tl_use_language_of_user();
  /* Arguments and output are UTF-8 in any locale. In C, GLib would refuse "3µs". */
  setlocale(LC_CTYPE, "C.UTF-8");
  tl_prepare_for_memory_limits();
  g_set_prgname(TL_PROGRAM);
  atexit(check_help_was_written);

  if (run(argv + MIN(argc, 1), &status, &error))
    return status;
  if (error->domain == G_OPTION_ERROR || error->domain == G_CONVERT_ERROR) {
    tl_report(_("%s (see %s --help)"), error->message, g_get_prgname());
    return EXIT_USAGE;
  }
  /* A reader such as head has had all that it wanted. */
  if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE))
    tl_report("%s", error->message);
  return error->domain == TL_THRESHOLD_ERROR ? EXIT_THRESHOLD : EXIT_FAILURE;
}
