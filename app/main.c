#include "application.h"
#include "places.h"

int
main(int argc, char **argv)
{
  tl_use_language_of_user();

  g_autoptr(GApplication) application = tl_application_new();
  return g_application_run(application, argc, argv);
}
