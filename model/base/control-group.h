/* The limits that control groups, such as a container's, put on this process's memory. */
#pragma once

#include <glib.h>

typedef struct TlControlGroups TlControlGroups;

/* Finds the process's groups, and those above them, whose limit is under @ceiling. /proc and /sys
 * are looked for in @root. */
TlControlGroups *tl_control_groups_new(const char *root, guint64 ceiling);
void tl_control_groups_free(TlControlGroups *groups);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlControlGroups, tl_control_groups_free)

/* The lowest limit, or else the ceiling. */
guint64 tl_control_groups_get_limit(const TlControlGroups *groups);
/* What is left now, or G_MAXUINT64 with no limit. Cached files count as free, and swap does not. */
guint64 tl_control_groups_read_room(const TlControlGroups *groups);
