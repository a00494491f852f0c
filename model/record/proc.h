/* What /proc says of a process. One that is gone has no threads, children or name. */
#pragma once

#include "symbols/mappings.h"

/* Return arrays of int. */
GArray *tl_proc_list_processes(void);
GArray *tl_proc_list_threads(int pid);
GArray *tl_proc_list_children(int pid);
/* Those that are online. */
GArray *tl_proc_list_cpus(GError **error);

/* The kernel's name of the thread, or NULL. */
char *tl_proc_read_name(int pid, int tid);
/* The arguments joined by spaces, or NULL, as for a kernel thread or a zombie. */
char *tl_proc_read_command(int pid);
/* The letter that ps shows, such as 'R' or 'S', or 0. */
char tl_proc_read_state(int pid, int tid);
/* In nanoseconds of CLOCK_BOOTTIME, as coarse as the kernel's tick; or -1. */
gint64 tl_proc_read_start(int pid);

/* A path to the mapped file, also in a container or after an upgrade has replaced it. Where it can,
 * it gives the file's own path, which outlives the process. */
char *tl_proc_locate_file(int pid, const TlMapping *mapping);
