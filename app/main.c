#include "application.h"
#include "config.h"

#include <glib/gi18n-lib.h>
#include <locale.h>

int
main(int argc, char **argv)
{
  setlocale(LC_ALL, "");
  bindtextdomain(GETTEXT_PACKAGE, TL_LOCALE_DIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);

  g_autoptr(GApplication) application = tl_application_new();
  return g_application_run(application, argc, argv);
}
