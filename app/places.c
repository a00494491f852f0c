#include "places.h"

#include "config.h"

#include <glib/gi18n-lib.h>
#include <locale.h>

char *
tl_data_folder(const char *in_build, const char *installed)
{
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *build = program ? g_canonicalize_filename("../..", program) : NULL;
  g_autofree char *mark = build ? g_build_filename(build, "meson-info", NULL) : NULL;

  if (mark && g_file_test(mark, G_FILE_TEST_IS_DIR))
    return g_build_filename(build, in_build, NULL);
  return g_strdup(installed);
}

void
tl_use_language_of_user(void)
{
  g_autofree char *translations = tl_data_folder("po", TL_LOCALE_DIR);

  setlocale(LC_ALL, "");
  bindtextdomain(GETTEXT_PACKAGE, translations);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
}
