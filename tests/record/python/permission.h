/* For tests that can run only where the kernel lets a process read its child. */
#pragma once

#include <errno.h>
#include <glib.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns 0, or the cause of the refusal. */
static inline int
try_reading_child(void)
{
  char byte = 0;
  struct iovec range = {&byte, sizeof byte};
  pid_t child = fork();

  g_assert_cmpint(child, >=, 0);
  if (child == 0)
    _exit(pause());

  int cause = process_vm_readv(child, &range, 1, &range, 1, 0) < 0 ? errno : 0;
  kill(child, SIGKILL);
  waitpid(child, NULL, 0);
  return cause;
}

static inline void
skip_refused(void)
{
  g_test_skip_printf("The kernel refuses process_vm_readv: %s", g_strerror(try_reading_child()));
}

/* For g_test_add_func(). */
static inline GTestFunc
if_permitted(GTestFunc test)
{
  return try_reading_child() ? skip_refused : test;
}
