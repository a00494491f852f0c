#include "export/export.h"
#include "export-output.h"
#include "loading.h"
#include "range.h"

#include <glib/gi18n-lib.h>

static char *output_path;
static char *format_name;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path,
     N_("The file to write, or - for standard output"), N_("OUT")},
    {"as", 0, 0, G_OPTION_ARG_STRING, &format_name,
     N_("Its format (the one that its name ends in)"), "perfetto|json|folded|sqlite"},
    {NULL},
};

static const TlExportFormat *
choose_format(GError **error)
{
  if (!output_path) {
    tl_usage_error(error, _("-o must name the file to write"));
    return NULL;
  }
  for (const TlExportFormat *format = tl_export_formats; format->name; format++)
    if (format_name ? g_str_equal(format_name, format->name)
                    : g_str_has_suffix(output_path, format->ending))
      return format;
  tl_usage_error(error, _("--as must be perfetto, json, folded or sqlite"));
  return NULL;
}

static bool
run_export(const TlInvocation *invocation, GError **error)
{
  const TlExportFormat *format = choose_format(error);
  g_autoptr(TlOutput) output =
      format ? tl_invocation_open_output(invocation, output_path, error) : NULL;
  g_autoptr(TlTrace) trace = output ? tl_invocation_load(invocation, error) : NULL;
  g_autoptr(TlScope) scope = trace ? tl_range_scope(trace, error) : NULL;
  TlExportChanges changes;

  if (!scope || !tl_export(&(TlExportOptions){format, scope}, output, &changes, NULL, error))
    return false;

  g_autoptr(GArray) problems = tl_export_describe_changes(&changes);
  for (guint i = 0; i < problems->len; i++) {
    const TlProblem *problem = &g_array_index(problems, TlProblem, i);
    g_autofree char *count = g_strdup_printf("%" G_GUINT64_FORMAT, problem->count);

    /* Translators: what an export could not hold, its kind and its count. */
    tl_report(_("export: %s (%s: %s)"), problem->message, problem->kind, count);
  }
  return true;
}

const TlCommand tl_command_export = {
    .name = "export",
    .arguments = N_("TRACE… -o OUT --as FORMAT"),
    .summary = N_("Convert or trim a trace"),
    .takes_range = true,
    .options = options,
    .run = run_export,
};
