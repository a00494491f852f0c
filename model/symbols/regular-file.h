#pragma once

#include <stdbool.h>
#include <sys/stat.h>

/* Opens for reading whatever a stranger names, unless it is not a regular file: opening a FIFO
 * blocks, and opening a device can set it off. Returns -1 on failure. */
int tl_open_regular_file(const char *path, int flags, struct stat *status);

static inline bool
tl_is_same_file(const struct stat *a, const struct stat *b)
{
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}
