#include "application.h"
#include "out-of-memory.h"
#include "places.h"

int
main(int argc, char **argv)
{
  tl_use_language_of_user();
  tl_prepare_for_memory_limits();

  g_autoptr(GApplication) application = tl_application_new();
  return g_application_run(application, argc, argv);
}
