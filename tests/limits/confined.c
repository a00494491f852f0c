#include "confined.h"

#include <sys/resource.h>
#include <sys/wait.h>

static double
children_seconds(void)
{
  struct rusage usage;

  getrusage(RUSAGE_CHILDREN, &usage);
  return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
         (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

void
assert_confined_load_says(const char *setup, const char *path, const char *pattern)
{
  g_autofree char *command =
      g_strconcat("export TRACELANE_THREADS=2\n", setup,
                  "\nexec \"$@\" \"$TRACELANE_CLI\" query \"$0\" 'select 1' 2>&1", NULL);
  const char *shell[] = {"/bin/sh", "-c", command, path, NULL};
  g_autofree char *output = NULL;
  double before = children_seconds();
  int status;

  g_assert_true(g_spawn_sync(NULL, (char **)shell, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, NULL,
                             &status, NULL));
  g_test_message("%.2f s of processor time", children_seconds() - before);
  if (!WIFEXITED(status) || WEXITSTATUS(status) > 1 ||
      !g_regex_match_simple(pattern, output, G_REGEX_MULTILINE, 0))
    g_error("with status %d, \"%.400s\" does not match /%s/", status, output, pattern);
}
