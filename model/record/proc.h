/* What /proc says of a process. One that is gone has no threads, children or name. */
#pragma once

#include <glib.h>

/* Return arrays of int. */
GArray *tl_proc_list_processes(void);
GArray *tl_proc_list_threads(int pid);
GArray *tl_proc_list_children(int pid);

/* The kernel's name of the thread, or NULL. */
char *tl_proc_read_name(int pid, int tid);
/* The arguments joined by spaces, or NULL, as for a kernel thread or a zombie. */
char *tl_proc_read_command(int pid);
/* The letter that ps shows, such as 'R' or 'S', or 0. */
char tl_proc_read_state(int pid, int tid);
