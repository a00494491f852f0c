#include "export-output.h"

#include <limits.h>
#include <signal.h>
#include <unistd.h>

static char draft[PATH_MAX];

static void
remove_draft(int number)
{
  unlink(draft);
  signal(number, SIG_DFL);
  raise(number);
}

TlOutput *
tl_invocation_open_output(const TlInvocation *invocation, const char *path, GError **error)
{
  static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
  TlOutput *output = tl_output_new(path, (const char *const *)invocation->traces, error);

  /* A limit on the size of files then gives an error like any other. */
  signal(SIGXFSZ, SIG_IGN);
  if (!output || !tl_output_get_draft(output))
    return output;

  g_strlcpy(draft, tl_output_get_draft(output), sizeof draft);
  for (gsize i = 0; i < G_N_ELEMENTS(endings); i++)
    if (signal(endings[i], remove_draft) == SIG_IGN)
      signal(endings[i], SIG_IGN);
  return output;
}
