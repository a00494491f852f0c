#include "base/control-group.h"
#include "traces.h"

#define MACHINE 100000

static void
write_text(const char *path, const char *text)
{
  test_write_file(path, text, -1);
}

static void
test_unified(void)
{
  write_text("proc/self/cgroup", "0::/pod/box/job\n");
  write_text("sys/fs/cgroup/pod/box/job/memory.max", "max\n");
  write_text("sys/fs/cgroup/pod/box/memory.max", "5000\n");
  write_text("sys/fs/cgroup/pod/box/memory.stat", "anon 1000\nfile 3900\nshmem 200\nanon_thp 50\n");
  write_text("sys/fs/cgroup/pod/memory.max", "9000\n");
  write_text("sys/fs/cgroup/pod/memory.stat", "anon 1000\n");

  g_autoptr(TlControlGroups) groups = tl_control_groups_new(test_path("."), MACHINE);
  g_assert_cmpuint(tl_control_groups_get_limit(groups), ==, 5000);
  g_assert_cmpuint(tl_control_groups_read_room(groups), ==, 3800);

  /* A neighbour fills the group above. */
  write_text("sys/fs/cgroup/pod/memory.stat", "anon 8900\n");
  g_assert_cmpuint(tl_control_groups_read_room(groups), ==, 100);
  write_text("sys/fs/cgroup/pod/memory.stat", "anon 9001\n");
  g_assert_cmpuint(tl_control_groups_read_room(groups), ==, 0);
}

/* A container sees its own group at the top, whatever the host calls it. */
static void
test_first_version(void)
{
  write_text("proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/1a2b\n0::/\n");
  write_text("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
  write_text("sys/fs/cgroup/memory/memory.stat",
             "rss 7\ntotal_cache 900\ntotal_rss 1000\ntotal_rss_huge 50\ntotal_shmem 200\n");

  g_autoptr(TlControlGroups) groups = tl_control_groups_new(test_path("."), MACHINE);
  g_assert_cmpuint(tl_control_groups_get_limit(groups), ==, 5000);
  g_assert_cmpuint(tl_control_groups_read_room(groups), ==, 3800);
}

static void
assert_no_limit(void)
{
  g_autoptr(TlControlGroups) groups = tl_control_groups_new(test_path("."), MACHINE);

  g_assert_cmpuint(tl_control_groups_get_limit(groups), ==, MACHINE);
  g_assert_cmpuint(tl_control_groups_read_room(groups), ==, G_MAXUINT64);
}

static void
test_no_limit(void)
{
  assert_no_limit();
  write_text("proc/self/cgroup", "4:memory:/\n");
  assert_no_limit();
  write_text("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  assert_no_limit();
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/control-group/unified", test_unified);
  g_test_add_func("/control-group/first-version", test_first_version);
  g_test_add_func("/control-group/no-limit", test_no_limit);
  return g_test_run();
}
