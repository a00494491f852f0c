/* What the commands of tracelane-cli share. A new command is a file that defines a TlCommand, and
 * a line in the table of main.c. */
#pragma once

#include "sql/row-writer.h"
#include "store/trace.h"

#define TL_PROGRAM "tracelane-cli"

typedef struct {
  /* As they were typed. */
  GStrv traces;
  /* What follows the traces, if the command has a last argument. */
  char *argument;
  int run;
  GStrv shifts;
  /* Whether the traces must be told apart by their content. */
  bool fingerprints;
  GStrv symbol_folders;
  TlRowFormat format;
  GOutputStream *output;
} TlInvocation;

typedef struct {
  const char *name;
  /* These two are marked with N_(). */
  const char *arguments;
  const char *summary;
  bool has_last_argument;
  /* Whether it takes --format. */
  bool prints_rows;
  /* Whether it takes --from and --to, which tl_range_scope() reads. */
  bool takes_range;
  /* Whether it takes --of and --unit, which are kept in tl_adding_up. */
  bool adds_up;
  /* Optional. */
  const GOptionEntry *options;
  /* An error of G_OPTION_ERROR means wrong usage. */
  bool (*run)(const TlInvocation *invocation, GError **error);
  /* In place of run(), for a command that loads no trace and has exit statuses of its own. */
  bool (*run_alone)(char **arguments, int *status, GError **error);
} TlCommand;

/* The domain of the error that says that diff passed its threshold. */
#define TL_THRESHOLD_ERROR (g_quark_from_static_string("tl-threshold-error"))

extern const TlCommand tl_command_diff;
extern const TlCommand tl_command_export;
extern const TlCommand tl_command_info;
extern const TlCommand tl_command_query;
extern const TlCommand tl_command_record;
extern const TlCommand tl_command_render;
extern const TlCommand tl_command_top;
extern const TlCommand tl_command_why;

/* @arguments start with the command's name. */
bool tl_command_run(const TlCommand *command, char **arguments, GError **error);

/* Writes the rows to standard output, in the format that was asked for. */
bool tl_invocation_print(const TlInvocation *invocation, const TlResult *rows, GError **error);

/* Sets an error of wrong usage, and returns false. */
bool tl_usage_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Says in the error that it came from writing to standard output, and returns false. */
bool tl_output_error(GError **error);

/* Prints one harmless line on standard error, after the program's name. */
void tl_report(const char *format, ...) G_GNUC_PRINTF(1, 2);
