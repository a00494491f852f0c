#include "symbols/regular-file.h"

#include <fcntl.h>
#include <unistd.h>

int
tl_open_regular_file(const char *path, int flags, struct stat *status)
{
  if (stat(path, status) != 0 || !S_ISREG(status->st_mode))
    return -1;

  /* The file can be replaced between the two calls. */
  int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC | flags);
  if (fd >= 0 && (fstat(fd, status) != 0 || !S_ISREG(status->st_mode))) {
    close(fd);
    return -1;
  }
  return fd;
}
