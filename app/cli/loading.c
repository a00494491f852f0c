#include "loading.h"

#include "base/error.h"
#include "base/time-text.h"
#include "load/load.h"

#include <dirent.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <unistd.h>

/* In microseconds. A short load shows nothing. */
#define PROGRESS_DELAY 500000
#define PROGRESS_INTERVAL 100000

#define CLEAR_LINE "\r\033[K"

typedef struct {
  gint64 start;
  gint64 next_update;
  bool shown;
} Progress;

static void
show_progress(double fraction, gpointer data)
{
  Progress *progress = data;
  gint64 now = g_get_monotonic_time();

  if (now < progress->next_update)
    return;
  progress->next_update = now + PROGRESS_INTERVAL;
  progress->shown = true;

  g_autofree char *line =
      fraction < 0
          ? g_strdup_printf(_("Loading… %d s"), (int)((now - progress->start) / G_USEC_PER_SEC))
          : g_strdup_printf(_("Loading… %d%%"), (int)(fraction * 100));
  fprintf(stderr, CLEAR_LINE "%s", line);
}

static bool
apply_shift(const char *shift, TlLoadInput *inputs, guint n_inputs, GError **error)
{
  g_auto(GStrv) parts = g_strsplit(shift, "=", 2);
  guint64 index;
  TlTime time;

  if (g_strv_length(parts) != 2 ||
      !g_ascii_string_to_unsigned(parts[0], 10, 0, n_inputs - 1, &index, NULL))
    return tl_usage_error(error, _("--shift takes INDEX=T with an index from 0 to %u, not “%s”"),
                          n_inputs - 1, shift);
  if (!tl_time_parse(parts[1], &time, error))
    return false;
  inputs[index].shift = time.nanoseconds;
  inputs[index].aligned = true;
  return true;
}

/* g_dir_open() would call a name that is not UTF-8 "(null)". */
static bool
check_folder(const char *path, GError **error)
{
  DIR *folder = opendir(path);

  if (!folder) {
    tl_set_error_from_errno(error);
    g_prefix_error(error, "%s: ", path);
    return false;
  }
  closedir(folder);
  return true;
}

static void
report_problems(const TlTrace *trace, const char *prefix)
{
  for (guint32 i = 0; i < trace->n_problems; i++) {
    const TlProblem *problem = &trace->problems[i];
    g_autofree char *count = g_strdup_printf("%" G_GUINT64_FORMAT, problem->count);
    g_autofree char *message = g_strconcat(prefix, problem->message, NULL);

    /* Translators: a problem's message, its kind and how often it was found. */
    tl_report(_("warning: %s (%s: %s)"), message, problem->kind, count);
  }
}

static TlTrace *
load(const TlInvocation *invocation, guint first, guint count, GError **error)
{
  guint n_inputs = g_strv_length(invocation->traces);
  g_autofree TlLoadInput *inputs = g_new0(TlLoadInput, n_inputs);

  for (guint i = 0; i < n_inputs; i++)
    inputs[i].path = invocation->traces[i];
  for (char **shift = invocation->shifts; shift && *shift; shift++)
    if (!apply_shift(*shift, inputs, n_inputs, error))
      return NULL;
  for (char **folder = invocation->symbol_folders; folder && *folder; folder++)
    if (!check_folder(*folder, error))
      return NULL;

  gint64 now = g_get_monotonic_time();
  Progress progress = {now, now + PROGRESS_DELAY};
  TlLoadOptions options = {invocation->run, isatty(STDERR_FILENO) ? show_progress : NULL, &progress,
                           .fingerprints = invocation->fingerprints,
                           .symbol_folders = (const char *const *)invocation->symbol_folders};
  TlTrace *trace = tl_load(inputs + first, count, &options, NULL, error);

  if (progress.shown)
    fputs(CLEAR_LINE, stderr);
  return trace;
}

TlTrace *
tl_invocation_load(const TlInvocation *invocation, GError **error)
{
  TlTrace *trace = load(invocation, 0, g_strv_length(invocation->traces), error);

  if (trace)
    report_problems(trace, "");
  return trace;
}

TlTrace *
tl_invocation_load_one(const TlInvocation *invocation, guint index, GError **error)
{
  TlTrace *trace = load(invocation, index, 1, error);
  g_autofree char *prefix = g_strconcat(invocation->traces[index], ": ", NULL);

  if (trace)
    report_problems(trace, prefix);
  return trace;
}
