#include "command.h"

#include "adding-up.h"
#include "range.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n-lib.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

static void
invocation_clear(TlInvocation *invocation)
{
  g_strfreev(invocation->traces);
  g_free(invocation->argument);
  g_strfreev(invocation->shifts);
  g_strfreev(invocation->symbol_folders);
  g_clear_object(&invocation->output);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlInvocation, invocation_clear)

bool
tl_usage_error(GError **error, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  g_propagate_error(error,
                    g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_FAILED, format, arguments));
  va_end(arguments);
  return false;
}

bool
tl_output_error(GError **error)
{
  g_prefix_error(error, "%s: ", _("standard output"));
  return false;
}

bool
tl_invocation_print(const TlInvocation *invocation, const TlResult *rows, GError **error)
{
  return tl_write_result(rows, invocation->output, invocation->format, NULL, error) ||
         tl_output_error(error);
}

void
tl_report(const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  g_autofree char *valid = g_utf8_make_valid(message, -1);
  g_autoptr(GString) line = g_string_new(NULL);
  tl_append_printable(line, valid);
  fprintf(stderr, TL_PROGRAM ": %s\n", line->str);
}

static gboolean
parse_format(const char *option, const char *value, gpointer data, GError **error)
{
  static const char *const names[] = {
      [TL_ROWS_TABLE] = "table", [TL_ROWS_CSV] = "csv", [TL_ROWS_JSON] = "json"};
  TlInvocation *invocation = data;

  for (invocation->format = 0; invocation->format < G_N_ELEMENTS(names); invocation->format++)
    if (g_str_equal(value, names[invocation->format]))
      return TRUE;
  return tl_usage_error(error, _("--format takes table, csv or json, not “%s”"), value);
}

static gboolean
parse_run(const char *option, const char *value, gpointer data, GError **error)
{
  guint64 run;

  if (!g_ascii_string_to_unsigned(value, 10, 1, G_MAXINT, &run, NULL))
    return tl_usage_error(error, _("--run takes a number from 1, not “%s”"), value);
  ((TlInvocation *)data)->run = run;
  return TRUE;
}

static GOptionContext *
new_context(const TlCommand *command, TlInvocation *invocation)
{
  const GOptionEntry loading_options[] = {
      {"run", 0, 0, G_OPTION_ARG_CALLBACK, parse_run,
       N_("Load this run of an Instruments bundle, and not the last"), N_("N")},
      {"shift", 0, 0, G_OPTION_ARG_STRING_ARRAY, &invocation->shifts,
       N_("Move one trace in time; the first has index 0"), N_("INDEX=T")},
      {"symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &invocation->symbol_folders,
       N_("Also look here for the binaries that name addresses"), N_("FOLDER")},
      G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry row_options[] = {
      {"format", 0, 0, G_OPTION_ARG_CALLBACK, parse_format,
       N_("Print a table (the default), CSV or JSON"), "table|csv|json"},
      G_OPTION_ENTRY_NULL,
  };
  GOptionContext *context = g_option_context_new(_(command->arguments));
  GOptionGroup *group = g_option_group_new(command->name, "", "", invocation, NULL);

  g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
  if (command->options)
    g_option_group_add_entries(group, command->options);
  if (command->adds_up)
    g_option_group_add_entries(group, tl_adding_up_options);
  if (command->takes_range)
    g_option_group_add_entries(group, tl_range_options);
  if (command->prints_rows)
    g_option_group_add_entries(group, row_options);
  g_option_group_add_entries(group, loading_options);
  g_option_context_set_main_group(context, group);
  g_option_context_set_summary(context, _(command->summary));
  return context;
}

/* SQL that starts with a comment looks like an option, but no option's name has a blank. */
static void
protect_comments(char **arguments)
{
  for (; *arguments; arguments++)
    if (g_str_has_prefix(*arguments, "--") &&
        g_ascii_isspace((*arguments)[strcspn(*arguments, "= \t\n")])) {
      g_autofree char *comment = *arguments;
      *arguments = g_strconcat(" ", comment, NULL);
    }
}

static bool
parse(const TlCommand *command, char **arguments, TlInvocation *invocation, GError **error)
{
  g_autoptr(GOptionContext) context = new_context(command, invocation);
  const GOptionEntry rest[] = {
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &invocation->traces},
      G_OPTION_ENTRY_NULL,
  };
  g_auto(GStrv) copy = g_strdupv(arguments);

  if (command->has_last_argument)
    protect_comments(copy);
  g_option_context_add_main_entries(context, rest, NULL);
  if (!g_option_context_parse_strv(context, &copy, error))
    return false;

  guint count = invocation->traces ? g_strv_length(invocation->traces) : 0;
  if (count <= command->has_last_argument)
    return tl_usage_error(error, _("%s needs %s"), command->name, _(command->arguments));
  if (command->has_last_argument)
    invocation->argument = g_steal_pointer(&invocation->traces[count - 1]);
  return true;
}

bool
tl_command_run(const TlCommand *command, char **arguments, GError **error)
{
  g_auto(TlInvocation) invocation = {.output = g_unix_output_stream_new(STDOUT_FILENO, FALSE)};

  if (!parse(command, arguments, &invocation, error))
    return false;
  /* Only a table is just for people. Anything else is the same in every locale. */
  if (!command->prints_rows || invocation.format != TL_ROWS_TABLE) {
    setlocale(LC_MESSAGES, "C");
    setlocale(LC_NUMERIC, "C");
  }
  return command->run(&invocation, error);
}
