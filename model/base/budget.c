#include "base/budget.h"

#include "base/parallel.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* The whole of each thread's stack counts against `ulimit -d`, used or not. */
#define USUAL_STACK ((guint64)8 << 20)

/* The lowest limit of a control group and of those above it. */
static guint64
limit_along(const char *mount, char *group, const char *file)
{
  guint64 limit = G_MAXUINT64;

  for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
    *end = '\0';

    g_autofree char *path = g_build_filename(mount, group, file, NULL);
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text))
      limit = MIN(limit, g_ascii_strtoull(text, NULL, 10));
  }
  return limit;
}

static gpointer
read_machine_limit(gpointer data)
{
  guint64 limit = (guint64)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  g_autofree char *text = NULL;

  g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL);
  g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
  for (gsize i = 0; lines[i]; i++) {
    char *group = strchr(lines[i], '/');
    guint64 of_group = G_MAXUINT64;

    if (group && g_str_has_prefix(lines[i], "0::"))
      of_group = limit_along("/sys/fs/cgroup", group, "memory.max");
    else if (group && strstr(lines[i], ":memory:"))
      of_group = limit_along("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes");
    limit = MIN(limit, of_group);
  }
  return GSIZE_TO_POINTER(MIN(limit, G_MAXSIZE));
}

gsize
tl_memory_budget(void)
{
  static GOnce machine_limit = G_ONCE_INIT;
  const char *mebibytes = g_getenv("TRACELANE_MEMORY");
  struct rlimit data;

  if (mebibytes)
    return MIN(g_ascii_strtoull(mebibytes, NULL, 10), G_MAXSIZE >> 20) << 20;

  gsize limit = GPOINTER_TO_SIZE(g_once(&machine_limit, read_machine_limit, NULL));
  guint64 stacks = tl_parallel_threads() * USUAL_STACK;
  if (getrlimit(RLIMIT_DATA, &data) == 0)
    limit = MIN(limit, data.rlim_cur - MIN(stacks, data.rlim_cur));
  return limit / 2;
}

bool
tl_address_space_is_below(gsize size)
{
  struct rlimit space;

  if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur == RLIM_INFINITY)
    return false;

  gpointer trial = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (trial != MAP_FAILED)
    munmap(trial, size);
  return trial == MAP_FAILED;
}
