#include "base/budget.h"

#include "base/control-group.h"

#include <sys/resource.h>
#include <unistd.h>

/* The fields of /proc/self/statm. */
enum {
  PAGES_MAPPED = 0,
  PAGES_OF_DATA = 5,
};

static gpointer
find_control_groups(gpointer data)
{
  return tl_control_groups_new("/", (guint64)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

static const TlControlGroups *
control_groups(void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once(&once, find_control_groups, NULL);
}

static guint64
get_limit(int resource)
{
  struct rlimit limit;

  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur
                                                                             : TL_UNCAPPED;
}

gsize
tl_memory_budget(void)
{
  const char *mebibytes = g_getenv("TRACELANE_MEMORY");

  if (mebibytes)
    return MIN(g_ascii_strtoull(mebibytes, NULL, 10), G_MAXSIZE >> 20) << 20;

  guint64 machine = tl_control_groups_get_limit(control_groups());
  guint64 data = get_limit(RLIMIT_DATA);
  return MIN(MIN(machine, data), G_MAXSIZE) / 2;
}

static guint64
room_under(int resource, guint field)
{
  guint64 limit = get_limit(resource);
  g_autofree char *text = NULL;

  if (limit == TL_UNCAPPED || !g_file_get_contents("/proc/self/statm", &text, NULL, NULL))
    return limit;

  char *at = text;
  guint64 used = 0;
  for (guint i = 0; i <= field; i++)
    used = g_ascii_strtoull(at, &at, 10) * sysconf(_SC_PAGESIZE);
  return limit - MIN(used, limit);
}

guint64
tl_memory_room(TlMemoryCap cap)
{
  if (cap == TL_CAP_ADDRESS_SPACE)
    return room_under(RLIMIT_AS, PAGES_MAPPED);
  if (cap == TL_CAP_DATA)
    return room_under(RLIMIT_DATA, PAGES_OF_DATA);
  return tl_control_groups_read_room(control_groups());
}

guint64
tl_memory_least_room(void)
{
  guint64 least = TL_UNCAPPED;

  for (TlMemoryCap cap = 0; cap < TL_N_CAPS; cap++) {
    guint64 room = tl_memory_room(cap);

    least = MIN(least, room);
  }
  return least;
}
