#include "base/control-group.h"

typedef struct {
  /* What its line of /proc/self/cgroup looks like. */
  const char *line_pattern;
  const char *mount;
  const char *limit_file;
  /* The lines of memory.stat that count what the kernel cannot drop. */
  const char *held_keys[2];
} Version;

static const Version versions[] = {
    {"0::/*", "sys/fs/cgroup", "memory.max", {"anon ", "shmem "}},
    {"*:memory:/*",
     "sys/fs/cgroup/memory",
     "memory.limit_in_bytes",
     {"total_rss ", "total_shmem "}},
};

typedef struct {
  const Version *version;
  char *statistics_path;
  guint64 limit;
} Group;

struct TlControlGroups {
  GArray *limited;
  guint64 ceiling;
};

static GStrv
read_lines(const char *path)
{
  g_autofree char *text = NULL;

  return g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", -1);
}

static void
add_with_ancestors(TlControlGroups *groups, const char *root, const Version *version, char *name)
{
  for (char *end = name + strlen(name); end; end = strrchr(name, '/')) {
    *end = '\0';

    g_autofree char *folder = g_build_filename(root, version->mount, name, NULL);
    g_autofree char *path = g_build_filename(folder, version->limit_file, NULL);
    g_auto(GStrv) lines = read_lines(path);
    Group group = {version};

    if (lines[0] &&
        g_ascii_string_to_unsigned(lines[0], 10, 0, groups->ceiling - 1, &group.limit, NULL)) {
      group.statistics_path = g_build_filename(folder, "memory.stat", NULL);
      g_array_append_val(groups->limited, group);
    }
  }
}

TlControlGroups *
tl_control_groups_new(const char *root, guint64 ceiling)
{
  TlControlGroups *groups = g_new(TlControlGroups, 1);
  g_autofree char *path = g_build_filename(root, "proc/self/cgroup", NULL);
  g_auto(GStrv) lines = read_lines(path);

  *groups = (TlControlGroups){g_array_new(FALSE, FALSE, sizeof(Group)), ceiling};
  for (char **line = lines; *line; line++) {
    for (gsize i = 0; i < G_N_ELEMENTS(versions); i++) {
      if (g_pattern_match_simple(versions[i].line_pattern, *line))
        add_with_ancestors(groups, root, &versions[i], strchr(*line, '/'));
    }
  }
  return groups;
}

void
tl_control_groups_free(TlControlGroups *groups)
{
  for (guint i = 0; i < groups->limited->len; i++)
    g_free(g_array_index(groups->limited, Group, i).statistics_path);
  g_array_unref(groups->limited);
  g_free(groups);
}

guint64
tl_control_groups_get_limit(const TlControlGroups *groups)
{
  guint64 limit = groups->ceiling;

  for (guint i = 0; i < groups->limited->len; i++)
    limit = MIN(limit, g_array_index(groups->limited, Group, i).limit);
  return limit;
}

static guint64
read_room(const Group *group)
{
  const char *const *keys = group->version->held_keys;
  g_auto(GStrv) lines = read_lines(group->statistics_path);
  guint64 held = 0;

  for (char **line = lines; *line; line++) {
    if (g_str_has_prefix(*line, keys[0]) || g_str_has_prefix(*line, keys[1]))
      held += g_ascii_strtoull(strchr(*line, ' '), NULL, 10);
  }
  return group->limit - MIN(held, group->limit);
}

guint64
tl_control_groups_read_room(const TlControlGroups *groups)
{
  guint64 least = G_MAXUINT64;

  for (guint i = 0; i < groups->limited->len; i++) {
    guint64 room = read_room(&g_array_index(groups->limited, Group, i));

    least = MIN(least, room);
  }
  return least;
}
