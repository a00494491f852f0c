#include "record/plan.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#define SHELL_SYNTAX "|&;<>()$`*?[~\n"
#define MAX_NAME_LENGTH 40

void
tl_record_plan_clear(TlRecordPlan *plan)
{
  g_strfreev(plan->command);
  g_free(plan->folder);
  g_free(plan->name);
}

/* A shell would be in the recording too, so a line gets one only if it needs it. */
bool
tl_record_plan_set_command(TlRecordPlan *plan, const char *line)
{
  g_auto(GStrv) words = NULL;
  if (!g_shell_parse_argv(line, NULL, &words, NULL))
    return false;

  char **program = words;
  while (program[1] && strchr(*program, '='))
    program++;
  plan->name = g_path_get_basename(*program);
  if (program > words || strpbrk(line, SHELL_SYNTAX))
    plan->command = g_strdupv((char **)(const char *[]){"/bin/sh", "-c", line, NULL});
  else
    plan->command = g_steal_pointer(&words);
  return true;
}

TlRecordRequest
tl_record_plan_to_request(const TlRecordPlan *plan, const char *output)
{
  return (TlRecordRequest){.output = output,
                           .command = (const char *const *)plan->command,
                           .pid = plan->pid,
                           .python = plan->python,
                           .jit = plan->jit,
                           .rate = plan->rate};
}

static char *
name_output(const TlRecordPlan *plan, guint attempt)
{
  g_autoptr(GDateTime) now = g_date_time_new_now_local();
  g_autofree char *time = g_date_time_format(now, "%Y-%m-%d-%H%M%S");
  g_autofree char *name = g_strndup(plan->name, MAX_NAME_LENGTH);
  g_autofree char *number = attempt > 1 ? g_strdup_printf("-%u", attempt) : g_strdup("");

  g_strcanon(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".-", '_');
  return g_strconcat(name + strspn(name, ".-"), "-", time, number, ".pftrace", NULL);
}

char *
tl_record_plan_to_host_command(const TlRecordPlan *plan)
{
  g_autofree char *output = name_output(plan, 1);
  TlRecordRequest request = tl_record_plan_to_request(plan, output);
  g_autofree char *command = tl_record_request_to_host_command(&request);
  g_autofree char *folder = g_shell_quote(plan->folder);

  return g_strconcat("cd ", folder, " && ", command, NULL);
}

char *
tl_recordings_folder(void)
{
  const char *documents = g_get_user_special_dir(G_USER_DIRECTORY_DOCUMENTS);

  /* Translators: the name of the folder that holds recordings. */
  return g_build_filename(documents ? documents : g_get_home_dir(), _("Traces"), NULL);
}

char *
tl_record_plan_reserve_output(const TlRecordPlan *plan, GError **error)
{
  g_autofree char *folder = tl_recordings_folder();
  int cause = g_mkdir_with_parents(folder, 0777) == 0 ? EEXIST : errno;

  for (guint attempt = 1; cause == EEXIST; attempt++) {
    g_autofree char *name = name_output(plan, attempt);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    int file = g_open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

    if (file >= 0 && g_close(file, NULL))
      return g_steal_pointer(&path);
    cause = errno;
  }

  g_autofree char *shown = g_filename_display_name(folder);
  g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), "%s: %s", shown,
              g_strerror(cause));
  return NULL;
}
