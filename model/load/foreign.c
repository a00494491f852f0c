#include "load/foreign.h"

#include "base/error.h"
#include "load/names.h"

#include <glib/gi18n-lib.h>

typedef struct {
  const char *magic;
  const char *description;
  const char *usual_name;
  /* The command is: this, the file, and where there is a suffix, "> FILE.SUFFIX". */
  const char *command;
  const char *output_suffix;
} Foreign;

static const Foreign foreigners[] = {
    {"PERFILE2", N_("a recording by perf"), "perf.data", "perf script --ns -i", ".txt"},
    {"2ELIFREP", N_("a recording by perf"), "perf.data", "perf script --ns -i", ".txt"},
    {"\027\010Dtracing", N_("a recording by trace-cmd"), "trace.dat", "trace-cmd report -t -i",
     ".txt"},
    {"\004\042\115\030", N_("compressed with LZ4"), "trace.lz4", "lz4 -dc", ".out"},
    {"7z\274\257\047\034", N_("a 7-Zip archive"), "trace.7z", "7z x"},
    {"Rar!\032\007", N_("a RAR archive"), "trace.rar", "unrar x"},
};

static char *
spell_command(const Foreign *foreign, const char *path)
{
  g_autofree char *input = tl_quote_path(path);

  if (!foreign->output_suffix)
    return g_strdup_printf("%s %s", foreign->command, input);

  g_autofree char *output_path = g_strconcat(path, foreign->output_suffix, NULL);
  g_autofree char *output = tl_quote_path(output_path);
  return g_strdup_printf("%s %s > %s", foreign->command, input, output);
}

bool
tl_refuse_foreign(const char *head, const char *path, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS(foreigners); i++) {
    const Foreign *foreign = &foreigners[i];

    if (!g_str_has_prefix(head, foreign->magic))
      continue;

    g_autofree char *command = spell_command(foreign, path ? path : foreign->usual_name);
    if (path)
      g_set_error(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                  _("this is %s, which Tracelane does not read; convert it with: %s"),
                  _(foreign->description), command);
    else
      g_set_error(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                  _("this is %s, which Tracelane does not read; save it, unpacked, as %s and "
                    "convert it with: %s"),
                  _(foreign->description), foreign->usual_name, command);
    return true;
  }
  return false;
}
